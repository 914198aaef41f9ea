import pytest

from scoring.cleaning.cleaner import clean
from scoring.formats import Format
from scoring.limits import Limits
from scoring.problems import Refused
from tests.scoring.cleaning.small_inputs import ANSWER, INPUT, blind, cleaned, corpus_of, input_of

TEXT = "\n".join(ANSWER)


@pytest.mark.parametrize(
    "written",
    [
        *(f"She{tag}" for tag in ("|[E3]", "|[3]", "|[e03]", "|[e3 ]", "|[ e3]", "|[3 ]", "||[e3]", "[e3]")),
        *(
            f"She{tag}"
            for tag in (" |[e3]", "| [e3]", " | [e3]", " [e3]", "|(e3)", r"\|\[e3\]", "|[entity3]")
        ),
        "[e3]She",
    ],
)
def test_a_tag_in_another_spelling_is_read(written):
    assert cleaned(TEXT.replace("She|[e3]", written)) == (ANSWER, {"tag-spelling"})


@pytest.mark.parametrize(
    "written",
    [
        "e1]e2]",
        "e1], e2]",
        "e1] , e2]",
        "e1];e2]",
        "e1]|e2]",
        "e1],|e2]",
        "e1 ],e2 ]",
        "e1,e2",
        "1 ],2 ]",
        "e 1],e 2]",
    ],
)
def test_several_tags_are_read_however_they_are_separated(written):
    assert cleaned(TEXT.replace("e1],e2]", written)) == (ANSWER, {"tag-spelling"})


@pytest.mark.parametrize(
    ("written", "repaired", "codes"),
    [
        ("a|[e1 b c . d e .", "a|[e1] b c . d e .", {"unclosed-mention"}),
        ("a b|e1] c . d e .", "a b|[e1] c . d e .", {"unopened-mention"}),
        ("a b c|[e1 . d|e1] e .", "a b c|[e1] . d|[e1] e .", {"unclosed-mention", "unopened-mention"}),
        ("a|[e1 b|[e1 c|e1] . d e .", "a|[e1] b|[e1 c|e1] . d e .", {"unclosed-mention"}),
        ("a|[e1 b|e1 c|e1] . d e .", "a|[e1 b c|e1] . d e .", {"tag-spelling"}),
        ("a|[e2,[e1 b|e1],e2] c . d e .", "a|[e2 b|e2] c . d e .", {"shared-span"}),
        ("a|[e1],[e1] b c . d e .", "a|[e1] b c . d e .", {"repeated-mention"}),
        ("a|[Marta] b c|[marta] . d|[e1] e .", "a|[e1] b c|[e1] . d|[e2] e .", {"tag-spelling"}),
        ("a|[e b c . d|[e1] e .", "a b c . d|[e1] e .", {"unreadable-tag"}),
        ("##|[e1] a b c . d e .", "a b c . d e .", {"stray-zero"}),
        ("a b c . d ##|[e1]. ", "a b c . d ##|[e1] e .", {"glued-words", "dropped-word"}),
    ],
)
def test_faulty_tags_are_repaired_with_a_warning(written, repaired, codes):
    assert cleaned(written, input_of("a b c . d e .")) == ([repaired], codes)


@pytest.mark.parametrize(
    "line",
    [
        "a|[e1 b|e1],[e1 c|e1] . d e .",
        "a|[e1 b|[e1] c|e1] . d e .",
        "a ##she|[e1] ## b c . ##|[e2] d e . ##|[e1]",
        "a|[e70 b c .|e70] d|[e3] e .",
    ],
)
def test_well_formed_tags_stay_as_they_are(line):
    assert cleaned(line, input_of("a b c . d e .")) == ([line], set())


@pytest.mark.parametrize(
    "form", ["|", "||", "#", "##", "##x", "[", "]", ",", "_", "10 000", "a|b", "[1]", "e1]", "a\xa0b"]
)
@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize("tags", ["", "|[e1]"])
def test_the_input_decides_what_is_a_word(form, place, tags):
    forms, tokens = ["one", "two", "three"], ["one|[e2", "two|[e3", "three|e2],e3]"]
    forms.insert(place, form)
    tokens.insert(place, form.replace(" ", "_") + tags)
    line = " ".join(tokens)
    result = clean(line, "answer.txt", Format.TEXT, corpus_of([[forms]]))
    assert (result.problems, result.documents[0].zeros) == ((), frozenset())
    assert cleaned(line, corpus_of([[forms]]))[0] == [line]


