"""The paired randomization test, and the interval of the differences that it does not reject.

Each document has a part in the difference between two systems. Swapping their answers there flips the part's
sign. The statistic is the sum of the parts over its standard error *within* datasets, so a lead on one
dataset and a loss on another are not taken for noise. The p-value is the share of swaps whose statistic is
at least as large as the real one, and never less than Student's t gives for that statistic: swaps alone are
too bold on datasets of two or three documents. Another difference than 0 is tested by first taking it out of
the parts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from math import copysign
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from scoring.metrics.counts import conll_f1

ALPHA = 0.05
# Of five documents, 2 swaps in 32 are as extreme as any, so nothing is ever significant.
FEWEST_DOCUMENTS = 6
# Smaller differences and errors, in points, are rounding noise.
NOISE = 1e-9
# This finds a bound far more finely than a thousand random swaps can place it.
_HALVINGS = 12

Array = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Difference:
    """One system's score minus another's, its 95% interval and the two-sided p-value.

    The interval excludes 0 exactly where the p-value is under 0.05.
    """

    value: float
    low: float
    high: float
    p_value: float

    @property
    def significant(self) -> bool:
        return self.p_value < ALPHA

    @property
    def digits(self) -> int:
        """Decimals for the value and the bounds: 2, or more where a bound of 0.003 would read as 0."""
        nearest = min(abs(self.low), abs(self.high))
        return next(n for n in count(2) if not self.significant or round(nearest, n))


def p_digits(p_value: float) -> int:
    """Decimals for a p-value: 3, or more where 0.0499 would read as 0.05."""
    return next(n for n in count(3) if (round(p_value, n) < ALPHA) == (p_value < ALPHA))


class Parts(NamedTuple):
    """One dataset's difference between two systems, split among its documents."""

    effects: Array  # they sum to the difference
    sizes: Array  # each document's share of the dataset; they sum to 1
    signs: Array  # by swap and document, -1 where the answers change places; the first swap changes nothing

    @classmethod
    def of(cls, first: Array, second: Array, signs: Array) -> Self:
        """From both systems' `Counts.conll_counts`.

        A part is measured halfway between the two systems. So swapping a document's answers flips the sign
        of its part and changes no other, and no swap needs scoring again.
        """
        halfway, step = (first + second).sum(axis=0) / 2, (first - second) / 2
        effects = conll_f1(halfway + step) - conll_f1(halfway - step)
        # F1 is not quite linear in the counts, which leaves a small rest to share out.
        rest = conll_f1(first.sum(axis=0)) - conll_f1(second.sum(axis=0)) - effects.sum()
        denominators = (first + second).reshape(-1, 3, 4)[..., 1::2].sum(axis=2)
        sizes = _shares((denominators / np.maximum(denominators.sum(axis=0), NOISE)).sum(axis=1))
        return cls(effects + rest * _shares(np.abs(effects)), sizes, signs)


