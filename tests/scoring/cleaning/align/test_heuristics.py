"""The worked examples of the docstrings, and an input on each side of each threshold."""

import pytest

from scoring.cleaning.align.documents import similar_lines
from scoring.cleaning.align.gaps import Item, _moves, _respaced, align_gap, alike_length
from scoring.cleaning.align.loops import without_loops
from scoring.cleaning.align.passages import _way_back
from scoring.cleaning.cleaner import clean
from scoring.cleaning.repairs import Log
from scoring.cleaning.source import Source
from scoring.cleaning.spelling import is_punctuation, key, units
from scoring.cleaning.tokens import Tag, Token, Written
from scoring.formats import Format
from tests.scoring.cleaning.small_inputs import blind, cleaned, input_of

LETTERS = "abcdefghijklmnopqrstuvwxyz"
ABC = " ".join(LETTERS)


def words(count, stem="w"):
    return " ".join(f"{stem}{n}" for n in range(count))


def written(*lines):
    """A form that ends in `*` has a tag."""
    result, tag = Written(), Tag("e1", opens=True, closes=True)
    for number, line in enumerate(lines, 1):
        result.add_line(number, [Token(f.rstrip("*"), (tag,) * f.endswith("*")) for f in line.split()])
    return result


def items(text):
    return [Item(t.form, key(t.form), is_punctuation(t.form), bool(t.tags)) for t in written(text).tokens]


@pytest.mark.parametrize(
    ("form", "expected"), [("Café,", ["cafe", ","]), ("Été", ["ete"]), ("新书", ["新", "书"]), ("_", ["_"])]
)
def test_units_ignore_case_and_accents(form, expected):
    assert units(form) == expected


@pytest.mark.parametrize(
    ("form", "meant"), [("Del", "de el"), ("del,", "de el ,"), ("I’m", "I am"), ("dul", "unknown")]
)
def test_a_multiword_token_has_the_code_of_its_words(form, meant):
    source = Source(input_of("del=de+el , I'm=I+am"))
    encode = source.alphabet.encode
    assert encode([form], source.fused).text == encode(meant.split(), {}).text


@pytest.mark.parametrize(
    ("answer", "source", "skip"),
    [
        ("xbcdef", "abcdef", (1, 1)),
        ("xxxdef", "abcdef", (3, 3)),
        ("xxxxdef", "abcddef", None),
        ("xbcxef", "abcdef", None),
    ],
)
def test_a_passage_goes_on_at_three_equal_units_if_half_agree(answer, source, skip):
    assert _way_back(answer, source) == skip


@pytest.mark.parametrize(
    ("document", "answer", "kept"),
    [
        ("so she", "so " * 9 + "she", "so she"),
        ("so so she", "so " * 9 + "she", "so so she"),
        ("so so so she", "so " * 9 + "she", "so " * 9 + "she"),
        ("so she", "so " * 7, "so"),
        ("so she", "so " * 6, "so " * 6),
        ("a b a c", "a b a b a b a b a b a c", "a b a c"),
        (ABC, "a b c d e f g h " * 3, "a b c d e f g h"),
        (ABC, "a b c d e f g h " * 2, "a b c d e f g h " * 2),
        (ABC, "x y " + "a b " * 4, "x y a b"),
        (ABC, "x y z " + "a b " * 4, "x y z " + "a b " * 4),
        (ABC, f"{words(200)} " * 3, words(200)),
        (ABC, f"{words(201)} " * 3, f"{words(201)} " * 3),
    ],
    ids=lambda text: text[:20],
)
def test_three_turns_of_up_to_200_tokens_are_a_loop(document, answer, kept):
    result, _ = without_loops(written(answer), Source(input_of(document)), Log("answer"))
    assert [token.form for token in result.tokens] == kept.split()


@pytest.mark.parametrize(
    ("line", "found"),
    [
        (LETTERS[:15] + "0" * 5, True),
        (LETTERS[:14] + "0" * 6, False),
        (LETTERS[:13] + "0" * 8 + "*", True),
        (LETTERS[:12] + "0" * 10 + "*", False),
        ("ab*", True),
        ("ab", False),
    ],
)
def test_a_line_stands_for_a_document_if_75_percent_alike_or_60_with_tags(line, found):
    assert bool(similar_lines(written(line), [0], Source(input_of(LETTERS[:20])), [0])) == found


