"""Figures 2 and 3 of the findings, precision against recall, and links by distance."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from statistics import fmean

from django.db.models.fields.json import KeyTransform

from leaderboard import access
from leaderboard.charts import notes
from leaderboard.charts.chart import Chart, Kind, Series
from leaderboard.results.ranking import Standing
from leaderboard.results.signatures import signature_of
from leaderboard.tables import distances, rows
from leaderboard.tables.board import METRIC_LABELS, Board
from scoring.tables import signing
from scoring.tables.distances import DISTANCE, TITLE, classes
from scoring.tables.distances import caption as distance_caption

# More lines than this cannot be told apart.
MAX_SERIES = 20
_CONLL_METRICS = ("muc", "bcub", "ceafe")

_Points = Callable[[Standing], Iterable[tuple[float | None, float | None]]]


def charts(board: Board, *, analyses: bool = False) -> list[Chart]:
    """Those that have anything to show. With those that need `analyses`, it may raise Pending."""
    last = [by_distance(board)] if analyses else []
    return [c for c in (by_dataset(board), over_time(board), precision_recall(board), *last) if c.series]


def by_dataset(board: Board) -> Chart:
    def score(standing: Standing, name: str) -> float | None:
        return None if name in standing.result.unscored else board.score(standing, name, board.metric)

    names, label = _datasets(board), f"{METRIC_LABELS[board.metric]} F1"
    which = "each dataset" + " that has zero anaphors" * (board.metric == "zero")
    if best := next((s for s in board.standings if any(score(s, name) for name in names)), None):
        names = sorted(names, key=lambda name: -(score(best, name) or 0))
    caption = f"{label} ({_scope(board)}) on {which}, in the order of the best system shown."
    chart = Chart("by-dataset", "Scores by dataset", caption, Kind.CATEGORIES, "", label, (), tuple(names))
    return _drawn(
        chart,
        board,
        board.standings,
        lambda s: enumerate(score(s, name) for name in names),
        remarks=notes.gaps(board, board.standings[:MAX_SERIES], names),
    )


def over_time(board: Board) -> Chart:
    points: defaultdict[int, list[tuple[float, float | None]]] = defaultdict(list)
    drawn = {standing.system.pk for standing in board.computed[:MAX_SERIES]}
    names, incomplete = set(_datasets(board)), 0
    for system, submitted_at, score, unscored in _runs(board):
        points[system].append((submitted_at.timestamp(), score))
        incomplete += system in drawn and not names.isdisjoint(unscored or ())
    label = f"{METRIC_LABELS[board.metric]} F1"
    caption = f"Macro-averaged {label} ({_scope(board)}) of every run, by the time of its upload."
    chart = Chart("over-time", "Scores over time", caption, Kind.TIME, "Uploaded (UTC)", label, ())
    return _drawn(
        chart, board, board.computed, lambda s: points[s.system.pk], remarks=notes.incomplete_runs(incomplete)
    )


def _runs(board: Board) -> Iterator[tuple[int, datetime, float | None, Iterable[str] | None]]:
    """Each visible run's system, time, average and unscored datasets, oldest first."""
    runs = access.visible_runs(board.phase, board.sight)
    if board.metric == "conll" and not board.group:
        # The usual chart reads one figure of each result, since a phase may have thousands.
        conll = KeyTransform("conll", KeyTransform(board.setting, "result__scores"))
        yield from runs.values_list("system_id", "submitted_at", conll, "result__unscored")
        return
    for run in runs.select_related("system", "result").iterator():
        if result := run.result:
            average = board.average(board.standing_of(run, result), board.metric)
            yield run.system_id, run.submitted_at, average, result.unscored


