"""MOR, the mention overlap ratio of the CRAC 2022 findings. It ignores entities and the matching."""

import numpy as np

from scoring.matching.arrays import Flags, Ints, flags
from scoring.matching.assignment import Candidates, best_assignment
from scoring.matching.sides import Side, overlaps
from scoring.metrics.comparison import Comparison, Measure, Ratio, sum_by_document


def mention_overlap(comparison: Comparison) -> Measure:
    """The nodes that mentions share when paired for the largest total, over the nodes of all mentions."""
    rows = comparison.gold.rows, comparison.answer.rows
    return comparison.memo.of(mention_overlap, rows, lambda: _measure(comparison))


def _measure(comparison: Comparison) -> Measure:
    gold, answer, spans = comparison.gold, comparison.answer, comparison.spans
    # Pairing two equal spans never lowers the total, and leaves little to search.
    gold_twins, answer_twins = _twins(spans.gold[gold.rows], spans.answer[answer.rows], spans.total)
    twins, golds, answers = gold.rows[gold_twins], gold.rows[~gold_twins], answer.rows[~answer_twins]
    i, j, common, _ = overlaps(gold.table, golds, answer.table, answers)
    chosen = best_assignment(Candidates(i, j, common.astype(float)))
    shared = sum_by_document(
        gold.table.document[np.concatenate([twins, golds[i[chosen]]])],
        np.concatenate([gold.table.node_count[twins], common[chosen]]),
        comparison.documents,
    )

    def of_all_nodes(side: Side) -> Ratio:
        lengths = side.table.length[side.rows]
        return Ratio(shared, sum_by_document(side.table.document[side.rows], lengths, comparison.documents))

    return Measure(of_all_nodes(gold), of_all_nodes(answer))


def _twins(gold: Ints, answer: Ints, spans: int) -> tuple[Flags, Flags]:
    """Marks one mention on each side for every span that both sides have."""
    holders = np.full((2, spans), -1)
    holders[0, gold] = np.arange(len(gold))
    holders[1, answer] = np.arange(len(answer))
    shared = holders.min(axis=0) >= 0
    return flags(holders[0, shared], len(gold)), flags(holders[1, shared], len(answer))
