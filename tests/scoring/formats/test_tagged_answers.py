"""Stanza's chains, inline tags, respelt tags and heads alone, from the file to the score."""

import json

import pytest

import scoring
from scoring import Format, check_answer, read_corpus
from scoring.cli import check, clean, score
from scoring.formats.convert import write
from scoring.formats.restore import restore
from tests.scoring.cleaning.small_inputs import input_of

INPUT = input_of("Ann saw her son . He left .")
TAGGED = "Ann|[e1] saw her|[e1],[e2 son|e2] . He|[e2] left ."
GOLD = restore(TAGGED, "gold", Format.TEXT, INPUT).conllu
CHAINS = {"Ann": "unit-repr-id0", "her": "unit-id0,start-repr-id1", "son": "end-repr-id1", "He": "unit-id1"}


def stanza(**changes):
    """As Stanza writes it: no `newdoc`, no header, and sentences numbered from 0."""
    chains = CHAINS | changes
    lines = []
    for number, sentence in enumerate(INPUT.documents[0].sentences):
        lines.append(f"# sent_id = {number}")
        for row in sentence.rows():
            own = f"coref_chains={chains[row.form]}|" if chains.get(row.form) else ""
            lines.append("\t".join(row._replace(misc=f"{own}start_char=0|end_char=1")))
        lines.append("")
    return "\n".join(lines) + "\n"


def verdict(text, name="answer.txt"):
    """The mentions as plaintext, or None, and the problems' codes."""
    answer = check_answer(text.encode(), name, INPUT)
    return answer.corpus and write(answer.corpus, Format.TEXT).strip(), [p.code for p in answer.problems]


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("<e1>Ann</e1> saw <e2><e1>her</e1> son</e2> . <e2>He</e2> left .", []),
        ("<e1>Ann</e1> saw <e2><e1>her</e1> son</e2>. <e2>He</e2> left .", []),
        ('<m id="1">Ann</m> saw <m id="2"><m id="1">her</m> son</m> . <m id="2">He</m> left .', []),
        ("[Ann](#cluster_1) saw [[her](#cluster_1) son](#cluster_2) . [He](#cluster_2) left .", []),
        ("Sure!\n<e1>Ann</e1> saw <e2><e1>her</e1> son</e2> . <e2>He</e2> left .", ["extra-text"]),
        ("Ann|[e1:PER] saw her|[e1:PER],[e2:PER son|e2] . He|[e2:PER] left .", ["tag-spelling"]),
        ("Ann|{e1} saw her|{e1},{e2 son|e2} . He|{e2} left .", ["tag-spelling"]),
    ],
)
def test_every_notation_gives_the_same_mentions(text, codes):
    found, said = verdict(text)
    assert (found, sorted(set(said))) == (verdict(TAGGED)[0], codes)


@pytest.mark.parametrize(
    "text",
    [
        "Ann/1 saw her/1 son/2 . He/2 left .",
        "{Ann: A} saw {her: A} son . He left .",
        "[Ann] saw [her] son . [He] left .",
        "(Ann)1 saw (her)1 son . He left .",
        "Ann₁ saw her₁ son . He₂ left .",
        "**Ann** saw **her** son . **He** left .",
        "Ann#A saw her#A son . He#B left .",
        "Ann saw her son . He left .\nCluster 1: Ann, her",
    ],
)
def test_annotation_that_is_not_understood_is_refused(text):
    found, codes = verdict(text)
    assert (found, codes[0]) == (None, "unread-annotation")


def test_so_much_unknown_markup_that_the_text_is_lost_in_it_is_refused_too():
    assert verdict("<b>Ann</b> saw her son . He left <b>.</b>") == (None, ["no-document"])


def test_text_without_annotation_is_scored_with_a_warning():
    assert verdict("Ann saw her son . He left .") == ("Ann saw her son . He left .", ["blind-input"])


def test_stanzas_chains_are_read_without_a_warning():
    assert verdict(stanza(), "answer.conllu") == verdict(TAGGED)


@pytest.mark.parametrize(
    ("changes", "code", "is_scored"),
    [
        ({"Ann": "first-id0"}, "entity-syntax", False),
        ({"her": "unit-id0"}, "unopened-mention", False),
        ({"son": ""}, "unclosed-mention", True),
        ({"Ann": ",".join(["unit-id0"] * 300)}, "too-many-mentions", False),
    ],
)
def test_faulty_chains_are_reported(changes, code, is_scored):
    found, codes = verdict(stanza(**changes), "answer.conllu")
    assert (bool(found), codes) == (is_scored, [code])


@pytest.fixture
def gold(tmp_path):
    (path := tmp_path / "gold.conllu").write_text(GOLD, "utf-8")
    return path


@pytest.mark.parametrize(
    "text",
    [
        "Ann|[e1] saw her|[e2] son . He|[e2] left .",
        "Ann <ent1> saw her <ent2> son . He <ent2> left .",
    ],
)
def test_with_heads_only_a_word_matches_the_mention_that_it_heads(text, gold, tmp_path, capsys):
    gold.write_text(restore(TAGGED.replace("[e1],", ""), "gold", Format.TEXT, INPUT).conllu, "utf-8")
    (answer := tmp_path / "answer.txt").write_text(text, "utf-8")
    assert score.main([str(gold), str(answer), "--heads-only", "--all", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["scores"]["head"]["conll"], [p["code"] for p in report["problems"]]) == (
        100,
        ["heads-only"],
    )
    assert report["scores"]["exact"]["conll"] < 50
    assert check.main([str(gold), str(answer), "--heads-only"]) == 0
    assert clean.main([str(answer), "--input", str(gold), "--heads-only"]) == 0


def test_heads_only_cuts_longer_mentions_and_needs_gold_with_heads(gold, tmp_path):
    report = scoring.score(gold, gold, heads_only=True)
    assert [problem.code for problem in report.problems] == ["heads-only", "cut-to-head"]
    (columns := tmp_path / "gold.conll").write_text(
        write(read_corpus(GOLD.encode(), "gold"), Format.CONLL2012)
    )
    assert [problem.code for problem in scoring.score(columns, columns, heads_only=True).problems] == [
        "needs-heads"
    ]