def precision_recall(board: Board) -> Chart:
    is_conll = board.metric == "conll"

    def mean(standing: Standing, measure: str) -> float | None:
        found = [
            board.average(standing, m, measure) for m in (_CONLL_METRICS if is_conll else [board.metric])
        ]
        return None if None in found else fmean(figure or 0 for figure in found)

    what = "The means of MUC, B³ and CEAF-e" if is_conll else METRIC_LABELS[board.metric]
    caption = (
        f"{what} ({_scope(board)}), macro-averaged over datasets. "
        "Above the diagonal, precision exceeds recall."
    )
    chart = Chart(
        "precision-recall", "Precision and recall", caption, Kind.SCATTER, "Recall", "Precision", ()
    )
    return _drawn(
        chart,
        board,
        board.standings,
        lambda s: [(mean(s, "recall"), mean(s, "precision"))],
        remarks=notes.incomplete_averages(board, board.standings[:MAX_SERIES], _datasets(board)),
        derived="The means" if is_conll else "",
    )


def by_distance(board: Board) -> Chart:
    systems = distances.systems(board)
    links = {system.standing.result.pk: distances.pooled(system) for system in systems}
    standings = [system.standing for system in systems]
    track = f"track {board.track.name}" if board.track else "all tracks"
    caption = distance_caption(f"{distances.scope(systems)}; {track}")
    chart = Chart(
        "by-distance", TITLE, caption, Kind.CATEGORIES, DISTANCE, "Linked [%]", (), classes(links.values())
    )
    remarks = notes.left_out(board, standings[:MAX_SERIES])
    if failed := [board.label(system.standing) for system in systems if system.datasets is None]:
        remarks.append(f"Not drawn, as the analysis failed: {', '.join(failed)}.")
    # No choice of setting or metric bears on it, so its file's name gives none.
    drawn = _drawn(
        chart, board, standings, lambda s: enumerate(links[s.result.pk].shares), remarks=remarks, scores=False
    )
    return replace(drawn, file_name=drawn.file_name.replace(f"-{board.setting}-{board.metric}-", "-"))


def _datasets(board: Board) -> list[str]:
    """Those on which the metric measures anything."""
    if board.metric != "zero":
        return board.dataset_names
    return [
        name
        for name in board.dataset_names
        if any(board.score(standing, name, "zero") is not None for standing in board.standings)
    ]


def _scope(board: Board) -> str:
    return f"{board.setting_label}; {f'track {board.track.name}' if board.track else 'all tracks'}"


def _drawn(
    chart: Chart,
    board: Board,
    standings: Sequence[Standing],
    points: _Points,
    *,
    remarks: Iterable[str],
    derived: str = "",
    scores: bool = True,
) -> Chart:
    """The chart with a series for each system that has a point, and a caption that explains them.

    `derived` names what the chart works out from published figures, if anything.
    A chart of `scores` is signed.
    """
    found = [(s, tuple((x, y) for x, y in points(s) if x is not None and y is not None)) for s in standings]
    having = [(standing, known) for standing, known in found if known]
    shown = having[:MAX_SERIES]
    caption = [chart.caption]
    if dashed := dict.fromkeys(s.system.track.name for s, _ in shown if s.system.track.dashed):
        caption.append(f"{'Open markers' if chart.kind is Kind.SCATTER else 'Dashed'}: {', '.join(dashed)}.")
    if len(having) > len(shown):
        caption.append(f"Only the best {MAX_SERIES} of {len(having)} systems are drawn.")
    caption += [*board.group_note, *remarks]
    if stale := [board.label(standing) for standing, _ in shown if board.is_stale(standing)]:
        caption.append(f"Stale, not yet rescored: {', '.join(stale)}.")
    if earlier := [board.label(standing) for standing, _ in shown if board.is_frozen_earlier(standing)]:
        caption.append(f"Published with an earlier scorer: {', '.join(earlier)}.")
    caption += rows.sources([standing for standing, _ in shown], derived=derived)
    if scores:
        caption += signing.note(signature_of(standing.result, board.setting) for standing, _ in shown)
    phase, track = board.phase, board.track.slug if board.track else "all-tracks"
    group = [board.group.slug] if board.group else []
    return replace(
        chart,
        caption=" ".join(caption),
        series=tuple(Series(board.label(s), s.system.pk, s.system.track.dashed, known) for s, known in shown),
        source=f"{phase.task.title}, {phase.name}",
        file_name="-".join(
            [phase.task.slug, phase.slug, track, *group, board.setting, board.metric, chart.name]
        ),
    )
