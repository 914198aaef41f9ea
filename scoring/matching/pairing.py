"""The three steps that match mentions one to one, and the map through which metrics see the result."""

from collections.abc import Set
from typing import NamedTuple

import numpy as np

from scoring.corpus.model import SENTENCE_SHIFT
from scoring.matching.arrays import Ints, Memo, flags, join
from scoring.matching.assignment import Candidates, official_assignment
from scoring.matching.sides import Side, overlaps
from scoring.settings import Match, ZeroMatch


class Pairs(NamedTuple):
    """Matched mentions, as rows of the two tables."""

    gold: Ints
    answer: Ints


def match_mentions(gold: Side, answer: Side, match: Match, zeros: ZeroMatch, memo: Memo) -> Pairs:
    def zeros_once(gold: Side, golds: Ints, answer: Side, answers: Ints) -> Pairs:
        return memo.of(_zeros, (golds, answers), lambda: _zeros(gold, golds, answer, answers))

    steps = [_identical]
    if zeros is ZeroMatch.DEPENDENT and gold.table.dependencies and answer.table.dependencies:
        steps.insert(0, zeros_once)
    if match is not Match.EXACT:
        steps.append(_same_head if match is Match.HEAD else _partial)
    free = Pairs(gold.distinct, answer.distinct)
    golds, answers = [], []
    for step in steps:
        pairs = step(gold, free.gold, answer, free.answer)
        golds.append(pairs.gold)
        answers.append(pairs.answer)
        free = Pairs(_without(free.gold, pairs.gold, gold), _without(free.answer, pairs.answer, answer))
    return Pairs(np.concatenate(golds), np.concatenate(answers))


def official_two_way_map(gold: Side, answer: Side, pairs: Pairs) -> Ints:
    """For each mention's identity, the identity to look for on the other side.

    The official scorer keeps both directions in one map, writing answer → gold last. Where an answer's
    zero stands in the place of another gold zero, the entries collide and credit is lost. That is a flaw,
    reproduced here so that the figures agree.
    """
    golds, answers = gold.identity[pairs.gold], answer.identity[pairs.answer]
    differ = golds != answers
    counterpart = np.arange(len(gold.home))
    counterpart[golds[differ]] = answers[differ]
    counterpart[answers[differ]] = golds[differ]
    return counterpart


def _without(rows: Ints, taken: Ints, side: Side) -> Ints:
    return rows[~flags(taken, len(side.identity))[rows]]


def _zeros(gold: Side, golds: Ints, answer: Side, answers: Ints) -> Pairs:
    """Zeros of one sentence, by how well their dependencies agree."""
    golds, answers = golds[gold.table.is_zero[golds]], answers[answer.table.is_zero[answers]]
    i, j = join(gold.table.head[golds] >> SENTENCE_SHIFT, answer.table.head[answers] >> SENTENCE_SHIFT)
    expected, found = gold.table.dependencies, answer.table.dependencies
    keys = gold.table.dependency[golds[i]] * len(found) + answer.table.dependency[answers[j]]
    kinds, kind = np.unique(keys, return_inverse=True)
    pairs = zip(*(part.tolist() for part in np.divmod(kinds, len(found))), strict=True)
    ours, theirs = ([{parent for parent, _ in each} for each in side] for side in (expected, found))
    agreement = [
        0.0 if ours[g].isdisjoint(theirs[a]) else 10 * _f1(expected[g], found[a]) + _f1(ours[g], theirs[a])
        for g, a in pairs
    ]
    weights = np.array(agreement, float)[kind]
    return _assign(gold, golds, answer, answers, Candidates(i, j, weights).take(weights > 0))


def _f1(gold: Set[object], answer: Set[object]) -> float:
    if not (common := len(gold & answer)):
        return 0.0
    # Not simplified: the last bit can decide between two assignments.
    recall, precision = common / len(gold), common / len(answer)
    return 2 * recall * precision / (recall + precision)


def _identical(gold: Side, golds: Ints, answer: Side, answers: Ints) -> Pairs:
    answer_row = np.full(len(answer.home), -1)
    answer_row[answer.identity[answers]] = answers
    twins = answer_row[gold.identity[golds]]
    return Pairs(golds[twins >= 0], twins[twins >= 0])


def _same_head(gold: Side, golds: Ints, answer: Side, answers: Ints) -> Pairs:
    i, j, common, _ = overlaps(gold.table, golds, answer.table, answers)
    admitted = gold.table.head[golds[i]] == answer.table.head[answers[j]]
    candidates = Candidates(i, j, common / gold.table.node_count[golds[i]])
    return _assign(gold, golds, answer, answers, candidates.take(admitted))


def _partial(gold: Side, golds: Ints, answer: Side, answers: Ints) -> Pairs:
    i, j, common, holds_gold_head = overlaps(gold.table, golds, answer.table, answers)
    lies_inside = common == answer.table.node_count[answers[j]]
    candidates = Candidates(i, j, common / gold.table.node_count[golds[i]])
    return _assign(gold, golds, answer, answers, candidates.take(lies_inside & holds_gold_head))


def _assign(gold: Side, golds: Ints, answer: Side, answers: Ints, candidates: Candidates) -> Pairs:
    chosen = official_assignment(candidates, gold.table.document[golds], answer.table.document[answers])
    return Pairs(golds[candidates.rows[chosen]], answers[candidates.columns[chosen]])
