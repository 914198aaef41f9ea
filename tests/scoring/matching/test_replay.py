import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from scoring.matching import assignment
from scoring.matching.assignment import Candidates, official_assignment
from scoring.matching.replay import TooEntangled, replay


def tied_matrices(number):
    """Thirds, sevenths and tenths, so that rounding decides between some paths."""
    rng = np.random.default_rng(0)
    for _ in range(number):
        shape = rng.integers(1, 40, 2)
        weights = rng.integers(1, 4, shape) / rng.choice([3, 7, 10], (shape[0], 1))
        yield weights * (rng.random(shape) < rng.uniform(0.01, 0.3))


def edges_of(matrix):
    return [[(column, -weight) for column, weight in enumerate(row) if weight] for row in matrix.tolist()]


def test_every_row_gets_the_column_that_scipy_gives_it():
    for matrix in tied_matrices(1000):
        wide = matrix if matrix.shape[0] <= matrix.shape[1] else matrix.T
        assert replay(edges_of(wide), wide.shape[1], 10**9) == linear_sum_assignment(-wide)[1].tolist()


def test_it_gives_up_after_its_steps():
    with pytest.raises(TooEntangled):
        replay(edges_of(np.ones((20, 20))), 20, 100)


@pytest.mark.parametrize("cells_per_step", [0.001, 2])
def test_the_official_assignment_is_scipys_whether_the_replay_ends_or_gives_up(monkeypatch, cells_per_step):
    monkeypatch.setattr(assignment, "_CELLS_PER_STEP", cells_per_step)
    for matrix in tied_matrices(200):
        candidates = Candidates(*matrix.nonzero(), matrix[matrix > 0])
        taken = candidates.take(
            official_assignment(candidates, *(np.zeros(n, np.int64) for n in matrix.shape))
        )
        expected = {pair for pair in zip(*linear_sum_assignment(-matrix), strict=True) if matrix[pair]}
        assert set(zip(taken.rows, taken.columns, strict=True)) == expected
