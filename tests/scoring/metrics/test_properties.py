import random
import re
from dataclasses import replace

import numpy as np
import pytest

from scoring import SETTINGS, Refused, Severity, check_answer, count, read_corpus
from scoring.metrics import METRICS
from scoring.metrics.counts import PARTS
from scoring.metrics.evaluate import for_counting
from tests.scoring.naive_scorer import document_counts
from tests.scoring.random_corpora import conllu, random_pair


def counted(gold, answer):
    return count(read_corpus(gold, "gold"), read_corpus(answer, "answer"))


def many_documents(seeds, **options):
    """Gold and answer with the documents of several random pairs, under distinct ids."""
    sides = zip(*(random_pair(seed, **options) for seed in seeds), strict=True)
    return [
        [replace(doc, id=f"n{n}") for n, doc in enumerate(d for ds in side for d in ds)] for side in sides
    ]


def test_the_fast_metrics_equal_their_definitions():
    gold, answer = many_documents(range(60), shared_spans=0)
    fast = counted(conllu(gold), conllu(answer)).array
    naive = [
        [document_counts(g, a, setting) for g, a in zip(gold, answer, strict=True)] for setting in SETTINGS
    ]
    for index, part in enumerate(PARTS):
        expected = np.array([[counts[part] for counts in documents] for documents in naive], float)
        assert expected[..., 0].any()
        np.testing.assert_allclose(fast[:, :, index], expected, atol=1e-9, err_msg=part)


def test_gold_against_itself_scores_100():
    gold, _ = many_documents(range(30), shared_spans=0, most_empties=1)
    data = conllu(gold)
    # Linear, since two zeros with one head tie, and the official scorer need not pair each with itself.
    for scores in count(read_corpus(data, "a"), read_corpus(data, "b"), zeros="linear").scores().values():
        assert [figure for metric in METRICS for figure in scores[metric]] == pytest.approx([100] * 24)


def test_renaming_entities_changes_nothing():
    gold, answer = map(conllu, many_documents(range(30), shared_spans=0))
    renamed = re.sub(rb"d(\d)e(\d)", lambda found: b"x%d" % (99 - int(found[1] + found[2])), answer)
    assert renamed != answer
    np.testing.assert_allclose(counted(gold, renamed).array, counted(gold, answer).array)


def test_a_document_counts_the_same_alone_and_among_others():
    gold, answer = many_documents(range(8), shared_spans=0)
    alone = [counted(conllu([g]), conllu([a])).array for g, a in zip(gold, answer, strict=True)]
    np.testing.assert_allclose(np.concatenate(alone, axis=1), counted(conllu(gold), conllu(answer)).array)


def test_gold_without_its_lines_counts_the_same():
    gold, answer = map(conllu, many_documents(range(30)))
    lean = for_counting(read_corpus(gold, "gold"))
    assert not any(sentence.body for document in lean.documents for sentence in document.sentences)
    assert count(lean, read_corpus(answer, "answer")).to_bytes() == counted(gold, answer).to_bytes()


def awkward_pair(kind):
    options = {"most_empties": 24, "shared_spans": 0} if kind == "ten empty nodes" else {"shared_spans": 0.5}
    gold, answer = many_documents(range(100, 125), **options)
    if kind == "ten empty nodes":
        gold, answer = ([without_ends_past_nine(doc) for doc in side] for side in (gold, answer))
    old, new = {
        "GRP": (b"= eid", b"= GRP"),
        "repeated document ids": (b"id = n1\n", b"id = n3\n"),
    }.get(kind, (b"", b""))
    return (conllu(side).replace(old, new) for side in (gold, answer))


def without_ends_past_nine(doc):
    """The official scorer fails on most mentions of several nodes that end at a tenth empty node."""

    def is_readable(span):
        return len(span.nodes) == 1 or all(empty < 10 for _, empty in span.nodes)

    return replace(
        doc, entities={entity: list(filter(is_readable, spans)) for entity, spans in doc.entities.items()}
    )


# From the official scorer (4fd7b0e, udapi 0.5.2): each setting's eight F1 scores, added up.
OFFICIAL = {
    "shared spans and reused ids": [
        191.1407662,
        188.9772894,
        186.2056497,
        230.1675192,
        225.3474693,
        224.4992244,
    ],
    "GRP": [188.6713845, 186.5680788, 183.7977433, 228.116709, 223.234105, 222.3865839],
    "repeated document ids": [191.0760564, 188.9139407, 186.1460106, 230.0368896, 225.2160264, 224.3703661],
    "ten empty nodes": [168.9727951, 162.4321128, 156.806878, 203.3587843, 198.4634017, 194.4590443],
}


@pytest.mark.parametrize("kind", OFFICIAL)
def test_awkward_files_get_the_official_figures(kind):
    scores = counted(*awkward_pair(kind)).scores().values()
    assert [sum(setting[m].f1 for m in METRICS) for setting in scores] == pytest.approx(
        OFFICIAL[kind], abs=1e-6
    )


PIECES = [
    b"\t",
    b"\n",
    b"\n\n",
    b" ",
    b"(",
    b")",
    b"-",
    b".",
    b"|",
    b"#",
    b"0",
    b"9" * 5000,
    b"[1/2]",
    b"[2/2]",
]
PIECES += [
    b"\xff",
    b"\r",
    b"\0",
    "²".encode(),
    "\u2028".encode(),
    b"# newdoc\n",
    b"# global.Entity = head-GRP\n",
]


def edited(data, rng):
    at = rng.randrange(len(data) + 1)
    separator = rng.choice([b"\n", b"\n\n", b"\t"])
    units = data.split(separator)
    unit = units.pop(rng.randrange(len(units)))
    for _ in range(rng.randrange(3)):
        units.insert(rng.randrange(len(units) + 1), unit)
    cut = data[:at] + data[at + rng.choice([1, 3, 9999]) :]
    return rng.choice([separator.join(units), cut, data[:at] + rng.choice(PIECES) + data[at:]])


def test_random_edits_give_a_score_or_a_refusal():
    outcomes = set()
    for seed in range(400):
        rng = random.Random(seed)
        gold, answer = map(conllu, random_pair(seed % 20))
        for _ in range(rng.randint(1, 3)):
            answer = edited(answer, rng)
        reference = read_corpus(gold, "gold")
        checked = check_answer(answer, "answer.conllu", reference, move_heads=seed % 2 == 0)
        assert (checked.corpus is None) == any(p.severity is Severity.ERROR for p in checked.problems), seed
        if checked.corpus:
            assert count(reference, checked.corpus, settings=SETTINGS[:1]).scores()["head"].conll >= 0
        try:
            read_corpus(answer, "as gold")
        except Refused as refused:
            assert "as gold" in str(refused)
        outcomes.add(checked.corpus is None)
    assert outcomes == {True, False}
