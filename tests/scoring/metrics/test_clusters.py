import pickle
import random
import re
import subprocess
import sys

import numpy as np
import pytest

from scoring import ClusterScorer, Counts, Setting, count, read_corpus, score_clusters
from scoring.metrics import CLUSTER_METRICS
from scoring.metrics.counts import PARTS
from scoring.settings import Method, Rules
from tests.scoring.naive_scorer import document_counts
from tests.scoring.random_corpora import conllu, random_pair

GOLD = [[[(0, 1), (4, 4), (7, 8)], [(2, 2), (5, 6)], [(9, 9)]], [[(0, 0), (3, 3)]]]
PREDICTED = [[[(0, 1), (4, 4)], [(2, 2), (5, 6), (7, 8)], [(9, 10)]], [[(0, 0), (3, 3), (4, 4)]]]


class Tensor:
    """Like torch's: it hashes by identity, and gives its values by `tolist`."""

    def __init__(self, value):
        self.value = value

    def tolist(self):
        return self.value


def rewritten(documents, mention=tuple, cluster=list, document=list):
    return [document([cluster([mention(m) for m in c]) for c in d]) for d in documents]


def figures(scores):
    return [scores.conll, *(figure for metric in CLUSTER_METRICS for figure in scores[metric])]


def same(scores):
    return pytest.approx(figures(scores))


@pytest.mark.parametrize("singletons", [True, False])
@pytest.mark.parametrize("seed", range(20))
def test_clusters_score_as_the_definitions_and_the_conllu_files_do(seed, singletons):
    gold, answer = random_pair(seed, shared_spans=0, most_empties=0)
    setting = Setting("exact", singletons)
    numbers = {}
    clusters = [[list(doc.entities.values()) for doc in side] for side in (gold, answer)]
    named = [rewritten(side, lambda span: (span.sentence, span.nodes)) for side in clusters]
    spans = [rewritten(side, lambda m: [numbers.setdefault(m, len(numbers))] * 2) for side in named]
    each = [document_counts(g, a, setting) for g, a in zip(gold, answer, strict=True)]
    naive = np.array([[[counts[part] for part in PARTS] for counts in each]], float)
    files = count(read_corpus(conllu(gold), "g"), read_corpus(conllu(answer), "a"), settings=[setting]).array
    for array in (naive, files):
        expected = Counts((), (setting,), array, Method(Rules.CONLL2012)).scores()[setting.name]
        for written in (named, spans):
            assert figures(score_clusters(*written, singletons=singletons)) == same(expected)


def test_the_worked_example_of_pradhan_and_others():
    scores = score_clusters([[set("abc"), set("defg")]], [[set("ab"), set("cd"), set("fghi")]])
    assert scores.muc == pytest.approx((40, 40, 40))
    assert scores.bcub[:2] == pytest.approx((100 * 35 / 84, 50))
    assert scores.ceafe[:2] == pytest.approx((65, 130 / 3))
    assert scores.signature == "rules:conll-8.01|match:exact|singletons:yes|zeros:none|version:2"


@pytest.mark.parametrize(
    "how",
    [
        {"mention": list},
        {"mention": np.array},
        {"mention": Tensor},
        {"mention": lambda m: (np.int32(m[0]), np.uint8(m[1]))},
        {"mention": lambda m: (Tensor(m[0]), Tensor(m[1]))},
        {"cluster": set},
        {"cluster": frozenset, "document": set},
        {"cluster": np.array},
        {"cluster": Tensor, "document": tuple},
        {"cluster": iter, "document": iter},
    ],
)
def test_a_span_is_the_same_however_it_is_written(how):
    assert score_clusters(GOLD, rewritten(PREDICTED, **how)) == score_clusters(GOLD, PREDICTED)
    assert score_clusters(rewritten(GOLD, **how), PREDICTED) == score_clusters(GOLD, PREDICTED)


@pytest.mark.parametrize(
    "mention",
    [
        str,
        lambda m: 100 * m[0] + m[1],
        lambda m: Tensor(100 * m[0] + m[1]),
        lambda m: ("s1", Tensor(m[0]), m[1]),
        lambda m: frozenset(map(Tensor, m)),
        lambda m: (m[0] << 40, m[1] << 40),
        lambda m: (m[0] << 70, m[1] << 70),
    ],
)
def test_any_hashable_value_is_a_mention(mention):
    found = score_clusters(rewritten(GOLD, mention), rewritten(PREDICTED, mention))
    assert found == score_clusters(GOLD, PREDICTED)


def test_a_repeated_mention_counts_in_its_first_cluster():
    repeated = [[*PREDICTED[0], [(4, 4)], [(9, 10), (0, 1)]], [PREDICTED[1][0] * 2]]
    with pytest.warns(UserWarning, match=r"predicted, document 0, cluster 3, mention \(4, 4\)"):
        assert score_clusters(GOLD, repeated) == score_clusters(GOLD, PREDICTED)


def test_blanc_averages_the_kinds_of_link_that_gold_has():
    assert score_clusters([[["a"], ["b"], ["c"]]], [[["a", "b"], ["c"]]]).blanc == pytest.approx(
        (200 / 3, 100, 80)
    )


