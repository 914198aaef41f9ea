"""The leaderboard, and each table as a page and as a file."""

from django.contrib.messages import get_messages
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from leaderboard import access
from leaderboard.charts import heat_map
from leaderboard.charts.plotly import Drawing
from leaderboard.exports.citing import of_task
from leaderboard.results import caching
from leaderboard.tables import archives
from leaderboard.tables.analysed import Pending
from leaderboard.tables.board import Board
from leaderboard.tables.catalog import TABLES, Entry
from leaderboard.tables.html import to_html
from leaderboard.tables.omitting import groups_of, omissions, table_of
from leaderboard.views.results.common import (
    KEPT,
    choices,
    download,
    get_board,
    kept_choices,
    not_ready,
    page,
    render_page,
    when_ready,
)
from scoring.tables.render import FORMATS


@require_safe
def leaderboard(request: HttpRequest, task: str, phase: str) -> HttpResponse:
    entry = TABLES["leaderboard"]
    board = get_board(request, task, phase, entry.options)

    def build() -> HttpResponse:
        shown: dict[str, object] = {"html": _html(board, entry), "winners": archives.winners(board)}
        shown["cited"] = of_task(board.phase.task) if archives.is_archive(board) else []
        return render_page(request, board, "leaderboard", _context(request, board, entry) | shown)

    if get_messages(request):
        return caching.conditional(request, build())
    # The busiest page, so it is kept whole, by all that its frame shows of the reader and of the clock.
    user, team = request.user, access.team_of(request.user, board.phase.task)
    frame = (user.is_authenticated, user.is_staff, team and team.pk, access.timing(team, board.phase))
    return caching.cached(request, board.phase, board.sight, (frame, board.key("page")), build)


@require_safe
def index(request: HttpRequest, task: str, phase: str) -> HttpResponse:
    board = get_board(request, task, phase, KEPT)
    context = {"groups": groups_of(board), "formats": FORMATS, "choices": choices(board, KEPT)}
    return page(request, board, "tables", context | {"omissions": omissions(board)})


@require_safe
def table(request: HttpRequest, task: str, phase: str, name: str) -> HttpResponse:
    entry = _entry(name)
    board = get_board(request, task, phase, entry.options)
    try:
        shown = {"html": _html(board, entry), "drawing": _drawing(board, entry)}
        return page(request, board, "table", _context(request, board, entry) | shown)
    except Pending as pending:
        return not_ready(
            render_page(
                request, board, "table", _context(request, board, entry) | {"pending": pending}, status=202
            )
        )


@require_safe
@when_ready
def table_file(request: HttpRequest, task: str, phase: str, name: str, extension: str) -> HttpResponse:
    entry = _entry(name)
    if extension not in FORMATS:
        raise Http404
    board, kind = get_board(request, task, phase, entry.options), FORMATS[extension]

    def build() -> HttpResponse:
        return download(board, f"{name}.{extension}", kind.render(table_of(entry, board)), kind.content_type)

    return caching.cached(request, board.phase, board.sight, board.key(extension, name), build)


def _entry(name: str) -> Entry:
    if name not in TABLES:
        raise Http404
    return TABLES[name]


def _context(request: HttpRequest, board: Board, entry: Entry) -> dict[str, object]:
    lists = choices(board, entry.options, lambda other: entry.table(other).rows)
    # The links to other tables also carry the choices that have no bearing on this one.
    linked = Board.of(board.phase, board.sight, kept_choices(request, board))
    return {"entry": entry, "groups": groups_of(linked), "formats": FORMATS, "choices": lists}


def _html(board: Board, entry: Entry) -> str:
    key = board.key("html", entry.name)
    return caching.remember(board.phase, board.sight, key, lambda: to_html(table_of(entry, board)))


def _drawing(board: Board, entry: Entry) -> Drawing | None:
    if entry.name != heat_map.TABLE:
        return None
    return caching.remember(board.phase, board.sight, board.key("heat"), lambda: heat_map.heat_map(board))
