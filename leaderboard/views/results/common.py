"""What the pages below a phase do alike."""

from collections.abc import Callable, Collection, Mapping
from functools import wraps
from typing import Concatenate, NamedTuple, ParamSpec
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.http import content_disposition_header

from leaderboard import access
from leaderboard.results import caching
from leaderboard.tables import archives
from leaderboard.tables.analysed import Pending
from leaderboard.tables.board import MEASURE_LABELS, METRIC_LABELS, SETTING_LABELS, Board
from leaderboard.views.results import offering

P = ParamSpec("P")
RETRY_SECONDS = 5
# The choices that follow a reader from page to page, also through pages on which they have no bearing.
KEPT = ("track", "setting", "group")
# A list whose options are those of another list's choice starts afresh when that changes.
_PARENTS = {"a": "track", "b": "track", "run": "track", "document": "dataset"}


class Choice(NamedTuple):
    """One drop-down list above a table."""

    name: str
    options: Mapping[str, str]
    chosen: str

    @property
    def parent(self) -> str:
        return _PARENTS.get(self.name, "")


def get_board(request: HttpRequest, task: str, phase: str, options: Collection[str] = ()) -> Board:
    """The phase as this reader may see it. Only the named options of the query string are heeded."""
    found = access.get_phase(request.user, task, phase)
    chosen = {name: request.GET.get(name, "") for name in options}
    return Board.of(found, access.sight(request.user, found), chosen)


def choices(
    board: Board, options: Collection[str], has: offering.Probe = archives.with_figures
) -> list[Choice]:
    """An archive's lists offer only the options with which the page `has` anything."""
    primary = board.phase.task.primary
    settings = {
        s.name: SETTING_LABELS[s.name].capitalize() + " (primary)" * (s.name == primary)
        for s in board.settings
    }
    metrics = {n: label for n, label in METRIC_LABELS.items() if n != "zero" or not board.why_spans_only}
    measures = {name: label.capitalize() for name, label in MEASURE_LABELS.items()}
    tracks = {"": "All tracks"} | {track.slug: track.name for track in board.phase.task.tracks.all()}
    groups = {"": "All datasets"} | {slug: group.name for slug, group in board.groups.items()}
    every = [
        Choice("track", tracks, board.track.slug if board.track else ""),
        Choice("setting", settings, board.setting),
        *([Choice("group", groups, board.options.get("group", ""))] if board.groups else []),
        Choice("metric", metrics, board.metric),
        *([Choice("measure", measures, board.measure)] if board.metric != "conll" else []),
    ]
    lists = [choice for choice in every if choice.name in options]
    if not archives.is_archive(board):
        return lists
    lists = [c._replace(options=offering.options(board, c.name, c.options, has)) for c in lists]
    return [choice for choice in lists if len(choice.options) > 1 or choice.name in board.options]


def page(request: HttpRequest, board: Board, tab: str, context: Mapping[str, object]) -> HttpResponse:
    return caching.conditional(request, render_page(request, board, tab, context))


def render_page(
    request: HttpRequest, board: Board, tab: str, context: Mapping[str, object], *, status: int = 200
) -> HttpResponse:
    """The frame depends on the reader, so it is rendered around whatever was remembered."""
    kept, archive = kept_choices(request, board), archives.is_archive(board)
    frame = {
        "task": board.phase.task,
        "phase": board.phase,
        "sight": board.sight,
        "board": board,
        "tab": tab,
        "archive": archive,
        "tabs": offering.tabs(board, kept) if archive else None,
        "root": board.phase.get_absolute_url(),
        "query": _query(board.options),
        "kept": _query(kept),
        "unheeded": {name: value for name, value in kept.items() if name not in board.options},
        "team": access.team_of(request.user, board.phase.task),
    }
    return render(request, f"results/{tab}.html", {**frame, **context}, status=status)


def kept_choices(request: HttpRequest, board: Board) -> dict[str, str]:
    """The address's track, setting and group, where they are not the defaults. Raises Invalid."""
    asked = {name: request.GET.get(name, "") for name in KEPT if name not in board.options}
    chosen = board.options | Board.of(board.phase, board.sight, asked).options
    return {name: chosen[name] for name in KEPT if name in chosen}


def _query(options: Mapping[str, str]) -> str:
    return f"?{urlencode(options)}" if options else ""


def file_name(board: Board, name: str) -> str:
    return "-".join([board.phase.task.slug, board.phase.slug, *board.options.values(), name])


def download(board: Board, name: str, content: str | bytes, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(content_type != "application/json", file_name(board, name))
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def not_ready(response: HttpResponse) -> HttpResponse:
    """Programs are told when to ask again, and browsers do so by themselves."""
    response["Retry-After"] = response["Refresh"] = RETRY_SECONDS
    response["Cache-Control"] = "no-store"
    return response


def when_ready(
    view: Callable[Concatenate[HttpRequest, P], HttpResponseBase],
) -> Callable[Concatenate[HttpRequest, P], HttpResponseBase]:
    """For a file that needs a worker: 202 until that has done its part."""

    @wraps(view)
    def waiting(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponseBase:
        try:
            return view(request, *args, **kwargs)
        except Pending as pending:
            if "text/html" in request.headers.get("Accept", ""):
                return not_ready(render(request, "results/waiting.html", {"pending": pending}, status=202))
            return not_ready(HttpResponse(f"{pending} Ask again shortly.\n", "text/plain", status=202))

    return waiting
