"""Maximum-weight one-to-one assignment over a sparse list of candidate pairs."""

import mmap
import sys
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from scoring.matching.arrays import Flags, Floats, Ints, flags, starts_run
from scoring.matching.replay import Edges, TooEntangled, replay

# The largest matrix that is ever built. docs/scoring.md states this figure.
MAX_CELLS = 50_000_000
# Above this, a connected component is quicker to solve as a sparse graph.
_DENSE_CELLS = 1_000_000
# So few pairs are solved at once sooner than their components are found.
_FEW_PAIRS = 300
# scipy gets through about this many cells while its replay looks at one.
_CELLS_PER_STEP = 100
# Importing scipy takes as long as replaying some 50,000 pairs, so a matrix with far fewer does without it.
_REPLAYED_PAIRS = 3000
_STEPS_PER_PAIR = 30
# A process that has replayed so many is likely to live on, and is quicker with scipy from then on.
_REPLAYED_IN_ALL = 15_000
_replayed_so_far = 0


class Candidates(NamedTuple):
    """Distinct (row, column) pairs with positive weights."""

    rows: Ints
    columns: Ints
    weights: Floats

    def take(self, which: Ints | Flags | slice) -> "Candidates":
        return Candidates(self.rows[which], self.columns[which], self.weights[which])


def official_assignment(candidates: Candidates, row_documents: Ints, column_documents: Ints) -> Flags:
    """An optimum that breaks ties as the official scorer does. Candidates are ordered by row.

    That scorer hands scipy one matrix for each document, and scipy's choice among equal optima depends
    on all of it, even on rows and columns without a candidate.
    """
    rows, columns, weights = candidates
    chosen = np.ones(len(rows), bool)
    contested = (np.bincount(rows)[rows] > 1) | (np.bincount(columns)[columns] > 1)
    documents = row_documents[rows]
    disputed = np.flatnonzero(np.bincount(documents[contested]))
    bounds = [
        np.searchsorted(axis, disputed, side).tolist()
        for axis in (documents, row_documents, column_documents)
        for side in ("left", "right")
    ]
    for start, end, top, bottom, left, right in zip(*bounds, strict=True):
        local = Candidates(rows[start:end] - top, columns[start:end] - left, weights[start:end])
        shape = bottom - top, right - left
        chosen[start:end] = _whole(local, shape) if shape[0] * shape[1] <= MAX_CELLS else _by_component(local)
    return chosen


def _whole(candidates: Candidates, shape: tuple[int, int]) -> Flags:
    """What scipy chooses on the whole matrix. A large one is built only if its replay would take longer."""
    global _replayed_so_far
    steps, size = shape[0] * shape[1] // _CELLS_PER_STEP, min(shape) + len(candidates.rows)
    if (
        size <= _REPLAYED_PAIRS
        and _replayed_so_far < _REPLAYED_IN_ALL
        and "scipy.optimize" not in sys.modules
    ):
        _replayed_so_far += size
        steps = max(steps, _STEPS_PER_PAIR * size)
    if steps >= 2 * size:
        with suppress(TooEntangled):
            return _replayed(candidates, shape, steps)
    return _dense(candidates, shape)


def _replayed(candidates: Candidates, shape: tuple[int, int], steps: int) -> Flags:
    """What `_dense` gives, without scipy. Raises TooEntangled."""
    rows, columns, weights = candidates
    if shape[0] > shape[1]:
        rows, columns = columns, rows
    edges: Edges = [[] for _ in range(min(shape))]
    for row, column, cost in zip(rows.tolist(), columns.tolist(), (-weights).tolist(), strict=True):
        edges[row].append((column, cost))
    chosen: Flags = np.array(replay(edges, max(shape), steps))[rows] == columns
    return chosen


def best_assignment(candidates: Candidates) -> Flags:
    """Some optimum, for callers that need only its total weight."""
    chosen = np.zeros(len(candidates.rows), bool)
    undecided = np.arange(len(chosen))
    while len(undecided):
        rest = candidates.take(undecided)
        certain = _outweighs_its_rivals(rest)
        chosen[undecided[certain]] = True
        free = ~(_shares(rest.rows, certain) | _shares(rest.columns, certain))
        undecided = undecided[free]
        if free.mean() > 0.8:
            chosen[undecided] = _any_optimum(candidates.take(undecided))
            break
    return chosen


