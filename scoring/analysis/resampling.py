"""Intervals and paired tests for CoNLL F1, by resampling documents within datasets.

A score's interval is Student's t times the bootstrap's standard error: plain bootstrap percentiles are too
narrow for the handful of documents that many datasets have. All that is said of a difference between two
systems comes from the one test in `randomization`.
"""

import zlib
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from scoring.analysis.randomization import ALPHA, NOISE, Array, Difference, PairedTest, Parts
from scoring.metrics.counts import Counts, conll_f1
from scoring.settings import Setting

MIN_DOCUMENTS = 10
RESAMPLES = 1000

_PRIMARY = Setting()

K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Interval:
    """A score and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Contrast:
    """Two systems side by side. An absent answer is never tested."""

    gap: float  # between the macro-averages, in which an absent dataset counts 0
    average: Difference | None  # the test of that gap; None unless both answered the same datasets
    shared: Difference | None  # of the means over the datasets that both answered; None without any
    datasets: Mapping[str, Difference]  # on each of those


@dataclass(frozen=True, slots=True)
class DocumentDifference:
    dataset: str
    document: str
    index: int  # of the document in its dataset
    first: float  # each system's CoNLL F1 on this document alone
    second: float
    impact: float  # what the first system's macro-average gains by its own answer here over the second's


class _Run(NamedTuple):
    """One system on one dataset. A missing dataset has no documents and scores 0 in every resample."""

    documents: tuple[str, ...]
    counts: Array
    score: float
    resampled: Array
    signs: Array  # for each resample and document, -1 where two systems swap their answers, else 1


class Resampling(Generic[K]):
    """Every system's scores on the same resamples. Make one with `resample`."""

    def __init__(self, runs: Mapping[K, Mapping[str, _Run]], datasets: Sequence[str]) -> None:
        self._runs, self._datasets = runs, datasets

    @property
    def small_datasets(self) -> dict[str, int]:
        """The datasets with too few documents for a reliable interval of their own, and their sizes."""
        sizes = {
            dataset: max((len(runs[dataset].documents) for runs in self._runs.values()), default=0)
            for dataset in self._datasets
        }
        return {dataset: size for dataset, size in sizes.items() if 0 < size < MIN_DOCUMENTS}

    def interval(self, system: K) -> Interval:
        """Of the macro-average."""
        return _interval([self._runs[system][dataset] for dataset in self._datasets])

    def difference(self, first: K, second: K, *datasets: str) -> Difference | None:
        """Of the means over these datasets, or over all.

        None where that would test an absent answer: one system lacks a dataset that the other has.
        """
        test = self._test(first, second, datasets or self._datasets)
        return test.difference() if test else None

    def contrast(self, first: K, second: K) -> Contrast:
        each = {name: found for name in self._datasets if (found := self.difference(first, second, name))}
        shared = self.difference(first, second, *each) if each else None
        gap = self.interval(first).value - self.interval(second).value
        return Contrast(gap, self.difference(first, second), shared, each)

    def p_values(self) -> dict[tuple[K, K], float]:
        """For every two systems that answered the same datasets, in both orders.

        They are those of `difference`, and are not adjusted for the number of comparisons.
        """
        found = {}
        for first, second in combinations(self._runs, 2):
            if test := self._test(first, second, self._datasets):
                found[first, second] = found[second, first] = test.p_value()
        return found

    def _test(self, first: K, second: K, datasets: Sequence[str]) -> PairedTest | None:
        pairs = [(self._runs[first][name], self._runs[second][name]) for name in datasets]
        if any(ours.documents != theirs.documents for ours, theirs in pairs):
            return None
        parts = [Parts.of(ours.counts, theirs.counts, ours.signs) for ours, theirs in pairs if ours.documents]
        return PairedTest(parts, len(datasets)) if parts else None

    def differing_documents(self, first: K, second: K, limit: int = 10) -> tuple[DocumentDifference, ...]:
        """By their effect on the macro-average, so that tiny documents do not crowd the list."""
        found = []
        for dataset in self._datasets:
            ours, theirs = self._runs[first][dataset], self._runs[second][dataset]
            if not ours.documents or ours.documents != theirs.documents:
                continue
            swapped = conll_f1(ours.counts.sum(axis=0) + (theirs.counts - ours.counts))
            impacts = (ours.score - swapped) / len(self._datasets)
            figures = np.column_stack([conll_f1(ours.counts), conll_f1(theirs.counts), impacts]).tolist()
            found += [
                DocumentDifference(dataset, document, index, *figures[index])
                for index, document in enumerate(ours.documents)
                if abs(impacts[index]) > NOISE
            ]
        return tuple(sorted(found, key=lambda difference: -abs(difference.impact))[:limit])


