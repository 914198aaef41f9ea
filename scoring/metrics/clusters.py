"""Scoring clusters that are in memory, by the rules of the CoNLL-2012 reference scorer."""

import warnings
from collections.abc import Collection, Iterable
from copy import copy
from typing import Any, Self

import numpy as np

from scoring.corpus.collector import collector_paused
from scoring.matching.arrays import Floats, Memo
from scoring.matching.cluster_reading import (
    has_integer_mentions,
    read_clusters,
    refuse_bare_document,
    repeats,
)
from scoring.matching.pairing import Pairs
from scoring.matching.sides import sides
from scoring.metrics import CLUSTER_METRICS
from scoring.metrics.comparison import Comparison
from scoring.metrics.counts import PARTS, Scores, scores_of
from scoring.metrics.evaluate import chosen_metrics, measure
from scoring.settings import Match, Method, Rules, Setting

# Documents, of clusters, of mentions. Any level may be an array or a tensor.
Documents = Iterable[Any]


def score_clusters(
    gold: Documents,
    predicted: Documents,
    *,
    singletons: bool = True,
    metrics: Collection[str] = CLUSTER_METRICS,
) -> Scores:
    """Score two lists of documents. A document is a list of clusters, and a cluster a list of mentions.

    A mention is `[start, end]` or anything hashable. Raises ValueError, which names the place of the fault.

    >>> round(score_clusters([[[(0, 1), (4, 4), (7, 7)]]], [[[(0, 1), (4, 4)]]]).muc.f1, 2)
    66.67
    """
    scorer = ClusterScorer(singletons=singletons, metrics=metrics)
    scorer._add(gold, predicted)
    return scorer.compute()


class ClusterScorer:
    """`score_clusters`, a batch at a time. It keeps only sums, so scorers pickle and add up with `+`."""

    def __init__(self, *, singletons: bool = True, metrics: Collection[str] = CLUSTER_METRICS) -> None:
        self._setting = Setting(Match.EXACT, bool(singletons))
        self._metrics = chosen_metrics([metrics] if isinstance(metrics, str) else metrics, CLUSTER_METRICS)
        self._method = Method(Rules.CONLL2012)
        self._takes_integers = False
        self.reset()

    def reset(self) -> None:
        self._totals: Floats = np.zeros((len(PARTS), 4))
        self.documents = 0

    def update(self, gold: Documents, predicted: Documents) -> None:
        """Add a batch of documents. If it raises, nothing is added."""
        self._add(gold, predicted)

    def compute(self) -> Scores:
        """The scores of all documents since the last `reset`."""
        return scores_of(self._totals, self._setting, self._method)

    def __add__(self, other: "ClusterScorer") -> Self:
        if not isinstance(other, ClusterScorer):
            return NotImplemented
        if (self._setting, self._metrics, self._method) != (other._setting, other._metrics, other._method):
            raise ValueError("Only scorers with the same singletons, metrics and version add up.")
        both = copy(self)
        both._totals, both.documents = self._totals + other._totals, self.documents + other.documents
        both._takes_integers |= other._takes_integers
        return both

    def __radd__(self, other: int) -> Self:
        # `sum` starts from 0.
        return copy(self) if isinstance(other, int) and other == 0 else NotImplemented

    def _add(self, gold: Documents, predicted: Documents) -> None:
        with collector_paused():
            golds, answers, same = clusters = read_clusters(gold, predicted)
        integers = has_integer_mentions(clusters)
        # Once a batch has shown that mentions are integers, clusters of two are no longer in doubt.
        if integers and not self._takes_integers:
            refuse_bare_document(clusters)
        if len(again := repeats(same.gold)):
            raise ValueError(f"{golds.describe(again[0])}: gold has this mention twice. Keep only one.")
        if len(again := repeats(same.answer)):
            message = f"{answers.describe(again[0])}: a repeated mention counts only in its first cluster."
            warnings.warn(message, stacklevel=3)
        tables = golds.table(same.gold), answers.table(same.answer)
        both = sides(*tables, same, singletons=self._setting.singletons, rules=self._method.rules)
        # Only mentions that differ need pairing, and here only identical ones match.
        pairs = Pairs(same.gold[:0], same.answer[:0])
        counts = measure(
            Comparison(*both, pairs, same, golds.documents, Memo(), self._method.rules), self._metrics
        )
        # Not in place: a copy of this scorer may share the array.
        self._totals = self._totals + counts.sum(axis=0)
        self.documents += golds.documents
        self._takes_integers |= integers