@pytest.mark.parametrize(("equal", "line"), [(11, 1), (13, 0)])
def test_a_beginning_counts_as_60_percent_alike(equal, line):
    lines = written(LETTERS[:equal].ljust(20, "0") + "*", "ab*")
    assert similar_lines(lines, [0, 1], Source(input_of(LETTERS[:20])), [0]) == {0: line}


@pytest.mark.parametrize(("equal", "alike"), [(14, 1), (12, 0)])
def test_a_misspelt_word_has_65_percent_of_its_letters(equal, alike):
    token, word = items(LETTERS[:equal].ljust(20, "0")), items(LETTERS[:20])
    assert alike_length(token, word) == len(align_gap(token, word, open_end=True)) == alike


@pytest.mark.parametrize(
    ("tokens", "wanted", "links"),
    [
        ("light house", "lighthouse", [(0, 2, 0, 1)]),
        ("Fourdxays", "Four days", [(0, 1, 0, 2)]),
        ("the the", "the", [(0, 1, 0, 1)]),
        ("the the*", "the", [(1, 2, 0, 1)]),
        ("The* the", "the", [(1, 2, 0, 1)]),
        ("hmm Anna*", "Zoë", [(1, 2, 0, 1)]),
        (", Anna", "Zoë", [(1, 2, 0, 1)]),
        ("xy* abxy", "abcd", [(1, 2, 0, 1)]),
        ("xy* axyz", "abcd", [(0, 1, 0, 1)]),
    ],
)
def test_a_gap_links_by_spelling_then_by_tags_then_by_order(tokens, wanted, links):
    assert [link[:4] for link in align_gap(items(tokens), items(wanted))] == links


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("a b c d x|[e1] y z", ABC.replace("x", "x|[e1]")),
        ("a|[e1] b c d e f g h i a b c d e f g h|[e2] i", "a|[e1] b c d e f g h i"),
        ("Here it is : Anna|[e1] typed a long command", "Zoë|[e1] typed a long command"),
        ("Here it is : ,|[e1] typed a long command", "Zoë typed a long command"),
        ("we saw the boi|[e1] wavd and the boy waved", "we saw the boy|[e1] waved"),
        ("ella lleva hoy ## pan", "ella lleva ## pan"),
        ("ella nos lleva hoy ya ## pan de casa", "ella nos lleva ## pan de casa"),
        ("ella nos lleva hoy ya mismo ## pan de casa", "ella nos lleva pan de casa"),
        ("one two three K|[e1] Q X", "one two three uu|[e1] vv ww"),
    ],
)
def test_tags_and_zeros_land_on_the_words_meant(answer, expected):
    assert cleaned(answer, input_of(blind(expected)))[0] == [expected]


@pytest.mark.parametrize("answer", ["a ## ##|[e1] b", "a ##|[e1] ## b"])
def test_of_two_hashes_the_one_without_tags_is_the_inputs_word(answer):
    (document,) = clean(answer, "answer", Format.TEXT, input_of("a ## b")).documents
    assert list(document.zeros) == [answer.split().index("##|[e1]")]


@pytest.mark.parametrize(
    ("length", "missing", "code"),
    [
        (10, 4, "dropped-word"),
        (10, 5, "incomplete-document"),
        (60, 19, "dropped-word"),
        (60, 20, "incomplete-document"),
        (3, 1, "dropped-word"),
        (4, 2, "incomplete-document"),
    ],
)
def test_twenty_missing_words_or_half_make_a_document_incomplete(length, missing, code):
    answer = words(length - missing).replace("w0", "w0|[e1]")
    assert cleaned(answer, input_of(words(length)))[1] == {code}


@pytest.mark.parametrize(("first", "entity"), [(36, "e1"), (35, "e2")])
def test_a_first_copy_with_nine_tenths_of_the_words_is_kept(first, entity):
    copies = [words(first).replace("w0", "w0|[e1]"), words(40).replace("w1 ", "w1|[e1] ")]
    (line,), _ = cleaned("\n".join(copies), input_of(words(40)))
    assert line.startswith(copies[entity == "e2"])


