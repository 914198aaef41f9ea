"""MUC, B³, CEAF, BLANC and LEA: the metrics that need only the overlap table."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from scoring.matching.arrays import Floats, Ints
from scoring.matching.assignment import Candidates, best_assignment
from scoring.metrics.comparison import Comparison, Measure, OverlapTable, Ratio

_Numbers = TypeVar("_Numbers", Ints, Floats)


def _links(mentions: _Numbers) -> _Numbers:
    """The number of pairs among so many mentions."""
    return mentions * (mentions - 1) // 2  # type: ignore[return-value, unused-ignore]


def _symmetric(recall: Callable[[OverlapTable], Ratio]) -> Callable[[Comparison], Measure]:
    """A metric whose precision is its recall with gold and answer swapped."""
    return lambda comparison: Measure(recall(comparison.recall_table), recall(comparison.precision_table))


@_symmetric
def muc(table: OverlapTable) -> Ratio:
    """Vilain et al. (1995): of the |K| − 1 links that hold an entity together, those that remain."""
    return Ratio(table.sum_cells(table.common - 1), table.sum_keys(np.maximum(table.key.size - 1, 0)))


@_symmetric
def b_cubed(table: OverlapTable) -> Ratio:
    """Bagga and Baldwin (1998): for each mention, the share |K ∩ R| / |K| of its entity that is with it."""
    return Ratio(table.sum_cells(table.common**2 / table.key.size[table.row]), table.sum_keys(table.key.size))


@_symmetric
def lea(table: OverlapTable) -> Ratio:
    """Moosavi and Strube (2016): each entity's share of resolved links, weighted by its size."""
    size = table.key.size[table.row]
    # A singleton has one link, to itself, and only a singleton resolves it.
    resolved = np.where(size == 1, table.response.size[table.column] == 1, _links(table.common))
    return Ratio(
        table.sum_cells(size * resolved / np.maximum(_links(size), 1)), table.sum_keys(table.key.size)
    )


def ceaf_e(comparison: Comparison) -> Measure:
    """Luo (2005), φ4: the best one-to-one alignment of entities by 2 |K ∩ R| / (|K| + |R|)."""
    table = comparison.membership_table
    gold, answer = table.key.size, table.response.size
    total = _best_alignment(table, 2 * table.common / (gold[table.row] + answer[table.column]))
    return Measure(Ratio(total, table.sum_keys(gold > 0)), Ratio(total, table.sum_responses(answer > 0)))


def ceaf_m(comparison: Comparison) -> Measure:
    """Luo (2005), φ3: the best one-to-one alignment of entities by |K ∩ R|."""
    table = comparison.membership_table
    gold, answer = table.key.size, table.response.size
    total = _best_alignment(table, table.common.astype(float))
    return Measure(Ratio(total, table.sum_keys(gold)), Ratio(total, table.sum_responses(answer)))


def _best_alignment(table: OverlapTable, similarity: Floats) -> Floats:
    return table.sum_cells(similarity * best_assignment(Candidates(table.row, table.column, similarity)))


def blanc_links(comparison: Comparison) -> Measure:
    """BLANC, first half: the pairs of mentions that are coreferent on both sides."""
    table = comparison.recall_table
    shared = table.sum_cells(_links(table.common))
    return Measure(
        Ratio(shared, table.sum_keys(_links(table.key.size))),
        Ratio(shared, table.sum_responses(_links(table.response.size))),
    )


def blanc_non_links(comparison: Comparison) -> Measure:
    """BLANC, second half: the pairs of mentions that are in different entities on both sides."""
    table = comparison.recall_table
    gold, answer = table.key.size, table.response.size
    # All pairs of matched mentions, less those linked in gold or in the answer, by inclusion and exclusion.
    shared = (
        _links(table.sum_cells(table.common))
        - table.sum_keys(_links(np.bincount(table.row, table.common, len(gold))))
        - table.sum_responses(_links(np.bincount(table.column, table.common, len(answer))))
        + table.sum_cells(_links(table.common))
    )
    return Measure(
        Ratio(shared, _links(table.sum_keys(gold)) - table.sum_keys(_links(gold))),
        Ratio(shared, _links(table.sum_responses(answer)) - table.sum_responses(_links(answer))),
    )