def _any_optimum(candidates: Candidates) -> Flags:
    if len(candidates.rows) > _FEW_PAIRS:
        return _by_component(candidates)
    (rows, i), (columns, j) = (np.unique(lines, return_inverse=True) for lines in candidates[:2])
    return _whole(Candidates(i, j, candidates.weights), (len(rows), len(columns)))


def _shares(lines: Ints, marked: Flags) -> Flags:
    return flags(lines[marked], int(lines.max()) + 1)[lines]


def _outweighs_its_rivals(candidates: Candidates) -> Flags:
    """A pair as heavy as the best other of its row and of its column together is part of an optimum."""
    leads_row, row_rival = _leaders(candidates.rows, candidates.weights)
    leads_column, column_rival = _leaders(candidates.columns, candidates.weights)
    return leads_row & leads_column & (candidates.weights >= row_rival + column_rival)


def _leaders(lines: Ints, weights: Floats) -> tuple[Flags, Floats]:
    """Marks one heaviest pair in each row or column, and gives the weight of the next."""
    best, second = np.zeros((2, int(lines.max()) + 1))
    np.maximum.at(best, lines, weights)
    heaviest = np.flatnonzero(weights == best[lines])
    leader = np.zeros(len(best), np.int64)
    leader[lines[heaviest]] = heaviest
    leads = leader[lines] == np.arange(len(lines))
    np.maximum.at(second, lines[~leads], weights[~leads])
    return leads, second[lines]


def _by_component(candidates: Candidates) -> Flags:
    """Solve each connected component alone, with its rows and columns in their given order."""
    labels = _components(candidates)
    order = np.argsort(labels, kind="stable")
    labels = labels[order]
    rows, columns, weights = candidates.take(order)
    # Numbered by component and then in order, so that each component's numbers are consecutive.
    rows = np.unique(labels << 31 | rows, return_inverse=True)[1]
    columns = np.unique(labels << 31 | columns, return_inverse=True)[1]
    chosen = np.zeros(len(order), bool)
    for start, end in pairwise([*np.flatnonzero(starts_run(labels)).tolist(), len(order)]):
        i, j = rows[start:end] - rows[start:end].min(), columns[start:end] - columns[start:end].min()
        shape = int(i.max()) + 1, int(j.max()) + 1
        solve = _dense if shape[0] * shape[1] <= _DENSE_CELLS else _sparse
        chosen[order[start:end]] = solve(Candidates(i, j, weights[start:end]), shape)
    return chosen


def _components(candidates: Candidates) -> Ints:
    """A label for each pair, equal within a connected component."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    rows, columns, weights = candidates
    # One graph holds both kinds of vertex, so the columns are numbered after the rows.
    columns = columns + rows.max() + 1
    graph = coo_array((weights, (rows, columns)), (columns.max() + 1,) * 2)
    labels: Ints = connected_components(graph, directed=False)[1].astype(np.int64)
    return labels[rows]


def _dense(candidates: Candidates, shape: tuple[int, int]) -> Flags:
    # Importing scipy.optimize takes longer than scoring a dataset, and not every answer needs it.
    from scipy.optimize import linear_sum_assignment

    rows, columns, weights = candidates
    if shape[0] > shape[1]:
        # scipy would transpose a copy.
        rows, columns, shape = columns, rows, shape[::-1]
    costs = _zeros(shape)
    costs[rows, columns] = -weights
    chosen: Flags = linear_sum_assignment(costs)[1][rows] == columns
    return chosen


def _zeros(shape: tuple[int, int]) -> Floats:
    cells = shape[0] * shape[1]
    if cells <= _DENSE_CELLS or not hasattr(mmap, "MAP_PRIVATE"):
        return np.zeros(shape)
    # Pages that are only read take no memory. numpy asks for huge pages, which one cell in each would fill.
    return np.frombuffer(mmap.mmap(-1, 8 * cells, mmap.MAP_PRIVATE)).reshape(shape)


def _sparse(candidates: Candidates, shape: tuple[int, int]) -> Flags:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    rows, columns, weights = candidates
    # The solver must match every row, so each gets a spare column that is worth nothing.
    spare = np.arange(shape[0])
    ceiling = weights.max() + 1
    costs = np.concatenate([ceiling - weights, np.full(shape[0], ceiling)])
    places = np.concatenate([[rows, columns], [spare, shape[1] + spare]], axis=1).astype(np.int32)
    graph = csr_array((costs, tuple(places)), (shape[0], sum(shape)))
    chosen: Flags = min_weight_full_bipartite_matching(graph)[1][rows] == columns
    return chosen
