"""The steps that turn an answer into gold, sorted into kinds of error.

Spans are altered first. Predicted entities are then split into *pieces*, one for each gold entity that they
touch. What gold lacks is removed, what the answer lacks is introduced, and the pieces are merged.

    gold {a b c} {d e}, answer {a b d x} {c y}:    the pieces are {a b}, {c} and {d}
    splitting {d} off is one conflation, and merging {c} with {a b} is one division
    x and y are extra mentions, and e is a missing one
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scoring.analysis.errors.kinds import Kind
from scoring.matching.arrays import Flags, Ints, count_pairs, flags, is_first, join, pair_keys, starts_run
from scoring.matching.assignment import Candidates, best_assignment
from scoring.matching.pairing import Pairs
from scoring.matching.sides import Side, overlaps
from scoring.metrics.comparison import Comparison

NONE = -1


class Errors(NamedTuple):
    """The errors of one kind. Members are indices into a `Side`, or NONE where an error has no such part."""

    gold: Ints  # the gold member at fault
    answer: Ints  # the predicted member at fault
    # An earlier or neighbouring member that shows the fault: gold's, unless the answer links too much.
    beside: Ints
    size: Ints  # the mentions that the error bears on


class Pieces(NamedTuple):
    gold: Ints  # by piece: its gold entity
    answer: Ints  # by piece: its predicted entity
    size: Ints
    of_link: Ints


@dataclass(frozen=True, slots=True)
class Steps:
    comparison: Comparison
    altered: Pairs  # the span errors, as rows of the two tables
    links: Pairs  # the *members* that stand for each other once spans are altered
    pieces: Pieces
    # The members that no link reaches, by kind: the answer's for the extra kinds, gold's for the missing.
    unlinked: dict[Kind, Ints]
    errors: dict[Kind, Errors]


def find_steps(comparison: Comparison) -> Steps:
    gold, answer = comparison.gold, comparison.answer
    near = _near_misses(comparison)
    links = _links(gold, answer, _both(comparison.pairs, near))
    altered = _both(near, _uncredited(comparison))
    keys = pair_keys(gold.entity[links.gold], answer.entity[links.answer])
    _, first, of_link, sizes = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    pieces = Pieces(gold.entity[links.gold[first]], answer.entity[links.answer[first]], sizes, of_link)
    extra_mentions, extra_entities = _unlinked(answer, links.answer)
    missing_mentions, missing_entities = _unlinked(gold, links.gold)

    spans = _member_of(gold, altered.gold), _member_of(answer, altered.answer)
    errors = {
        Kind.SPAN: Errors(*spans, np.full(len(altered.gold), NONE), np.ones(len(altered.gold), np.int64)),
        Kind.CONFLATED: _of_answer(*_later_pieces(links.answer, answer, pieces)),
        Kind.EXTRA_MENTION: _of_answer(*_strays(extra_mentions, links.answer, answer)),
        Kind.EXTRA_ENTITY: _of_answer(*_whole_entities(extra_entities, answer)),
        Kind.DIVIDED: _of_gold(*_later_pieces(links.gold, gold, pieces)),
        Kind.MISSING_MENTION: _of_gold(*_strays(missing_mentions, links.gold, gold)),
        Kind.MISSING_ENTITY: _of_gold(*_whole_entities(missing_entities, gold)),
    }
    unlinked = {
        Kind.EXTRA_MENTION: extra_mentions,
        Kind.EXTRA_ENTITY: extra_entities,
        Kind.MISSING_MENTION: missing_mentions,
        Kind.MISSING_ENTITY: missing_entities,
    }
    return Steps(comparison, altered, links, pieces, unlinked, errors)


def _both(one: Pairs, other: Pairs) -> Pairs:
    return Pairs(np.concatenate([one.gold, other.gold]), np.concatenate([one.answer, other.answer]))


def _near_misses(comparison: Comparison) -> Pairs:
    """Unmatched mentions, one to one, that each hold the other's head: "the big dog" and "big dog".

    The paper asks for the same head. This also finds the right span with a wrong head, which head match
    refuses. Where a file names no head, half of the longer mention's nodes stand in for it.
    """
    gold, answer = comparison.gold.table, comparison.answer.table
    golds = np.setdiff1d(comparison.gold.distinct, comparison.pairs.gold)
    answers = np.setdiff1d(comparison.answer.distinct, comparison.pairs.answer)
    i, j, common, holds_gold_head = overlaps(gold, golds, answer, answers)
    reverse = overlaps(answer, answers, gold, golds)
    holds_answer_head = reverse.holds_gold_head[np.argsort(pair_keys(reverse.answer, reverse.gold))]
    g, a = golds[i], answers[j]
    share = common / np.maximum(gold.node_count[g], answer.node_count[a])
    holds_gold_head |= _lacks_head(comparison.gold, golds)[i] & (share >= 0.5)
    holds_answer_head |= _lacks_head(comparison.answer, answers)[j] & (share >= 0.5)
    candidates = Candidates(g, a, share + (gold.head[g] == answer.head[a]))
    candidates = candidates.take(holds_gold_head & holds_answer_head)
    chosen = candidates.take(best_assignment(candidates))
    return Pairs(chosen.rows, chosen.columns)


def _lacks_head(side: Side, rows: Ints) -> Flags:
    return np.array([side.table.mentions[row].lacks_head for row in rows.tolist()], bool)


def _uncredited(comparison: Comparison) -> Pairs:
    """Matched zeros that lose their credit by standing in another's place: see `official_two_way_map`."""
    golds, answers = comparison.pairs
    lost = comparison.counterpart[comparison.gold.identity[golds]] != comparison.answer.identity[answers]
    return Pairs(golds[lost], answers[lost])


