"""Kinds of mistake in a CoNLL-U answer, beyond the files of mistakes/."""

import gzip
import re

import pytest

from scoring import Format, Severity, check_answer, count, read_corpus
from scoring.limits import Limits
from tests.scoring.shorthand import HEADER, MISTAKES, chains, conllu, corpus

TEXT = "The|(e1--2 cat|e1) slept here / 1:nsubj|(e1--1) Then it|(e1--1) left us"
TEXT += " // Bo|(e2--1) sang / He|(e2--1) won"
GOOD = conllu(TEXT)
GOLD = corpus(TEXT)
FIRST, SECOND, THIRD, FOURTH = (f"{sentence}\n\n" for sentence in GOOD.strip().split("\n\n"))
SLEPT = "3\tslept\t_\t_\t_\t_\t0\t_\t_\t_\n"


def check(text, name="answer.conllu", reference=GOLD, **options):
    return check_answer(text if isinstance(text, bytes) else text.encode(), name, reference, **options)


def codes(checked):
    return [problem.code for problem in checked.problems]


def rewritten(old, new):
    assert old in TEXT
    return conllu(TEXT.replace(old, new))


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (GOOD.replace("\n\n", "\n \t\n\n\n"), None),
        ("\n\n\n" + GOOD.rstrip(), None),
        (GOOD.replace("\n", "\t\n"), None),
        (GOOD.replace("\t_\n", "\t\n"), None),
        (GOOD.replace("s1\n", "s1\n\n"), None),
        (GOOD.replace(SLEPT, f" \n\n{SLEPT}"), None),
        (GOOD.replace("\n", "\n\n"), None),
        (GOOD.replace("\t_\n", "\t\n").rstrip("\n"), None),
        (GOOD.replace(SLEPT, f"# a remark\n{SLEPT}") + "# the end\n", None),
        (f"\ufeff{FIRST}{SECOND}\ufeff{THIRD}{FOURTH}", None),
        (GOOD.replace("Entity=(e1--1)", "A=b|Entity=(e1--1)|NamedEntity=Yes|Bridge=e9<e1"), None),
        (GOOD.replace("e2", "e1"), None),
        (rewritten("slept", "slept 9.1:conj"), None),
        (GOOD.replace("\t0\t", "\tnull\t"), None),
        (THIRD + FOURTH + FIRST + SECOND, "document-order"),
        (re.sub("# newdoc.*\n", "", GOOD).replace("e2", "e1"), "newdoc"),
        (GOOD.replace("id = d2\n", "id = other\n"), "newdoc"),
        (GOOD.replace("# sent_id = d1-s2", "# newdoc\n# sent_id = d1-s2"), "newdoc"),
        (GOOD.replace("d1-s", "s"), "sent-id"),
        (GOOD.replace(HEADER, f"{HEADER}-more", 1), "mixed-global-entity"),
        (GOOD.replace(SLEPT, SLEPT[:-2] + "entity=(e1--1)\n"), "ignored-entity"),
        (GOOD.replace(SLEPT, SLEPT[:-2] + "SpaceAfter=No;Entity=(e1--1)\n"), "ignored-entity"),
        (GOOD.replace(SLEPT, SLEPT[:-4] + "Entity=(e1--1)\t_\n"), "ignored-entity"),
        (GOOD.replace(SLEPT, "3-4\tx" + "\t_" * 7 + f"\tEntity=(e1--1)\n{SLEPT}"), "ignored-entity"),
        (GOOD.replace("Entity=(e2--1)", "Entity=(e7--1)|Entity=(e2--1)"), "ignored-entity"),
        (GOOD.replace("Entity=(e2--1)", "Entity=(e2--1)|(e7--1)"), "ignored-entity"),
        (GOOD.replace(SLEPT, SLEPT[:-2] + "(e1--1)\n"), "ignored-entity"),
        (GOOD.replace(SLEPT, SLEPT[:-2] + "Entity=e1\n"), "ignored-entity"),
        (GOOD.replace("0.1\t", "3.1\t"), "empty-node-order"),
    ],
)
def test_harmless_differences_keep_the_score(text, warning):
    checked = check(text)
    assert set(codes(checked)) == {warning} - {None}
    assert count(GOLD, checked.corpus).scores()["head"].conll == 100


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (rewritten("slept", "slept|(e1[1/2]--1)"), "missing-part"),
        (rewritten("slept", "slept|(e3--1(e1--1)e3)"), "split-brackets"),
        (rewritten("(e1--2", "(e1--"), "missing-heads"),
        (rewritten("1:nsubj", ":"), "empty-node-without-deps"),
        (rewritten("slept", "slept" + " 3:dep" * 10), "tenth-empty-node"),
        (conllu(re.sub(r"\|\S+", "", TEXT)), "blind-input"),
        (conllu(re.sub(r"\|\S+", lambda found: f"|(e{found.start()}--1)", TEXT)), "only-singletons"),
    ],
)
def test_what_may_cost_points_is_scored_with_a_warning(text, warning):
    checked = check(text)
    assert codes(checked) == [warning]
    assert checked.corpus


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        (rewritten("slept", "Slept"), "changed-word", 6),
        (rewritten("slept here", "slept"), "missing-word", 6),
        (rewritten("slept", "slept well"), "extra-word", 7),
        (rewritten("slept here", "slept / here"), "sentence-split", 4),
        (rewritten("Then it|(e1--1) left us", "Completely different words appear"), "changed-sentence", 10),
        (rewritten("sang /", "sang / More /"), "extra-sentence", 23),
        (FIRST + THIRD + FOURTH, "missing-sentence", 12),
        (THIRD + FOURTH, "missing-document", None),
        (GOOD + conllu("Extra words").replace("d1", "d3"), "extra-document", 29),
        (GOOD + GOOD, "extra-document", None),
        (THIRD + FOURTH + FIRST.replace("slept", "sleeps") + SECOND, "changed-word", 16),
        (FIRST + SECOND + THIRD, "cut-off", 20),
        (GOOD[: GOOD.index("2\twon")], "cut-off", 23),
        (GOOD[: GOOD.index("1\tHe")], "cut-off", 22),
        *((GOOD.rstrip("_\n") + end, "cut-off", 24) for end in ("", "Ent", "A=b|Entity=", "Entity=(e2-")),
        (GOOD.replace(SLEPT, "\n" + SLEPT.replace("slept", "sleeps")), "changed-word", 7),
        (conllu("Quite another text / in full"), "wrong-text", None),
        (GOOD.replace(SLEPT, ""), "node-id", 6),
        (GOOD.replace(SLEPT, SLEPT * 2), "node-id", 7),
        (GOOD.replace("\n\n", "\n"), "node-id", 10),
        (GOOD.replace("0.1\t", "0.0\t"), "node-id", 10),
        (GOOD.replace(SLEPT, SLEPT[:-1] + "\tx\n"), "columns", 6),
        (GOOD.replace("e1)\n" + SLEPT, "e1)\t3\n" + SLEPT[2:]), "columns", 5),
        ("Loading the model\n" + GOOD, "columns", 1),
        (" \n\n# only a comment\n", "empty-file", None),
        (rewritten("(e1--2", "(e1--two"), "bad-head", 4),
        (rewritten("(e1--2", "(e1--2.0"), "bad-head", 4),
        (rewritten("He|(e2--1)", "He|(e2--2)"), "bad-head", 23),
        (rewritten("cat|e1)", "cat|e1--2)"), "unopened-mention", 5),
        (rewritten("cat|e1)", "cat|e1))"), "entity-syntax", 5),
        (rewritten("slept", "slept|(e1[2/2]--1)"), "mention-parts", 6),
        (
            conllu(TEXT.replace("here", "here|(e3[1/2]--1)").replace("us", "us|(e3[2/2]--1)")),
            "mention-across-sentences",
            7,
        ),
        (rewritten("1:nsubj", "9:nsubj"), "bad-deps", 10),
        (rewritten("1:nsubj", "nsubj:1"), "bad-deps", 10),
        (GOOD.replace("eid-", ""), "global-entity", 19),
        (rewritten("slept", "slept|" + "(e1--1)" * 201), "too-many-mentions", 6),
        (gzip.compress(GOOD.encode(), mtime=0)[:-9], "damaged-archive", None),
    ],
)
def test_damage_is_refused_with_its_cause_and_line(text, code, line):
    checked = check(text)
    first = checked.problems[0]
    assert (checked.corpus, first.severity, first.code, first.file) == (
        None,
        Severity.ERROR,
        code,
        "answer.conllu",
    )
    assert line in (None, first.line)


