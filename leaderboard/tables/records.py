"""What one reader may see of a system in a phase: its counted run, its other runs and its errors."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from leaderboard.errors import Conflict
from leaderboard.models import System
from leaderboard.published import stored
from leaderboard.results import caching, ranking
from leaderboard.results.ranking import Standing
from leaderboard.results.signatures import signature_of
from leaderboard.tables import errors, rows
from leaderboard.tables.analysed import Pending
from leaderboard.tables.board import MEASURE_LABELS, METRIC_LABELS, Board
from scoring.settings import Setting
from scoring.tables.table import Cell, Column, Mark, display

# Besides the one that counts.
LATEST_RUNS = 30


class ChartBar(NamedTuple):
    label: str
    text: str
    # In per cent of the full width.
    length: float


class Place(NamedTuple):
    rank: int
    among: int


class PastRun(NamedTuple):
    pk: int
    submitted_at: datetime
    score: float | None
    counts: bool


@dataclass(frozen=True, slots=True)
class Record:
    run: int
    score: str
    place: Place | None
    place_in_track: Place | None
    marks: tuple[Mark, ...]
    notes: list[str]
    signature: str | None
    settings: list[tuple[Setting, str]]
    # Each metric's label, with its recall, precision and F1.
    metrics: list[tuple[str, list[str]]]
    datasets: list[ChartBar]
    # Newest first. Published figures have none: they are dated by their import.
    history: list[PastRun]
    runs_left_out: int


class Losses(NamedTuple):
    bars: list[ChartBar]
    why_none: str = ""


def record(board: Board, system: System) -> Record | None:
    """None unless a run of the system is within the board's sight."""

    def build() -> Record | None:
        standing = _standing(board, system)
        return _record(board, standing) if standing else None

    return caching.remember(board.phase, board.sight, ("record", system.pk), build)


def losses(board: Board, system: System, *, signed_in: bool) -> Losses:
    """What each kind of error costs the counted run, dearest first."""

    def build() -> Losses:
        if not (standing := _standing(board, system)):
            return Losses([], board.why_empty)
        found = errors.of_run(board, standing, signed_in=signed_in).total.errors
        gains = sorted(((loss.gain, kind.label) for kind, loss in found.items()), reverse=True)
        most = gains[0][0]
        return Losses(
            [ChartBar(kind, f"{gain:z.2f}", 100 * gain / most if gain > 0 else 0) for gain, kind in gains]
        )

    try:
        return caching.remember(board.phase, board.sight, ("losses", system.pk), build)
    except Pending as pending:
        return Losses([], f"{pending} Come back in a minute.")
    except Conflict as conflict:
        return Losses([], conflict.message)


def _standing(board: Board, system: System) -> Standing | None:
    return next((standing for standing in board.standings if standing.system == system), None)


def _record(board: Board, standing: Standing) -> Record:
    result = standing.result
    runs = [] if result.citation else _history(board, standing)
    history = [run for number, run in enumerate(runs) if number < LATEST_RUNS or run.counts]
    settings = [
        (setting, _text(Cell(score, digits=stored.digits(result, "", setting.name))))
        for setting in board.settings
        if (score := ranking.conll(result, setting.name)) is not None
    ]
    metrics = {
        METRIC_LABELS[metric]: [rows.average_cell(board, standing, metric, m) for m in MEASURE_LABELS]
        for metric in METRIC_LABELS
        if metric != "conll"
    }
    cells = {name: rows.dataset_cell(board, standing, name) for name in board.dataset_names}
    return Record(
        run=standing.run.pk,
        score=_text(rows.average_cell(board, standing)),
        place=_place(standing, board.standings),
        place_in_track=_place(
            standing, [s for s in board.standings if s.system.track_id == standing.system.track_id]
        ),
        marks=tuple(mark for mark in rows.marks(board, standing) if mark is not Mark.PUBLISHED),
        notes=[
            *rows.sources([standing]),
            *[f"It was scored on {result.other_data}."] * bool(result.other_data),
        ],
        signature=signature_of(result, board.setting),
        settings=settings,
        metrics=[
            (label, list(map(_text, three)))
            for label, three in metrics.items()
            if any(cell.value is not None for cell in three)
        ],
        datasets=[
            ChartBar(n, _text(cell), float(cell.value)) for n, cell in cells.items() if cell.value is not None
        ],
        history=history,
        runs_left_out=len(runs) - len(history),
    )


def _place(standing: Standing, field: list[Standing]) -> Place | None:
    ranked = [other for other in field if other.rank]
    ranks = zip(ranked, ranking.ranks([other.score for other in ranked]), strict=True)
    return next((Place(rank, len(ranked)) for other, rank in ranks if other is standing and rank), None)


def _history(board: Board, standing: Standing) -> list[PastRun]:
    return [
        PastRun(run.run_id, run.submitted_at, run.score, counts=run.run_id == standing.run.pk)
        for run in reversed(ranking.candidates(board.phase, board.sight))
        if run.system_id == standing.system.pk
    ]


def _text(cell: Cell) -> str:
    return display(cell, Column("score", "Score"))
