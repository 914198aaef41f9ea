"""Charts, the comparison of two runs, and the document viewer."""

from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from leaderboard.charts import figures
from leaderboard.charts.plotly import drawing
from leaderboard.errors import NotAllowed
from leaderboard.organizing import disclosures
from leaderboard.results import caching
from leaderboard.tables import picking
from leaderboard.tables.board import Board
from leaderboard.tables.catalog import TABLES
from leaderboard.tables.comparison import Comparison
from leaderboard.tables.html import to_html
from leaderboard.viewer import document
from leaderboard.views.results.common import KEPT, Choice, choices, download, get_board, page
from scoring.tables.render import FORMATS

SENTENCES_A_PAGE = 100
_COMPARED = {"differences": Comparison.differences, "documents": Comparison.documents}


@require_safe
def charts(request: HttpRequest, task: str, phase: str) -> HttpResponse:
    options = ("track", "setting", "metric")
    board = get_board(request, task, phase, options)
    drawings = caching.remember(
        board.phase, board.sight, board.key("charts"), lambda: [*map(drawing, figures.charts(board))]
    )
    return page(request, board, "charts", {"drawings": drawings, "choices": choices(board, options)})


@require_safe
def compare(request: HttpRequest, task: str, phase: str) -> HttpResponse:
    board = get_board(request, task, phase, KEPT)
    if not (comparison := _comparison(request, board)):
        return page(request, board, "compare", {"choices": choices(board, KEPT)})
    runs = picking.run_options(board, board.standings, comparison.a, comparison.b)
    chosen = {"a": str(comparison.a.run.pk), "b": str(comparison.b.run.pk)}
    context = {
        "comparison": comparison,
        "choices": [*(Choice(name, runs, run) for name, run in chosen.items()), *choices(board, KEPT)],
        "tables": [(table, to_html(table)) for table in (build(comparison) for build in _COMPARED.values())],
        "ranks": to_html(TABLES["leave-one-out"].table(board)),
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


@require_safe
def documents(request: HttpRequest, task: str, phase: str) -> HttpResponse:
    board, asked = get_board(request, task, phase, KEPT), request.GET
    if not board.sight.gold:
        raise NotAllowed("The viewer shows gold, and this phase's gold is not public.")
    shown = [standing for standing in board.computed if document.can_show(board, standing)]
    standing = picking.get_run(board, asked["run"]) if asked.get("run") else next(iter(shown), None)
    if not standing:
        return page(request, board, "documents", {"choices": choices(board, KEPT)})
    dataset = document.pick_dataset(board, standing, asked.get("dataset", ""))
    absences = document.absences(board, standing.result)
    runs = picking.run_options(board, shown, standing)
    lists = [
        Choice("run", runs, str(standing.run.pk)),
        Choice(
            "dataset", {name: f"{name} ({why})" if why else name for name, why in absences.items()}, dataset
        ),
        *choices(board, KEPT),
    ]
    if why := absences[dataset]:
        absence = document.ABSENCES[why].format(dataset)
        return page(request, board, "documents", {"choices": lists, "absence": absence})
    number = asked.get("document", "")[:9] or "1"
    reading = document.read(board, standing, dataset, int(number) if number.isdecimal() else 1)
    disclosures.viewed(request.user, board.phase, dataset)
    sentences = Paginator(reading.sentences, SENTENCES_A_PAGE).get_page(asked.get("page"))
    names = {str(n): name for n, name in enumerate(reading.documents, 1)}
    lists.insert(2, Choice("document", names, str(reading.number)))
    context = {
        "reading": reading,
        "system": runs[str(standing.run.pk)],
        "stale": board.is_stale(standing),
        "no_such_document": number not in names,
        "choices": lists,
        "sentences": sentences,
        "lines": [(n, document.marked_up(gold), document.marked_up(answer)) for n, gold, answer in sentences],
        "place": urlencode({choice.name: choice.chosen for choice in lists}),
    }
    return page(request, board, "documents", context)