def test_many_problems_are_reported_grouped_and_capped():
    words = chains("." * 30)
    checked = check(conllu(" ".join(["w|e1)"] * 28 + ["w|(e1--0)", "w|(e2--1"])), reference=corpus(words))
    assert codes(checked) == ["unopened-mention"] * 11 + ["bad-head", "unclosed-mention"]
    assert "18 more" in checked.problems[10].message


@pytest.mark.parametrize(
    ("copies", "words", "is_refused"), [(20, 30, False), (21, 30, True), (21, 1100, False)]
)
def test_copied_spans_are_refused_only_past_both_bounds(copies, words, is_refused):
    answer = " ".join(["w|(A--1)(B--1)"] * copies + ["w|(A--1)"] * (words - copies))
    checked = check(conllu(answer), reference=corpus(chains("." * words)))
    assert (checked.corpus is None, "copied-spans" in codes(checked)) == (is_refused, is_refused)


def test_a_document_that_the_system_skipped_is_named():
    text = f"{chains('A' * 20)} // {chains('.' * 21)}"
    [problem] = check(conllu(text), reference=corpus(text)).problems
    assert (problem.code, "d2" in problem.message) == ("document-without-mentions", True)


def test_all_candidate_spans_are_refused_before_they_fill_the_memory():
    text = "w|" + "(e1--1" * 150 + " w" * 2000 + " w|" + "e1)" * 150
    assert "too-many-mentions" in codes(check(conllu(text), reference=corpus(chains("." * 2002))))