@pytest.mark.parametrize(
    ("gold", "predicted"), [([], []), ([[]], [[]]), (GOLD, [[], [[]]]), ([[], []], GOLD)]
)
def test_nothing_scores_0(gold, predicted):
    assert not any(figures(score_clusters(gold, predicted)))


@pytest.mark.parametrize(
    ("bad", "said"),
    [
        ([[(0, 0)], [(1, 1), (5, 3)]], "document 1, cluster 1, mention (5, 3): the start is after the end"),
        ([[[-1, -1]]], "document 1, cluster 0, mention [-1, -1]: a position is negative"),
        ([[(0.0, 1.0)]], "document 1, cluster 0, mention (0.0, 1.0): expected integers"),
        ([np.array([[0.5, 1]])], "document 1, cluster 0, mention [0.5, 1.0]: expected integers"),
        ([[(False, True)]], "mention (False, True): expected integers"),
        ([[[0, 1, 2]]], "document 1, cluster 0, mention [0, 1, 2]: expected [start, end]"),
        ([[[[0, 0], [3, 3]]]], "document 1, cluster 0, mention [[0, 0], [3, 3]]: expected [start, end]"),
        ([[None]], "mention None: expected [start, end]"),
        ([[("a", [])]], "mention ('a', []): unhashable"),
        (["ab"], "document 1, cluster 0: expected a list of mentions, found 'ab'"),
        ([3], "document 1, cluster 0: expected a list of mentions, found 3"),
        ({"e1": []}, "document 1: expected a list of clusters"),
    ],
)
def test_a_bad_document_is_named_and_adds_nothing(bad, said):
    scorer = ClusterScorer()
    scorer.update(GOLD, PREDICTED)
    with pytest.raises(ValueError, match=f"^predicted, .*{re.escape(said)}"):
        scorer.update(GOLD, [GOLD[0], bad])
    with pytest.raises(ValueError, match=f"^gold, .*{re.escape(said)}"):
        scorer.update([GOLD[0], bad], GOLD)
    assert (scorer.compute(), scorer.documents) == (score_clusters(GOLD, PREDICTED), 2)


@pytest.mark.parametrize(
    ("gold", "predicted", "said"),
    [
        (GOLD, PREDICTED[:1], "Expected 2 predicted documents, as in gold, found 1"),
        (GOLD[0], PREDICTED[0], "For one document, pass [clusters]"),
        (GOLD, rewritten(PREDICTED, str), "none can match"),
        (GOLD[:1], PREDICTED[1], "none can match"),
        (
            [[[(0, 1)], [(2, 2), [0, 1]]]],
            [[]],
            "document 0, cluster 1, mention [0, 1]: gold has this mention twice",
        ),
        ({"doc": []}, {"doc": []}, "expected a list of documents"),
    ],
)
def test_what_would_give_a_wrong_score_is_refused(gold, predicted, said):
    with pytest.raises(ValueError, match=re.escape(said)):
        score_clusters(gold, predicted)


def test_clusters_of_two_integers_are_taken_once_a_batch_has_shown_integers():
    scorer = ClusterScorer()
    scorer.update([[[1, 2, 3]]], [[[1, 2, 3]]])
    scorer.update([[[1, 2]]], [[[1, 2]]])
    assert scorer.compute().conll == 100


def test_batches_and_scorers_add_up_in_any_order():
    rng, scorers = random.Random(0), [ClusterScorer() for _ in range(3)]
    gold, predicted = GOLD * 4, [rng.choice(PREDICTED) for _ in range(8)]
    for start in range(0, 8, 2):
        rng.choice(scorers).update(gold[start : start + 2], predicted[start : start + 2])
    before = [scorer.compute() for scorer in scorers]
    total = sum(pickle.loads(pickle.dumps(scorers)))
    assert figures(total.compute()) == same(score_clusters(gold, predicted))
    assert total.documents == 8
    for derived in (sum(scorers[:1]), scorers[0] + scorers[1]):
        derived.update(GOLD, GOLD)
    assert [scorer.compute() for scorer in scorers] == before
    total.reset()
    total.update(GOLD, GOLD)
    assert (total.compute().conll, total.documents) == (100, 2)
    with pytest.raises(ValueError, match="same singletons"):
        total + ClusterScorer(singletons=False)


def test_metrics_can_be_chosen():
    scores = score_clusters(GOLD, PREDICTED, metrics=["muc"])
    assert (scores.conll, scores.lea.f1) == (score_clusters(GOLD, PREDICTED).conll, 0)
    with pytest.raises(ValueError, match="Unknown metric 'mor'"):
        ClusterScorer(metrics=["mor"])


def test_it_loads_no_server_and_no_reader_of_files():
    script = f"import scoring, sys; scoring.score_clusters({GOLD}, {GOLD}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "numpy" in loaded.split()
    assert not {"django", "udapi", "scipy", "multiprocessing", "scoring.formats"} & set(loaded.split())
