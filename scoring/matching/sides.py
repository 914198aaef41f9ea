"""Gold and answer as one setting sees them: which mentions take part, and which are the same."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scoring.matching.arrays import Flags, Ints, count_pairs, flags, is_first, join, pair_keys
from scoring.matching.mention_table import MentionTable
from scoring.settings import Rules


class Identities(NamedTuple):
    """A number below `total` for each row of the two tables, equal for rows that are the same mention."""

    gold: Ints
    answer: Ints
    total: int


def by_span(gold: MentionTable, answer: MentionTable) -> Identities:
    numbers: dict[object, int] = {}
    keys = gold.run_keys.copy(), answer.run_keys.copy()
    for own, others in zip(keys, (gold.other_keys, answer.other_keys), strict=True):
        own[list(others)] = [numbers.setdefault(key, -1 - len(numbers)) for key in others.values()]
    distinct, spans = np.unique(np.concatenate(keys), return_inverse=True)
    return Identities(spans[: len(gold.head)], spans[len(gold.head) :], len(distinct))


def by_span_and_head(gold: MentionTable, answer: MentionTable, spans: Identities) -> Identities:
    heads = np.unique(np.concatenate([gold.head, answer.head]), return_inverse=True)[1]
    keys, numbers = np.unique(
        pair_keys(np.concatenate([spans.gold, spans.answer]), heads), return_inverse=True
    )
    return Identities(numbers[: len(gold.head)], numbers[len(gold.head) :], len(keys))


@dataclass(frozen=True, slots=True)
class Side:
    """The entities that take part. A *member* is a mention in an entity; a mention can be in several."""

    table: MentionTable
    identity: Ints  # by row of the table
    rows: Ints  # the members, by entity and then in reading order
    mention: Ints  # by member: its identity
    entity: Ints  # by member
    size: Ints  # by entity: 0 for one that takes no part
    home: Ints  # by identity: the last entity that holds it, or -1
    distinct: Ints  # the first row of each mention, in reading order


def sides(
    gold: MentionTable, answer: MentionTable, same: Identities, *, singletons: bool, rules: Rules
) -> tuple[Side, Side]:
    """Copies of a mention in one entity count once. By the CoNLL-2012 rules, so do all of an answer's."""
    copies = same.answer if rules is Rules.CONLL2012 else pair_keys(answer.entity, same.answer)
    return (
        _side(gold, same.gold, same.total, is_first(pair_keys(gold.entity, same.gold)), singletons),
        _side(answer, same.answer, same.total, is_first(copies), singletons),
    )


def _side(table: MentionTable, identity: Ints, identities: int, counted: Flags, singletons: bool) -> Side:
    rows = np.flatnonzero(counted)
    if not singletons:
        rows = rows[np.bincount(table.entity[rows])[table.entity[rows]] > 1]
    mention, entity = identity[rows], table.entity[rows]
    home = np.full(identities, -1)
    np.maximum.at(home, mention, entity)
    first_row = np.full(identities, len(identity))
    np.minimum.at(first_row, mention, rows)
    distinct = first_row[home >= 0]
    size = np.bincount(entity, minlength=len(table.entity_document))
    return Side(
        table, identity, rows, mention, entity, size, home, distinct[np.argsort(table.rank[distinct])]
    )


class Overlaps(NamedTuple):
    """The pairs of mentions that share a node, as indices into two lists of rows, ordered by gold."""

    gold: Ints
    answer: Ints
    common: Ints
    holds_gold_head: Flags


def overlaps(gold: MentionTable, gold_rows: Ints, answer: MentionTable, answer_rows: Ints) -> Overlaps:
    gold_owner, gold_nodes = gold.nodes_of(gold_rows)
    answer_owner, answer_nodes = answer.nodes_of(answer_rows)
    i, j = join(gold_nodes, answer_nodes)
    at_head = (gold_nodes == gold.head[gold_rows][gold_owner])[i]
    i, j = gold_owner[i], answer_owner[j]
    golds, answers, common = count_pairs(i, j)
    with_head = np.searchsorted(pair_keys(golds, answers), pair_keys(i[at_head], j[at_head]))
    return Overlaps(golds, answers, common, flags(with_head, len(common)))
