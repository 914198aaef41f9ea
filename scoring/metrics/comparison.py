"""What the metrics are computed from: how the entities of gold and answer overlap in one setting."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scoring.matching.arrays import Floats, Ints, Memo, count_pairs, join
from scoring.matching.pairing import Pairs, official_two_way_map
from scoring.matching.sides import Identities, Side
from scoring.settings import Rules


class Ratio(NamedTuple):
    """A numerator and a denominator for each document."""

    numerator: Floats
    denominator: Floats


class Measure(NamedTuple):
    recall: Ratio
    precision: Ratio


@dataclass(frozen=True)
class OverlapTable:
    """The non-empty cells of a table of *key* entities against *response* entities.

    Recall takes gold as the key, and precision takes the answer.
    """

    key: Side
    response: Side
    row: Ints  # by cell: the key entity
    column: Ints  # by cell: the response entity
    common: Ints  # by cell: the mentions that the two share
    documents: int

    @cached_property
    def _cell_document(self) -> Ints:
        return self.key.table.entity_document[self.row]

    def sum_cells(self, values: ArrayLike) -> Floats:
        return sum_by_document(self._cell_document, values, self.documents)

    def sum_keys(self, values: ArrayLike) -> Floats:
        return sum_by_document(self.key.table.entity_document, values, self.documents)

    def sum_responses(self, values: ArrayLike) -> Floats:
        return sum_by_document(self.response.table.entity_document, values, self.documents)


def sum_by_document(documents: Ints, values: ArrayLike, count: int) -> Floats:
    return np.bincount(documents, np.asarray(values, float), count).astype(float, copy=False)


@dataclass(frozen=True)
class Comparison:
    gold: Side
    answer: Side
    pairs: Pairs
    spans: Identities
    documents: int
    memo: Memo
    rules: Rules = Rules.COREFUD

    @cached_property
    def counterpart(self) -> Ints:
        return official_two_way_map(self.gold, self.answer, self.pairs)

    @cached_property
    def recall_table(self) -> OverlapTable:
        return self._table(self.gold, self.answer)

    @cached_property
    def precision_table(self) -> OverlapTable:
        return self._table(self.answer, self.gold)

    @cached_property
    def membership_table(self) -> OverlapTable:
        """Like the recall table, but a mention counts for every answer entity that holds it."""
        gold, answer = self.gold, self.answer
        if len(answer.rows) == len(answer.distinct):
            return self.recall_table
        i, j = join(self.counterpart[gold.mention], answer.mention)
        return OverlapTable(gold, answer, *count_pairs(gold.entity[i], answer.entity[j]), self.documents)

    def _table(self, key: Side, response: Side) -> OverlapTable:
        found_in = response.home[self.counterpart[key.mention]]
        found = found_in >= 0
        return OverlapTable(key, response, *count_pairs(key.entity[found], found_in[found]), self.documents)