@pytest.mark.parametrize(
    ("matched", "tag", "others", "found"),
    [
        (4, "", 0, True),
        (4, "", 20, False),
        (10, "", 20, True),
        (10, "", 21, False),
        (10, "|[e1]", 28, True),
        (10, "|[e1]", 29, False),
        (99, "", 250, False),
        (100, "", 250, True),
    ],
)
def test_a_phrase_amid_much_other_text_is_no_document(matched, tag, others, found):
    chat = " ".join(reversed(words(others, "v").split()))
    reference = input_of(words(300), words(300, "v"))
    _, warnings = cleaned(f"{words(300, 'v')}\n{chat} {words(matched)}{tag}", reference)
    assert ("absent-document" not in warnings) == found


def test_a_second_copy_is_not_taken_for_a_like_document_that_is_absent():
    line = "Thank you|[e1] very much Marta"
    lines, _ = cleaned(f"{line}\n{line}", input_of(blind(line), "Thanks yous verry mutch Martha"))
    assert lines == [line, "Thanks yous verry mutch Martha"]


@pytest.mark.parametrize(
    ("tokens", "wanted", "moves"),
    [
        ("the*", "the", [(1, 1, 2.05)]),
        ("The", "the", [(1, 1, 1.9)]),
        ("abxy", "abcd", [(1, 1, 0.3)]),
        ("abxyz", "abcd", [(1, 1, -0.678)]),
        ("xy*", "ab", [(1, 1, -0.7)]),
        ("abcdefghxy", "a bcdefghij", [(1, 1, -0.809), (1, 2, 0.825)]),
        ("abcdefgxyz", "a bcdefghij", [(1, 1, -0.809)]),
    ],
)
def test_a_link_scores_by_the_share_of_equal_letters(tokens, wanted, moves):
    assert [(m, n, round(score, 3)) for m, n, score in _moves(items(tokens), 0, items(wanted), 0)] == moves


@pytest.mark.parametrize(
    ("tokens", "wanted", "group"),
    [("al", "a el", (1, 2)), ("ael", "a el", (1, 2)), ("al", "a", None), ("a", "ab", None)],
)
def test_a_multiword_token_may_be_written_fused_or_as_its_words_glued(tokens, wanted, group):
    first, *rest = items(wanted)
    assert _respaced(items(tokens), 0, [first._replace(fused=(2, "al")), *rest], 0) == group


@pytest.mark.parametrize(("changed", "tagged"), [(3, True), (4, False)])
def test_up_to_three_unlike_last_tokens_are_changed_words(changed, tagged):
    answer = f"{words(9)} {' '.join('KQXZ'[:changed])}|[e1]"
    (line,), _ = cleaned(answer, input_of(f"{words(9)} {' '.join('abcd'[:changed])}"))
    assert line.endswith("|[e1]") == tagged


@pytest.mark.parametrize(("length", "tagged"), [(20, True), (21, False)])
def test_unlike_words_are_linked_in_a_gap_of_up_to_20_by_20(length, tagged):
    head, tail = words(40, "h"), words(40, "t")
    answer = f"{head} {' '.join(LETTERS.upper()[:length])}|[e1] {tail}"
    (line,), _ = cleaned(answer, input_of(f"{head} {words(length, '7')} {tail}"))
    assert ("|" in line) == tagged


@pytest.mark.parametrize(("shared", "moved"), [(49, True), (50, False)])
def test_under_fifty_words_slide_past_a_dropped_sentence_that_begins_alike(shared, moved):
    head, start = f"{words(60, 'h')} .", words(shared)
    reference = input_of(f"{head} {start} x . {start} {words(60, 't')} .")
    (line,), _ = cleaned(f"{head} {start}|[e1] {words(60, 't')} .", reference)
    assert ("|[e1] t0" in line) == moved


@pytest.mark.parametrize(("length", "code"), [(20, "repeated-document"), (19, "extra-text")])
def test_an_unused_copy_is_called_a_repeat_if_it_is_half_as_long(length, code):
    assert cleaned(f"{words(40)}\n{words(length)}", input_of(words(40)))[1] == {code}
