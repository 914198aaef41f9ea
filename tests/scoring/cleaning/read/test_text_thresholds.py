"""Each rule for reading plaintext, with a case that needs it and a case that it must leave alone."""

import pytest

from scoring.cleaning.cleaner import clean
from scoring.cleaning.read.plaintext_reader import read_plaintext
from scoring.cleaning.read.tags import without_habitual_mark
from scoring.cleaning.repairs import Log
from scoring.cleaning.source import Source
from scoring.formats import Format
from tests.scoring.cleaning.small_inputs import input_of


def read(text, words="a b c"):
    return read_plaintext(text, Source(input_of(words)), Log("answer"))


def shown(written):
    tokens = [str(token) for token in written.tokens]
    for at, zeros in sorted(written.zeros.items(), reverse=True):
        tokens[at:at] = [f"zero:{zero}" for _, zero in zeros]
    return " ".join(tokens)


@pytest.mark.parametrize(("marked", "tags", "removed"), [(9, 9, 0), (10, 10, 1), (16, 20, 1), (15, 20, 0)])
def test_a_mark_is_a_habit_after_ten_tags_and_four_fifths_of_all(marked, tags, removed):
    line = " ".join(["a|[e1],"] * marked + ["a|[e1]"] * (tags - marked))
    assert without_habitual_mark(line, 1, Log("answer")).count(",") == (0 if removed else marked)


@pytest.mark.parametrize(
    ("words", "text", "expected"),
    [
        ("a ] b", "a|[e1 ] oops", "a|[e1 ] oops"),
        ("a ] b", "a|[e1 ] ] oops", "a|[e1] ] oops"),
        ("a ] b", "a| [e1] oops", "a|[e1] oops"),
        ("a | b", "a |[e1] oops", "a ||[e1] oops"),
        ("a | b", "a |[e1] | oops", "a|[e1] | oops"),
        ("a | b", "a| [e1] oops", "a|[e1] oops"),
        ("a [ e1 ] b", "a [ e1 ] oops", "a [ e1 ] oops"),
        ("a | e1] b", "a | e1]|[e2] b", "a | e1]|[e2] b"),
    ],
)
def test_a_bracket_or_pipe_beside_a_tag_is_a_word_where_the_input_has_one(words, text, expected):
    assert shown(read(text, words)) == expected


@pytest.mark.parametrize(
    ("words", "text", "expected"),
    [
        ("a b", "a\tb|[e1]", "a b|[e1]"),
        ("a b", "a|[e1]\r", "a|[e1]"),
        ("a b", "a|[e1],|[e2]", "a|[e1],[e2]"),
        ("a b", "oops|[e1],", "oops|[e1] ,"),
        ("a b", "[e1]oops", "|[e1] oops"),
        ("a .", "[e1].", "|[e1] ."),
        ("a b", "e1]a", "|e1] a"),
        ("a b", "[x[e1]b", "[x|[e1] b"),
        ("a b", "|[e1]", "||[e1]"),
        ("a b", "a[e1]|[e2]", "a|[e1] |[e2]"),
        ("a b", "\u200b a", "a"),
        ("a b[e2]", "[e1]b[e2]", "|[e1] b|[e2]"),
        ("a b", "a|]e1[", "a|[e1]"),
        ("a b", "a|?", "a"),
        ("a b", "oops|[?", "oops"),
        ("a b", "##|?", "zero:##"),
        ("a b", "oops|?", "oops|?"),
        ("a b", "|[?", "|[?"),
        ("a a|b", "a|b\u200b", "a|b"),
        ("a b", "a##b", "a##b"),
        ("a b", "a###", "a###"),
        ("a## b", "a##|[E1]", "a##|[e1]"),
    ],
)
def test_a_piece_is_read_as_words_and_tags(words, text, expected):
    assert shown(read(text, words)) == expected


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("a\u200b b", "changed-word"),
        ("a\u200b|[e1] b", "tag-spelling"),
        ("a|[E1]b", "tag-spelling"),
        ("a|[e1]b", "glued-words"),
        ("a|?\u200b b|[e1]", "unreadable-tag"),
    ],
)
def test_a_repaired_piece_is_reported_as_what_it_was(text, code):
    assert [repair.kind for repair in clean(text, "answer", Format.TEXT, input_of("a b")).repairs] == [code]


@pytest.mark.parametrize("name", ["think", "THINKING", "thought", "reasoning", "reflection", "scratchpad"])
def test_a_reasoning_block_goes_and_line_numbers_stay(name):
    written = read(f"a<{name}>x <{name}> y</{name}>b\n<{name}>\nz</{name}>c")
    assert (shown(written), written.line_numbers) == ("a b c", [1, 3])


def test_reasoning_tags_that_are_words_of_the_input_stay():
    source = Source(input_of("<think> a"))
    source.vocabulary |= {"</think>"}  # `input_of` would read the slash as the start of a UPOS
    written = read_plaintext("<think> a </think>", source, Log("answer"))
    assert (shown(written), written.reasoning_ends) == ("<think> a </think>", [])


def test_the_end_of_a_reasoning_block_with_no_opening_is_noted():
    written = read("draft\nso</think>a")
    assert (shown(written), written.reasoning_ends) == ("draft so </think> a", [2])
