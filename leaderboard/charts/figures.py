"""Figures 2 and 3 of the findings, and precision against recall."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from statistics import fmean

from leaderboard import ranking
from leaderboard.charts.chart import Chart, Kind, Series
from leaderboard.ranking import Standing
from leaderboard.tables import rows
from leaderboard.tables.board import METRIC_LABELS, SETTING_LABELS, Board

# More lines than this cannot be told apart.
MAX_SERIES = 20
_CONLL_METRICS = ("muc", "bcub", "ceafe")

_Points = Callable[[Standing], Iterable[tuple[float | None, float | None]]]


def charts(board: Board) -> list[Chart]:
    """Those that have anything to show."""
    return [chart for chart in (by_dataset(board), over_time(board), precision_recall(board)) if chart.series]


def by_dataset(board: Board) -> Chart:
    def score(standing: Standing, name: str) -> float | None:
        return board.score(standing, name, board.metric)

    names = board.dataset_names
    if best := next((s for s in board.standings if any(score(s, name) for name in names)), None):
        names = sorted(names, key=lambda name: -(score(best, name) or 0))
    label = f"{METRIC_LABELS[board.metric]} F1"
    caption = f"{label} ({board.setting_label}) on each dataset, in the order of the best system shown."
    chart = Chart("by-dataset", "Scores by dataset", caption, Kind.CATEGORIES, "", label, (), tuple(names))
    return _drawn(chart, board, board.standings, lambda s: enumerate(score(s, name) for name in names))


def over_time(board: Board) -> Chart:
    runs: defaultdict[int, list[tuple[float, float | None]]] = defaultdict(list)
    for run in ranking.candidates(board.phase, board.sight):
        runs[run.system_id].append((run.submitted_at.timestamp(), run.score))
    setting = SETTING_LABELS[board.phase.task.primary]
    caption = f"Macro-averaged CoNLL F1 ({setting}) of every run, by the time of its upload."
    chart = Chart("over-time", "Scores over time", caption, Kind.TIME, "Uploaded (UTC)", "CoNLL F1", ())
    return _drawn(chart, board, board.computed, lambda standing: runs[standing.system.pk])


def precision_recall(board: Board) -> Chart:
    is_conll = board.metric == "conll"

    def mean(standing: Standing, measure: str) -> float | None:
        found = [
            board.average(standing, m, measure) for m in (_CONLL_METRICS if is_conll else [board.metric])
        ]
        return None if None in found else fmean(figure or 0 for figure in found)

    what = "The means of MUC, B³ and CEAF-e" if is_conll else METRIC_LABELS[board.metric]
    caption = (
        f"{what} ({board.setting_label}), macro-averaged over datasets. "
        "Above the diagonal, precision exceeds recall."
    )
    chart = Chart(
        "precision-recall", "Precision and recall", caption, Kind.SCATTER, "Recall", "Precision", ()
    )
    return _drawn(chart, board, board.standings, lambda s: [(mean(s, "recall"), mean(s, "precision"))])


def _drawn(chart: Chart, board: Board, standings: Sequence[Standing], points: _Points) -> Chart:
    """The chart with a series for each system that has a point, and a caption that explains them."""
    found = [(s, tuple((x, y) for x, y in points(s) if x is not None and y is not None)) for s in standings]
    having = [(standing, known) for standing, known in found if known]
    shown = having[:MAX_SERIES]
    notes = []
    if dashed := dict.fromkeys(s.system.track.name for s, _ in shown if s.system.track.dashed):
        notes.append(f"{'Open markers' if chart.kind is Kind.SCATTER else 'Dashed'}: {', '.join(dashed)}.")
    if len(having) > len(shown):
        notes.append(f"Only the best {MAX_SERIES} of {len(having)} systems are drawn.")
    if stale := [board.label(standing) for standing, _ in shown if board.is_stale(standing)]:
        notes.append(f"Stale, not yet rescored: {', '.join(stale)}.")
    return replace(
        chart,
        caption=" ".join([chart.caption, *notes, *rows.sources(standing for standing, _ in shown)]),
        series=tuple(Series(board.label(s), s.system.pk, s.system.track.dashed, known) for s, known in shown),
    )
