import textwrap
from pathlib import Path

import pytest

from scoring.cleaning.cleaner import clean
from scoring.cleaning.repairs import Kind
from scoring.formats import Format
from scoring.problems import Refused
from tests.scoring.cleaning.small_inputs import (
    ANSWER,
    BAKERY,
    INPUT,
    KEEPER,
    TERMINAL,
    blind,
    cleaned,
    input_of,
)

TEXT = "\n".join(ANSWER)
DRAFT = KEEPER.replace("e3", "e9")

LAYOUTS = {
    "a fence and chat": (f"Sure! Here it is:\n```text\n{TEXT}\n```\nAnything else?", {"extra-text"}),
    "headings": (
        "\n".join(f"## Document {n}\n{line}" for n, line in enumerate(ANSWER)),
        {"extra-text", "stray-zero"},
    ),
    "numbers": ("\n".join(f"{n}. {line}" for n, line in enumerate(ANSWER, 1)), {"added-word"}),
    "chat on the line": (
        "\n".join(f"The answer is : {line} Hope that helps ." for line in ANSWER),
        {"added-word"},
    ),
    "one line for all": (" ".join(ANSWER), {"joined-documents"}),
    "a word a line": (TEXT.replace(" ", "\n"), {"wrapped-document"}),
    "filled to a width": (textwrap.fill(" ".join(ANSWER), 50), {"wrapped-document", "joined-documents"}),
    "another order": ("\n".join(reversed(ANSWER)), {"reordered-document"}),
    "a draft in a reasoning block": (f"<think>\nPerhaps\n{DRAFT}\n</think>{TEXT}", {"reasoning"}),
    "reasoning with no opening": (f"Perhaps\n{DRAFT}\nNo.</think>{TEXT}", {"repeated-document"}),
    "separators": ("\n###\n".join(ANSWER), {"stray-zero"}),
    "the input echoed first": ("\n".join(f"{blind(line)}\n{line}" for line in ANSWER), {"repeated-document"}),
    "a second copy": (f"{TEXT}\n{DRAFT}", {"repeated-document"}),
    "a false start": (f"{DRAFT[:90]}\n{TEXT}", {"extra-text", "tag-on-added-word"}),
    "quoting remarks": (
        f"It begins “{blind(KEEPER)[:50]}”.\n{TEXT}\nSee “{blind(BAKERY)[:45]}”.",
        {"extra-text"},
    ),
    "blank lines": ("\n\n \n".join(ANSWER), set()),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_documents_are_found_by_their_content(layout):
    text, warnings = LAYOUTS[layout]
    lines, found = cleaned(text)
    assert lines == ANSWER
    assert found >= warnings
    assert bool(found) == bool(warnings)


def test_well_formed_text_has_no_repair_and_no_warning():
    result = clean(TEXT, "answer.txt", Format.TEXT, INPUT)
    assert (result.problems, result.repairs, result.touched) == ((), (), 0)


def test_an_absent_document_is_unannotated_and_named():
    result = clean(f"{KEEPER}\nI cannot annotate this.\n{TERMINAL}", "answer.txt", Format.TEXT, INPUT)
    assert [bool(document.entities) for document in result.documents] == [True, False, True]
    (absent,) = [problem for problem in result.problems if problem.code == "absent-document"]
    assert "“d2”" in absent.message
    assert result.touched == len(blind(BAKERY).split()) / INPUT.word_count


@pytest.mark.parametrize("words", range(1, len(KEEPER.split())))
def test_a_document_cut_off_anywhere_keeps_its_first_tags_and_leaves_the_next_alone(words):
    lines, warnings = cleaned("\n".join([" ".join(KEEPER.split()[:words]), BAKERY, TERMINAL]))
    assert [i for i, token in enumerate(lines[0].split()) if "|" in token] == [
        i for i, token in enumerate(KEEPER.split()[:words]) if "|" in token
    ]
    assert lines[1:] == [BAKERY, TERMINAL]
    assert warnings & {"dropped-word", "incomplete-document"}


def test_a_cut_off_document_does_not_take_the_first_words_of_the_next():
    first = "A|[e1 dog|e1] barked all night in the yard . The old man woke up ."
    second = "The|[e1 old ship|e1] sailed at dawn , and it|[e1] never came back ."
    reference = input_of(blind(first), blind(second))
    assert cleaned(f"{first.partition(' The')[0]}\n{second}", reference)[0] == [first, second]


def test_documents_that_begin_alike_are_told_apart_in_any_order():
    opening = "This|[e1 report|e1] " + " ".join(f"clause{n}" for n in range(50))
    answer = [f"{opening} concerns town{n}|[e{n + 2}] ." for n in range(20)]
    damaged = [line.replace("clause7 ", "") for line in reversed(answer)]
    assert cleaned("\n".join(damaged), input_of(*map(blind, answer)))[0] == answer


def test_documents_with_the_same_words_keep_their_order():
    answer = [f"She|[e{n}] saw the sea ." for n in (1, 2, 3, 4, 5)]
    reference = input_of(*map(blind, answer))
    assert cleaned("\n".join(answer), reference) == (answer, set())
    assert cleaned("\n".join(f"Text : {line}" for line in answer), reference)[0] == answer


@pytest.mark.parametrize(
    "written",
    [
        ["Yes|[e1]", KEEPER, "Thank you|[e1] .", "Hello Marta|[e1]"],
        ["Hello Marta|[e1]", "Thank you|[e1] .", KEEPER, "Yes|[e1]"],
        ["1) Yes|[e1]", KEEPER, "3) Thank you|[e1] .", "4) Hello Marta|[e1]"],
        ["Yess|[e1]", KEEPER, "Thanks you|[e1]", "Hallo Martha|[e1]"],
    ],
)
def test_very_short_documents_are_found(written):
    answer = ["Yes|[e1]", KEEPER, "Thank you|[e1] .", "Hello Marta|[e1]"]
    assert cleaned("\n".join(written), input_of(*map(blind, answer)))[0] == answer


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "empty-file"),
        (" \n\n", "empty-file"),
        ("I am sorry , but I cannot help with that .", "no-document"),
        (
            "Rain fell on the roof of the old barn|[e1] while horses slept and owls hunted mice .",
            "no-document",
        ),
        ("## ##|[e1]", "no-document"),
    ],
)
def test_a_file_with_no_recognizable_document_is_refused(text, code):
    with pytest.raises(Refused) as refused:
        cleaned(text)
    assert [problem.code for problem in refused.value.problems] == [code]


def test_a_warning_names_the_line_even_below_a_reasoning_block():
    text = f"<think>\nhmm\n</think>\n{KEEPER}\n\n{BAKERY.replace('fresco', 'frio')}\n{TERMINAL}"
    result = clean(text, "answer.txt", Format.TEXT, INPUT)
    assert [(p.code, p.line) for p in result.problems] == [("reasoning", 1), ("changed-word", 6)]
    assert (result.repairs[1].count, result.repairs[1].examples) == (1, (("frio", "fresco"),))


def test_the_manual_explains_every_kind_of_repair():
    manual = (Path(__file__).parents[4] / "docs/problems.md").read_text("utf-8")
    assert [kind.code for kind in Kind if f"`{kind.code}`" not in manual] == []
