"""What an archive's tabs and lists offer: only what leads to a figure."""

from collections.abc import Callable, Mapping

from leaderboard.charts import figures
from leaderboard.results import caching
from leaderboard.tables import archives
from leaderboard.tables.board import Board

# Whether a page has anything to show.
Probe = Callable[[Board], object]


def options(board: Board, name: str, labels: Mapping[str, str], has: Probe) -> dict[str, str]:
    """Those of a list's options with which the page has something, given the reader's other choices."""
    # From a page that has nothing, the lists must still lead away.
    others = board.options if has(board) else {}
    boards = {value: Board.of(board.phase, board.sight, others | {name: value}) for value in labels}
    return {value: label for value, label in labels.items() if has(boards[value])}


def tabs(board: Board, kept: Mapping[str, str]) -> dict[str, bool]:
    """Whether each tab that may be empty has anything, with the choices that follow the reader there."""
    there = Board.of(board.phase, board.sight, kept)
    return {"charts": has_charts(there), "compare": has_pair(there)}


def has_charts(board: Board) -> bool:
    return caching.remember(
        board.phase, board.sight, board.key("has charts"), lambda: bool(figures.charts(board))
    )


def has_pair(board: Board) -> bool:
    return len(archives.comparable(board)) > 1