class PairedTest:
    """Of the mean difference over `size` datasets. Those that have no parts add 0 to it."""

    def __init__(self, datasets: Sequence[Parts], size: int) -> None:
        self._datasets = [
            parts._replace(effects=parts.effects / size)
            for parts in datasets
            if np.abs(parts.effects).max(initial=0) > NOISE
        ]
        self.value = float(sum(parts.effects.sum() for parts in self._datasets))
        # Where the answers never differ, enough documents show that the difference is 0, and a few do not.
        too_few = sum(len(parts.effects) for parts in datasets) < FEWEST_DOCUMENTS
        self._limit = 100 * len(datasets if too_few else self._datasets) / size
        if not self._datasets:
            return
        # A supposed difference is laid on the datasets as far as the systems differ there.
        loads = _shares(np.array([np.linalg.norm(parts.effects) for parts in self._datasets]))
        shifts = [load * parts.sizes for load, parts in zip(loads, self._datasets, strict=True)]
        self._effects = np.concatenate([parts.effects for parts in self._datasets])
        self._shifts = np.concatenate(shifts)
        self._documents = np.array([len(shift) for shift in shifts])
        self._concentration = np.array([[np.sum(parts.sizes**2)] for parts in self._datasets])
        # Sums are linear in the supposed difference, so the swaps are summed once for all of them.
        self._sums = np.stack([_swapped_sums(parts, parts.effects) for parts in self._datasets], axis=1)
        self._shift_sums = np.stack(list(map(_swapped_sums, self._datasets, shifts)), axis=1)

    def p_value(self, supposed: float = 0.0) -> float:
        """Two-sided, of the hypothesis that the true difference is `supposed`."""
        if abs(self.value - supposed) < NOISE:
            return 1.0
        if not self._datasets:
            return float(abs(supposed) <= self._limit)
        parts = self._effects - supposed * self._shifts
        sums, sized_sums = self._sums - supposed * self._shift_sums
        documents = self._documents[:, None]
        squares = np.add.reduceat(parts**2, self._documents.cumsum() - self._documents)[:, None]
        # The sum of (part - size * the dataset's sum)², multiplied out.
        spread = squares - 2 * sums * sized_sums + sums**2 * self._concentration
        # A lone document shows no spread, so all of its part counts as error.
        variances = np.where(documents > 1, spread * documents / np.maximum(documents - 1, 1), squares)
        # The floor and the tolerance keep rounding from breaking ties where there is no variance.
        statistics = sums.sum(axis=0) ** 2 / (variances.sum(axis=0) + NOISE * squares.sum())
        share = float(np.mean(statistics >= statistics[0] * (1 - 1e-5)))
        # Few documents have few distinct swaps, and a lucky draw must not undercut the least exact p-value.
        least = 2.0 ** (1 - max(int(np.sum(np.abs(parts) > NOISE)), 1))
        return max(share, least, _students_p_value(statistics[0], variances[:, 0], self._documents))

    def difference(self) -> Difference:
        p_value = self.p_value()
        if not self._datasets:
            return Difference(0.0, 0.0 - self._limit, self._limit, p_value)
        low, high = (self._bound(limit, p_value) for limit in (-self._limit, self._limit))
        return Difference(self.value, low, high, p_value)

    def _bound(self, limit: float, p_value: float) -> float:
        """The last difference on the way to `limit` that is not rejected: steps double, then halve."""
        kept, step = self.value, copysign(float(np.linalg.norm(self._effects)), limit)
        # 0 is decided by its known p-value, so that the interval and the p-value can never disagree.
        if self.value * limit < 0:
            kept, limit = (kept, 0.0) if p_value < ALPHA else (0.0, limit)
        while True:
            rejected = kept + step if abs(step) < abs(limit - kept) else limit
            if self.p_value(rejected) < ALPHA:
                break
            if rejected == limit:
                return limit
            kept, step = rejected, 2 * step
        for _ in range(_HALVINGS):
            middle = (kept + rejected) / 2
            kept, rejected = (kept, middle) if self.p_value(middle) < ALPHA else (middle, rejected)
        return kept


def _students_p_value(squared_statistic: float, variances: Array, documents: NDArray[np.int64]) -> float:
    """With Welch and Satterthwaite's degrees of freedom."""
    from scipy.special import stdtr

    freedom = 1 / np.sum(_shares(np.maximum(variances, 0)) ** 2 / np.maximum(documents - 1, 1))
    return 2 * float(stdtr(freedom, -np.sqrt(squared_statistic)))


def _swapped_sums(parts: Parts, values: Array) -> Array:
    """For each swap, the signed sum of the values, and that of the values times the documents' sizes."""
    # Not `@`: the threads of BLAS cost more than they save on such small arrays.
    sums: Array = np.einsum("sd,kd->ks", parts.signs, np.stack([values, values * parts.sizes]))
    return sums


def _shares(values: Array) -> Array:
    total = values.sum()
    return values / total if total else np.full(len(values), 1 / max(len(values), 1))
