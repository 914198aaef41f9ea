"""Intervals and paired tests for CoNLL F1, by resampling documents within datasets.

The bootstrap gives each dataset's standard error, and Student's t turns the errors into intervals. Plain
bootstrap percentiles are too narrow for the handful of documents that many datasets have. There the t test
raises too many false alarms as well, so a difference must also pass a randomization test, which is exact.
"""

import zlib
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from scoring.counts import Counts, conll_f1
from scoring.settings import Setting

ALPHA = 0.05
MIN_DOCUMENTS = 10

_PRIMARY = Setting()
# Smaller differences and errors, in points, are rounding noise.
_NOISE = 1e-9

K = TypeVar("K", bound=Hashable)
_Array = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Interval:
    """A score and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Difference:
    """One system's score minus another's, its 95% interval and the two-sided p-value."""

    value: float
    low: float
    high: float
    p_value: float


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
    counts: _Array
    score: float
    resampled: _Array
    signs: _Array  # for each resample and document, -1 where two systems swap their answers, else 1


class _Estimate(NamedTuple):
    value: float
    error: float  # infinite where nothing could be resampled
    freedom: float

    def bounds(self, lowest: float) -> tuple[float, float]:
        from scipy.special import stdtrit

        margin = float(stdtrit(self.freedom, 1 - ALPHA / 2)) * self.error
        return max(lowest, self.value - margin), min(100.0, self.value + margin)

    def p_value(self) -> float:
        from scipy.special import stdtr

        if abs(self.value) < _NOISE:
            return 1.0
        return 2 * float(stdtr(self.freedom, -abs(self.value) / max(self.error, _NOISE)))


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
        estimate = _mean([self._runs[system][dataset] for dataset in self._datasets])
        return Interval(estimate.value, *estimate.bounds(lowest=0.0))

    def difference(self, first: K, second: K, dataset: str | None = None) -> Difference:
        """Of the macro-averages, or of the scores on one dataset."""
        datasets = self._datasets if dataset is None else [dataset]
        pairs = [(self._runs[first][name], self._runs[second][name]) for name in datasets]
        estimate = _mean([_minus(*pair) for pair in pairs])
        p_value = max(estimate.p_value(), _randomization_p_value(pairs))
        return Difference(estimate.value, *estimate.bounds(lowest=-100.0), p_value)

    def p_values(self) -> dict[tuple[K, K], float]:
        """For every two systems, in both orders. Not adjusted for the number of comparisons."""
        found = {}
        for first, second in combinations(self._runs, 2):
            found[first, second] = found[second, first] = self.difference(first, second).p_value
        return found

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
                if abs(impacts[index]) > _NOISE
            ]
        return tuple(sorted(found, key=lambda difference: -abs(difference.impact))[:limit])


def resample(
    systems: Mapping[K, Mapping[str, Counts | None]],
    datasets: Sequence[str],
    *,
    setting: Setting = _PRIMARY,
    resamples: int = 1000,
    seed: int = 0,
) -> Resampling[K]:
    """`systems` gives each system's counts by dataset. A dataset that is absent or None scores 0."""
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


def _draw(dataset: str, documents: tuple[str, ...], *, resamples: int, seed: int) -> tuple[_Array, _Array]:
    """How often each resample holds each document, and the signs for the randomization test.

    The draws depend on the dataset alone, so a system's interval stays put when another system arrives.
    Drawing n - 1 of n documents undoes the bootstrap's underestimate of the variance by (n - 1) / n.
    """
    identity = zlib.crc32("\n".join((dataset, *documents)).encode(errors="replace"))
    size = len(documents)
    generator = np.random.default_rng([seed, identity])
    weights = generator.multinomial(max(size - 1, 1), np.full(size, 1 / size), resamples)
    return weights.astype(np.float64), generator.choice([-1.0, 1.0], (resamples, size))


def _times(draws: _Array, per_document: _Array) -> _Array:
    """`draws @ per_document` without BLAS, whose threads cost more than they save on such small arrays."""
    product: _Array = np.einsum("rd,d...->r...", draws, per_document)
    return product


def _larger(first: _Run, second: _Run) -> _Run:
    return max(first, second, key=lambda run: (len(run.documents), run.documents))


def _minus(first: _Run, second: _Run) -> _Run:
    resampled = first.resampled - second.resampled
    return _larger(first, second)._replace(score=first.score - second.score, resampled=resampled)


def _randomization_p_value(pairs: Sequence[tuple[_Run, _Run]]) -> float:
    """How often swapping the two answers in random documents gives a difference at least as large."""
    effects = [_effects(*pair) for pair in pairs]
    observed = abs(sum(effect.sum() for effect in effects))
    swapped = np.abs(
        sum(_times(_larger(*pair).signs, effect) for pair, effect in zip(pairs, effects, strict=True))
    )
    return float((np.sum(swapped >= observed - _NOISE) + 1) / (swapped.size + 1))


def _effects(first: _Run, second: _Run) -> _Array:
    """Each document's part of the difference in a dataset's score.

    It is measured halfway between the two systems. So swapping a document's answers flips the sign of its
    part and changes no other, and no swap needs scoring again.
    """
    if not first.documents or first.documents != second.documents:
        size = len(_larger(first, second).documents)
        return np.full(size, (first.score - second.score) / max(size, 1))
    halfway, step = (first.counts + second.counts).sum(axis=0) / 2, (first.counts - second.counts) / 2
    return conll_f1(halfway + step) - conll_f1(halfway - step)


def _mean(runs: Sequence[_Run]) -> _Estimate:
    """The mean of independent datasets, with Welch and Satterthwaite's degrees of freedom."""
    value = sum(run.score for run in runs) / max(len(runs), 1)
    varying = [run for run in runs if len(run.documents) > 1]
    if not varying:
        return _Estimate(value, np.inf if any(run.documents for run in runs) else 0.0, 1.0)
    variances = np.var([run.resampled for run in varying], axis=1, ddof=1)
    freedoms = np.array([len(run.documents) - 1 for run in varying])
    error = float(np.sqrt(variances.sum())) / len(runs)
    if error < _NOISE:
        return _Estimate(value, 0.0, float(freedoms.sum()))
    return _Estimate(value, error, float(variances.sum() ** 2 / (variances**2 / freedoms).sum()))