def resample(
    systems: Mapping[K, Mapping[str, Counts | None]],
    datasets: Sequence[str],
    *,
    setting: Setting = _PRIMARY,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Resampling[K]:
    """`systems` gives each system's counts by dataset. A dataset that is absent or None scores 0.

    `resamples` is the number both of the bootstrap's draws and of the test's swaps.
    """
    if resamples < 2:
        raise ValueError(f"Expected at least 2 resamples, found {resamples}.")
    draw = cache(partial(_draw, resamples=resamples, seed=seed))

    def run(dataset: str, counts: Counts | None) -> _Run:
        if counts is None:
            return _Run((), np.zeros(0), 0.0, np.zeros(resamples), np.zeros((resamples, 0)))
        documents, rows = tuple(counts.document_ids), counts.conll_counts(setting)
        weights, signs = draw(dataset, documents)
        return _Run(
            documents, rows, float(conll_f1(rows.sum(axis=0))), conll_f1(_times(weights, rows)), signs
        )

    runs = {key: {name: run(name, counts.get(name)) for name in datasets} for key, counts in systems.items()}
    return Resampling(runs, tuple(datasets))


def _draw(dataset: str, documents: tuple[str, ...], *, resamples: int, seed: int) -> tuple[Array, Array]:
    """How often each resample holds each document, and the signs for the randomization test.

    The draws depend on the dataset alone, so a system's interval stays put when another system arrives.
    Drawing n - 1 of n documents undoes the bootstrap's underestimate of the variance by (n - 1) / n.
    """
    identity = zlib.crc32("\n".join((dataset, *documents)).encode(errors="replace"))
    size = len(documents)
    generator = np.random.default_rng([seed, identity])
    weights = generator.multinomial(max(size - 1, 1), np.full(size, 1 / size), resamples)
    signs = generator.choice([-1.0, 1.0], (resamples, size))
    signs[0] = 1
    return weights.astype(np.float64), signs


def _times(draws: Array, per_document: Array) -> Array:
    """`draws @ per_document` without BLAS, whose threads cost more than they save on such small arrays."""
    product: Array = np.einsum("rd,d...->r...", draws, per_document)
    return product


def _interval(runs: Sequence[_Run]) -> Interval:
    """Of the mean of independent datasets, with Welch and Satterthwaite's degrees of freedom."""
    from scipy.special import stdtrit

    value = sum(run.score for run in runs) / max(len(runs), 1)
    varying = [run for run in runs if len(run.documents) > 1]
    if not varying:
        return Interval(value, 0.0, 100.0 if any(run.documents for run in runs) else 0.0)
    variances = np.var([run.resampled for run in varying], axis=1, ddof=1)
    error = float(np.sqrt(variances.sum())) / len(runs)
    if error < NOISE:
        return Interval(value, value, value)
    freedoms = np.array([len(run.documents) - 1 for run in varying])
    freedom = variances.sum() ** 2 / (variances**2 / freedoms).sum()
    margin = float(stdtrit(freedom, 1 - ALPHA / 2)) * error
    return Interval(value, max(0.0, value - margin), min(100.0, value + margin))
