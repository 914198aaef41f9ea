import subprocess
import sys

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from scoring.matching import assignment
from scoring.matching.assignment import Candidates, best_assignment, official_assignment


def tied_matrices():
    rng = np.random.default_rng(0)
    for _ in range(150):
        shape = rng.integers(1, 14, 2)
        matrix = rng.integers(1, 4, shape) / 3 * (rng.random(shape) < rng.uniform(0.05, 0.6))
        yield matrix, Candidates(*matrix.nonzero(), matrix[matrix > 0])


def as_one_document(matrix, candidates):
    return official_assignment(candidates, *(np.zeros(size, np.int64) for size in matrix.shape))


def assert_optimal(matrix, taken):
    assert len(set(taken.rows)) == len(set(taken.columns)) == len(taken.rows)
    assert taken.weights.sum() == pytest.approx(matrix[linear_sum_assignment(-matrix)].sum())


@pytest.mark.parametrize("dense_cells", [0, 1000])
def test_ties_fall_as_scipy_breaks_them_on_the_whole_matrix(monkeypatch, dense_cells):
    monkeypatch.setattr(assignment, "_DENSE_CELLS", dense_cells)
    for matrix, candidates in tied_matrices():
        taken = candidates.take(as_one_document(matrix, candidates))
        expected = {pair for pair in zip(*linear_sum_assignment(-matrix), strict=True) if matrix[pair]}
        assert set(zip(taken.rows, taken.columns, strict=True)) == expected


def test_past_the_size_limit_components_still_give_an_optimum(monkeypatch):
    monkeypatch.setattr(assignment, "MAX_CELLS", 0)
    for matrix, candidates in tied_matrices():
        assert_optimal(matrix, candidates.take(as_one_document(matrix, candidates)))


@pytest.mark.parametrize("dense_cells", [0, 1000])
def test_the_quick_assignment_reaches_the_largest_total(monkeypatch, dense_cells):
    monkeypatch.setattr(assignment, "_DENSE_CELLS", dense_cells)
    monkeypatch.setattr(assignment, "_FEW_PAIRS", 10)
    for matrix, candidates in tied_matrices():
        assert_optimal(matrix, candidates.take(best_assignment(candidates)))


def test_scipy_is_not_imported_where_no_pair_has_a_rival():
    program = """
import sys, numpy as np
from scoring.matching.assignment import Candidates, best_assignment, official_assignment
pairs, document = Candidates(np.arange(3), np.arange(3), np.ones(3)), np.zeros(3, int)
print(best_assignment(pairs).sum(), official_assignment(pairs, document, document).sum(), end=" ")
print("scipy" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "3 3 False\n"
