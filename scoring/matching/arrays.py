"""The few relational operations on numpy arrays that matching and metrics are written in."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

_Result = TypeVar("_Result")


class Memo:
    """Work that the settings of one answer share, as they do wherever the same mentions take part."""

    def __init__(self) -> None:
        self._results: dict[object, Any] = {}

    def of(self, step: object, rows: tuple[Ints, ...], work: Callable[[], _Result]) -> _Result:
        """The result of `work`, which may depend on nothing but the step and these rows of the tables."""
        key = (step, *(each.tobytes() for each in rows))
        if key not in self._results:
            self._results[key] = work()
        result: _Result = self._results[key]
        return result


def ranges(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """All of `range(start, start + length)` for each i, as (i, number) pairs."""
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts + lengths - np.cumsum(lengths))[owners]


def join(left: Ints, right: Ints) -> tuple[Ints, Ints]:
    """Every (i, j) with `left[i] == right[j]`, ordered by i."""
    order = np.argsort(right, kind="stable")
    ordered = right[order]
    starts = np.searchsorted(ordered, left, "left")
    i, places = ranges(starts, np.searchsorted(ordered, left, "right") - starts)
    return i, order[places]


def pair_keys(left: Ints, right: Ints) -> Ints:
    """One number for each pair of indices, which sorts as the pairs do."""
    return left << 31 | right


def count_pairs(left: Ints, right: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct pairs of indices, in order, and how often each occurs."""
    keys, counts = np.unique(pair_keys(left, right), return_counts=True)
    return keys >> 31, keys & (1 << 31) - 1, counts


def is_first(keys: Ints) -> Flags:
    """Marks the first occurrence of each key."""
    return flags(np.unique(keys, return_index=True)[1], len(keys))


def starts_run(keys: Ints) -> Flags:
    """Marks each key that differs from the one before it."""
    starts = np.ones(len(keys), bool)
    starts[1:] = keys[1:] != keys[:-1]
    return starts


def flags(indices: Ints, size: int) -> Flags:
    marked = np.zeros(size, bool)
    marked[indices] = True
    return marked
