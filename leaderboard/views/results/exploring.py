"""Charts, and the comparison of two runs."""

from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from leaderboard.charts import figures
from leaderboard.charts.plotly import drawing
from leaderboard.results import caching
from leaderboard.tables import archives, picking
from leaderboard.tables.analysed import Pending
from leaderboard.tables.board import Board
from leaderboard.tables.catalog import TABLES
from leaderboard.tables.comparison import Comparison
from leaderboard.tables.html import to_html
from leaderboard.views.results import offering
from leaderboard.views.results.common import KEPT, Choice, choices, download, get_board, page
from scoring.tables.render import FORMATS

_COMPARED = {"differences": Comparison.differences, "documents": Comparison.documents}


@require_safe
def charts(request: HttpRequest, task: str, phase: str) -> HttpResponse:
    options = (*KEPT, "metric")
    board = get_board(request, task, phase, options)

    def draw() -> dict[str, object]:
        try:
            return {"drawings": [*map(drawing, figures.charts(board, analyses=True))]}
        except Pending as pending:
            drawings = [*map(drawing, figures.charts(board))]
            return {"drawings": drawings, "waiting": str(pending)}

    drawn = caching.remember(board.phase, board.sight, board.key("charts"), draw)
    return page(request, board, "charts", drawn | {"choices": choices(board, options, offering.has_charts)})


@require_safe
def compare(request: HttpRequest, task: str, phase: str) -> HttpResponse:
    board = get_board(request, task, phase, KEPT)
    lists = choices(board, KEPT, offering.has_pair)
    if not (comparison := _comparison(request, board)):
        return page(request, board, "compare", {"choices": lists})
    runs = picking.run_options(board, archives.comparable(board), comparison.a, comparison.b)
    chosen = {"a": str(comparison.a.run.pk), "b": str(comparison.b.run.pk)}
    tables = [build(comparison) for build in _COMPARED.values()]
    ranks, archive = TABLES["leave-one-out"].table(board), archives.is_archive(board)
    context = {
        "comparison": comparison,
        "choices": [*(Choice(name, runs, run) for name, run in chosen.items()), *lists],
        "tables": [(table, to_html(table)) for table in tables if table.rows or not archive],
        "ranks": to_html(ranks) if ranks.rows or not archive else "",
        "formats": FORMATS,
        "pair": urlencode(chosen | board.options),
    }
    return page(request, board, "compare", context)


@require_safe
def compare_file(request: HttpRequest, task: str, phase: str, name: str, extension: str) -> HttpResponse:
    board = get_board(request, task, phase, KEPT)
    if name not in _COMPARED or extension not in FORMATS or not (comparison := _comparison(request, board)):
        raise Http404
    kind = FORMATS[extension]
    content = kind.render(_COMPARED[name](comparison))
    return caching.conditional(request, download(board, f"{name}.{extension}", content, kind.content_type))


def _comparison(request: HttpRequest, board: Board) -> Comparison | None:
    pair = picking.pair(board, request.GET.get("a", ""), request.GET.get("b", ""))
    return Comparison(board, *pair) if pair else None
