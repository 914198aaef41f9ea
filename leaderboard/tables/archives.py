"""An archive is a phase that holds published figures only, and will get no others. It shows what it has."""

from collections.abc import Sequence
from dataclasses import replace

from leaderboard import access
from leaderboard.results import caching, ranking
from leaderboard.results.ranking import Standing
from leaderboard.tables import rows
from leaderboard.tables.board import Board
from scoring.settings import Setting
from scoring.tables.table import Column, Style, Table, display

NOT_PUBLISHED = "This phase has only published figures, and these are not among them."


def is_archive(board: Board) -> bool:
    phase = board.phase

    def look() -> bool:
        runs = access.visible_runs(phase, board.sight)
        closed = phase.task.archived or phase.is_published or not phase.datasets.exclude(gold="").exists()
        return closed and runs.exists() and not runs.filter(result__citation="").exists()

    return board.sight.all_scores and caching.remember(phase, board.sight, "archive", look)


def with_figures(board: Board) -> list[Standing]:
    """The standings, in an archive without those that have no CoNLL F1 in the chosen setting and group."""
    if not is_archive(board):
        return board.standings
    return [s for s in board.standings if s.score is not None or _has_dataset(board, s)]


def with_averages(board: Board, others: Sequence[Setting]) -> list[Standing]:
    """The same for a table of averages, which sets other settings beside the chosen one."""
    if not is_archive(board):
        return board.standings
    if all(standing.score is None for standing in board.standings):
        return []
    names = [board.setting, *(setting.name for setting in others)]
    return [s for s in board.standings if any(ranking.conll(s.result, name) is not None for name in names)]


def comparable(board: Board) -> list[Standing]:
    """Those to offer for a comparison, which goes dataset by dataset."""
    return [s for s in board.standings if _has_dataset(board, s)] if is_archive(board) else board.standings


def _has_dataset(board: Board, standing: Standing) -> bool:
    return any(board.score(standing, name) is not None for name in board.dataset_names)


def trimmed(board: Board, table: Table) -> Table:
    """In an archive, readers see no column without a figure. CSV and JSON keep it for scripts."""
    if not is_archive(board):
        return table
    if not table.rows:
        return replace(table, why_empty=NOT_PUBLISHED)

    def fitted(place: int, column: Column) -> Column:
        empty = not column.is_text and all(row.cells[place].value is None for row in table.rows)
        return replace(column, style=Style.DATA) if empty else column

    made = replace(table, columns=tuple(fitted(*each) for each in enumerate(table.columns)))
    if any(row.cells[place].value is None for row in made.rows for place in made.figures):
        return made
    return replace(made, notes=tuple(note for note in made.notes if not note.startswith(rows.DASH)))


def winners(board: Board) -> list[str]:
    """Sentences on who won an archive, whatever the reader has chosen to see."""
    if not is_archive(board):
        return []
    whole = Board(board.phase, board.sight, board.phase.task.primary)
    ranked = [standing for standing in whole.standings if standing.rank]
    tracks = dict.fromkeys(standing.system.track for standing in ranked)
    said = [f"{_best(whole, ranked, 'won')} CoNLL F1 ({whole.setting_label})."] if ranked else []
    for track in list(tracks)[1:]:
        said.append(
            _best(whole, [s for s in ranked if s.system.track == track], f"led the {track.name} track") + "."
        )
    return said


def _best(board: Board, standings: list[Standing], did: str) -> str:
    first = standings[0]
    names = " and ".join(board.label(s) for s in standings if s.rank == first.rank)
    cell = rows.average_cell(board, first)
    return f"{names} {did} with {display(cell, Column('average', ''))}"
