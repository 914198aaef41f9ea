"""The score of an answer in which some kinds of error are mended and the others stay.

Mentions stay matched as they were. An entity that a mend leaves with one mention drops out, in a setting
without singletons, as it would from a file. So a mend can lose a little.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from scoring.analysis.errors.kinds import Kind
from scoring.analysis.errors.steps import NONE, Steps
from scoring.matching.arrays import Ints, flags, is_first, pair_keys
from scoring.matching.mention_table import MentionTable
from scoring.matching.sides import Side
from scoring.metrics.comparison import Comparison
from scoring.metrics.counts import conll_f1
from scoring.metrics.entities import b_cubed, ceaf_e, muc


@dataclass(frozen=True, kw_only=True)
class _Mended(Comparison):
    """Its sides share no identity, so that each mention's counterpart can be set apart from the others'."""

    counterparts: Ints

    @cached_property
    def counterpart(self) -> Ints:
        return self.counterparts


def conll(comparison: Comparison) -> float:
    measures = (metric(comparison) for metric in (muc, b_cubed, ceaf_e))
    return float(conll_f1(np.array([part.sum() for m in measures for part in (*m.recall, *m.precision)])))


def mended(steps: Steps, kinds: Collection[Kind], *, singletons: bool) -> Comparison:
    """Gold against the answer after the steps of these kinds."""
    comparison = steps.comparison
    gold, answer = comparison.gold, comparison.answer
    # Gold keeps its identities. The answer's come after them, and then those of introduced mentions.
    total = len(gold.home)
    counterparts = np.concatenate([total + comparison.counterpart, comparison.counterpart, np.arange(total)])
    if Kind.SPAN in kinds:
        golds, answers = gold.identity[steps.altered.gold], total + answer.identity[steps.altered.answer]
        counterparts[golds], counterparts[answers] = answers, golds

    kept = np.flatnonzero(
        ~flags(_members(steps, kinds, Kind.EXTRA_MENTION, Kind.EXTRA_ENTITY), len(answer.rows))
    )
    introduced = _members(steps, kinds, Kind.MISSING_MENTION, Kind.MISSING_ENTITY)
    # A mention that is missing from one of its two entities is already in the answer.
    stand_in = 2 * total + np.arange(total)
    stand_in[gold.mention[steps.links.gold]] = total + answer.mention[steps.links.answer]
    new = gold.mention[introduced][stand_in[gold.mention[introduced]] >= 2 * total]
    counterparts[new] = stand_in[new]

    of_answer, of_gold = _destinations(steps, kinds)
    labels, entity = np.unique(np.concatenate([of_answer[kept], of_gold[introduced]]), return_inverse=True)
    documents = np.zeros(len(labels), np.int64)
    documents[entity] = np.concatenate(
        [answer.table.document[answer.rows[kept]], gold.table.document[gold.rows[introduced]]]
    )
    identity = np.concatenate([total + answer.mention[kept], stand_in[gold.mention[introduced]]])
    return _Mended(
        replace(gold, home=np.concatenate([gold.home, np.full(2 * total, NONE)])),
        _side(replace(answer.table, entity_document=documents), entity, identity, 3 * total, singletons),
        comparison.pairs,
        comparison.spans,
        comparison.documents,
        comparison.memo,
        counterparts=counterparts,
    )


def _side(table: MentionTable, entity: Ints, identity: Ints, total: int, singletons: bool) -> Side:
    """Enough of a side for CoNLL's metrics, which read only the entities' documents from its table."""
    rows = np.flatnonzero(is_first(pair_keys(entity, identity)))
    if not singletons:
        rows = rows[np.bincount(entity[rows])[entity[rows]] > 1]
    mention, entity = identity[rows], entity[rows]
    home = np.full(total, NONE)
    np.maximum.at(home, mention, entity)
    size = np.bincount(entity, minlength=len(table.entity_document))
    return Side(table, identity, rows, mention, entity, size, home, rows[is_first(mention)])


def _members(steps: Steps, kinds: Collection[Kind], *among: Kind) -> Ints:
    return np.concatenate([np.zeros(0, np.int64), *(steps.unlinked[k] for k in among if k in kinds)])


def _destinations(steps: Steps, kinds: Collection[Kind]) -> tuple[Ints, Ints]:
    """The entity, by a label, in which each predicted member ends, and each gold one if it is introduced.

    Mending conflations makes each piece an entity. Mending divisions moves a gold entity's pieces to where
    its largest is. Extra mentions go with their entity's largest piece, and missing ones join gold's.
    """
    gold, answer, pieces = steps.comparison.gold, steps.comparison.answer, steps.pieces
    leading = _first_of_each(pieces.answer, np.argsort(-pieces.size, kind="stable"))
    # Of two pieces of one size, the one that leads its predicted entity is the better host.
    hosts = _first_of_each(pieces.gold, np.lexsort((~flags(leading, len(pieces.size)), -pieces.size)))

    # Labels are (gold entity + 1, predicted entity + 1), with 0 for none.
    label = pair_keys((pieces.gold + 1) * (Kind.CONFLATED in kinds), pieces.answer + 1)
    of_gold_entity = pair_keys(np.arange(len(gold.size)) + 1, np.zeros(len(gold.size), np.int64))
    of_gold_entity[pieces.gold[hosts]] = label[hosts]
    if Kind.DIVIDED in kinds:
        label = of_gold_entity[pieces.gold]
    of_answer_entity = np.arange(len(answer.size)) + 1
    of_answer_entity[pieces.answer[leading]] = label[leading]
    of_answer = of_answer_entity[answer.entity]
    of_answer[steps.links.answer] = label[pieces.of_link]
    return of_answer, of_gold_entity[gold.entity]


def _first_of_each(groups: Ints, order: Ints) -> Ints:
    return order[is_first(groups[order])]