def _links(gold: Side, answer: Side, pairs: Pairs) -> Pairs:
    """The members of paired mentions, one to one.

    A mention in several entities is a member of each, and the most similar entities get each other's.
    """
    partner = np.full(len(gold.home), NONE)
    partner[gold.identity[pairs.gold]] = answer.identity[pairs.answer]
    i, j = join(partner[gold.mention], answer.mention)
    chosen = (np.bincount(i)[i] == 1) & (np.bincount(j)[j] == 1)
    if not chosen.all():
        g, a = gold.entity[i], answer.entity[j]
        rows, columns, common = count_pairs(g, a)
        shared = common[np.searchsorted(pair_keys(rows, columns), pair_keys(g, a))]
        order = np.argsort(-shared / (gold.size[g] + answer.size[a]), kind="stable")
        taken_gold, taken_answer = set(), set()
        for link in order[~chosen[order]].tolist():
            if i[link] not in taken_gold and j[link] not in taken_answer:
                chosen[link] = True
                taken_gold.add(i[link])
                taken_answer.add(j[link])
    return Pairs(i[chosen], j[chosen])


def _member_of(side: Side, rows: Ints) -> Ints:
    return np.searchsorted(side.rows, rows)


def _unlinked(side: Side, linked: Ints) -> tuple[Ints, Ints]:
    """The members without a link: those whose entity has some link, and those whose entity has none."""
    members = np.flatnonzero(~flags(linked, len(side.rows)))
    is_found = flags(side.entity[linked], len(side.size))[side.entity[members]]
    return members[is_found], members[~is_found]


_Faults = tuple[Ints, Ints, Ints]  # the member at fault, the one beside it, and the size


def _later_pieces(linked: Ints, side: Side, pieces: Pieces) -> _Faults:
    """An entity in n pieces has n − 1 errors, each at the mention where a further piece begins."""
    order = np.argsort(linked)
    members, piece = linked[order], pieces.of_link[order]
    begins = np.flatnonzero(is_first(piece) & ~starts_run(side.entity[members]))
    size = pieces.size[piece[begins]]
    return (
        members[begins],
        members[begins - 1],
        np.minimum(size, side.size[side.entity[members[begins]]] - size),
    )


def _strays(members: Ints, linked: Ints, side: Side) -> _Faults:
    """Each member beside the last linked one before it in its entity, or else the first after it."""
    linked = np.sort(linked)
    after = np.searchsorted(linked, members)
    before = linked[np.maximum(after - 1, 0)]
    beside = np.where(
        side.entity[before] == side.entity[members], before, linked[np.minimum(after, len(linked) - 1)]
    )
    return members, beside, np.ones(len(members), np.int64)


def _whole_entities(members: Ints, side: Side) -> _Faults:
    first = members[starts_run(side.entity[members])]
    size = side.size[side.entity[first]]
    return first, np.where(size > 1, first + 1, NONE), size


def _of_gold(members: Ints, beside: Ints, size: Ints) -> Errors:
    return Errors(members, np.full(len(members), NONE), beside, size)


def _of_answer(members: Ints, beside: Ints, size: Ints) -> Errors:
    return Errors(np.full(len(members), NONE), members, beside, size)