def test_a_file_far_longer_than_its_input_is_refused_unread():
    assert codes(check(GOOD + "#\n" * 101_000)) == ["too-large"]


@pytest.mark.parametrize("limits", [Limits(max_file_bytes=100), Limits(max_sentence_length=60)])
def test_sizes_are_limited(limits):
    assert codes(check(GOOD, limits=limits))[0] == "too-large"


@pytest.mark.parametrize("name", ["head_always_1", "head_missing", "head_zero_based", "head_out_of_range"])
def test_moving_heads_restores_the_score(name):
    gold, input = (read_corpus((MISTAKES / f"{n}.conllu").read_bytes(), n) for n in ("gold", "input"))
    checked = check(
        (MISTAKES / f"answers/conllu_{name}.conllu").read_bytes(), reference=input, move_heads=True
    )
    assert checked.problems == ()
    assert count(gold, checked.corpus).scores()["head"].conll == pytest.approx(75.53142221)


def test_plaintext_in_a_western_code_page_keeps_its_mentions():
    reference = read_corpus((MISTAKES / "input.conllu").read_bytes(), "input.conllu")
    text = (MISTAKES / "answers" / "txt_clean.txt").read_text("utf-8")
    checked = check(text.encode("cp1252"), "answer.txt", reference)
    assert checked.restored == check(text, "answer.txt", reference).restored
    assert codes(checked) == ["changed-word"]


def test_a_format_that_the_track_does_not_take_is_named():
    [problem] = check(GOOD, "answer.txt", formats=[Format.TEXT, Format.JSON]).problems
    assert problem.code == "wrong-format"
    assert "found CoNLL-U, although the name ends in .txt" in problem.message


def test_content_is_read_as_what_it_is_whatever_its_extension():
    checked = check("The|[e1 cat|e1] slept here Then it|[e1] left us\nBo sang He won\n")
    assert (checked.format, codes(checked)) == (Format.TEXT, ["wrong-extension"])
    assert checked.corpus.documents[0].entities


@pytest.mark.parametrize("name", ["answer.conllu", "answer.txt"])
def test_an_answer_to_another_input_is_said_to_be_that(name):
    other = "Una frase muy distinta de todas / y otra más que la sigue"
    others = {"dataset xx": lambda: corpus("one two three four five"), "dataset es": lambda: corpus(other)}
    [problem] = check(
        conllu(other) if "conllu" in name else other.replace(" /", ""), name, others=others
    ).problems
    assert (problem.code, "dataset es" in problem.message) == ("other-input", True)


def test_plaintext_for_another_input_is_noticed_although_the_two_share_a_document():
    shared, theirs = "The agency sent this same report twice", " ".join(f"b{n}" for n in range(40))
    ours = corpus(f"{shared} // " + " ".join(f"a{n}" for n in range(40)))
    others = {"the other phase": lambda: corpus(f"{shared} // {theirs}")}
    assert codes(check(f"{shared}\n{theirs}\n", "answer.txt", ours, others=others)) == ["other-input"]


def test_other_inputs_are_not_loaded_for_an_answer_that_nearly_fits():
    assert codes(check(rewritten("won", "lost"), others={"other": pytest.fail})) == ["changed-word"]


def test_gold_as_the_reference_gives_the_very_messages_that_the_input_gives():
    gold, input = (read_corpus((MISTAKES / f"{n}.conllu").read_bytes(), n) for n in ("gold", "input"))
    for path in (MISTAKES / "answers").glob("conllu_*"):
        assert (
            check(path.read_bytes(), reference=gold).problems
            == check(path.read_bytes(), reference=input).problems
        )


@pytest.mark.parametrize(("entities", "expected"), [(1, ["restarted-ids"]), (2, [])])
@pytest.mark.parametrize("name", ["answer.conllu", "answer.txt"])
def test_ids_that_start_again_in_each_sentence_give_a_warning(entities, expected, name):
    text = " / ".join(f"w{n}|(e{n % entities + 1}--1 left|e{n % entities + 1})" for n in range(60))
    plaintext = " ".join(f"w{n}|[e{n % entities + 1} left|e{n % entities + 1}]" for n in range(60))
    assert (
        codes(check(conllu(text) if name.endswith("conllu") else plaintext, name, corpus(text))) == expected
    )


@pytest.mark.parametrize(("last_parent", "expected"), [(0, ["zeros-on-root"]), (1, [])])
def test_zeros_that_all_hang_on_the_root_give_a_warning(last_parent, expected):
    text = " / ".join(f"left {parent}:dep|(e1--1)" for parent in [0] * 10 + [last_parent])
    assert codes(check(conllu(text), reference=corpus(text))) == expected