@pytest.mark.parametrize("mark", ",;-.")
def test_glued_punctuation_keeps_tags_of_its_own(mark):
    reference = corpus_of([[["in", "old", "Madrid", mark, "they", "say"]]])
    lines, _ = cleaned(f"in old|[e1 Madrid|[e3]{mark}|e1] they say", reference)
    assert lines == [f"in old|[e1 Madrid|[e3] {mark}|e1] they say"]


def test_a_zero_may_have_the_blank_form():
    assert cleaned("a ##_|[e1] ##_ b", input_of("a b")) == (["a ##|[e1] ## b"], set())


def test_a_zero_beside_the_word_of_two_hashes_is_the_one_with_tags():
    (document,) = clean("a ##|[e1] ## b", "answer.txt", Format.TEXT, input_of("a ## b")).documents
    assert (document.zeros, document.entities) == ({1}, {"e1": ((1, 1),)})


def test_a_zero_that_opens_a_line_does_not_join_the_document_before():
    assert cleaned(TEXT.replace("Zoë", "##|[e1] Zoë")) == (ANSWER, {"stray-zero"})


def test_a_loop_of_zeros_is_cut_at_the_limit():
    result = clean(
        TEXT + " ##" * 50, "answer.txt", Format.TEXT, INPUT, limits=Limits(max_mentions_per_word=10)
    )
    assert len(result.documents[2].zeros) == 10
    assert [(repair.kind, repair.count) for repair in result.repairs] == [("excess-zero", 40)]


@pytest.mark.parametrize(
    ("text", "limits", "code", "line"),
    [
        (
            TEXT.replace("Zoë|[e1]", "Zoë|[e1],[e5],[e6],[e7]"),
            Limits(max_mentions_per_word=3),
            "too-many-mentions",
            3,
        ),
        (TEXT + " ha" * 200, Limits(max_line_length=500), "line-too-long", 3),
        (TEXT + f"\n{blind(TEXT)}" * 200, Limits(max_line_length=500), "too-large", None),
    ],
    ids=["mentions", "line", "file"],
)
def test_a_file_beyond_a_limit_is_refused(text, limits, code, line):
    with pytest.raises(Refused) as refused:
        clean(text, "answer.txt", Format.TEXT, INPUT, limits=limits)
    assert [(problem.code, problem.line) for problem in refused.value.problems] == [(code, line)]


@pytest.mark.parametrize("mark", [",", ";", "|", "**", "`"])
def test_a_mark_after_the_last_tag_is_no_word(mark):
    assert cleaned(TEXT.replace("She|[e3]", f"She|[e3]{mark}")) == (ANSWER, {"tag-spelling"})


def test_a_comma_after_every_tag_is_no_word_even_before_a_real_comma():
    line = " ".join(f"w{n}|[e1] ##|[e2] , ##|[e3] left|[e4] , ." for n in range(5))
    assert cleaned(line.replace("]", "],"), input_of(blind(line))) == ([line], {"tag-spelling"})


def test_a_mark_after_the_last_tag_is_a_word_where_the_input_has_it():
    reference = input_of("a , b c .")
    assert cleaned("a|[e1], b|[e1], c .", reference) == (
        ["a|[e1] , b|[e1] c ."],
        {"glued-words", "tag-spelling"},
    )


def test_documents_with_nothing_between_them_keep_their_first_tags():
    assert cleaned("".join(ANSWER)) == (ANSWER, {"glued-words", "joined-documents"})


@pytest.mark.parametrize("escape", [r"\n", r"\r\n", r"\n\n", r" \n "])
def test_an_escaped_newline_ends_a_document(escape):
    assert cleaned(escape.join(ANSWER) + escape) == (ANSWER, {"escaped-newline"})


def test_a_backslash_and_n_stay_in_a_word_of_the_input():
    line = r"Open C:\new|[e1] and empty it|[e1] ."
    assert cleaned(line, input_of(blind(line))) == ([line], set())
