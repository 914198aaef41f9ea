"""Where one run's points go: the page, and its tables as files."""

from typing import NamedTuple
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from leaderboard import access
from leaderboard.charts.errors import gains
from leaderboard.charts.plotly import drawing
from leaderboard.errors import Conflict
from leaderboard.organizing import disclosures
from leaderboard.results import caching
from leaderboard.results.ranking import Standing
from leaderboard.tables import errors, picking
from leaderboard.tables.analysed import Pending
from leaderboard.tables.board import Board
from leaderboard.tables.html import to_html
from leaderboard.views.results.common import (
    KEPT,
    Choice,
    choices,
    download,
    get_board,
    not_ready,
    page,
    render_page,
    when_ready,
)
from scoring.analysis.errors.examples import Example, Excerpt
from scoring.tables.render import FORMATS


class Shown(NamedTuple):
    example: Example
    # Each with its sentence's address in the viewer.
    excerpts: list[tuple[Excerpt, str]]


@require_safe
def run_page(request: HttpRequest, task: str, phase: str) -> HttpResponse:
    board = get_board(request, task, phase, KEPT)
    if not (standing := _standing(request, board)):
        return page(request, board, "errors", {"choices": choices(board, KEPT)})
    names = {name: name for name in sorted(standing.result.conll_by_dataset)}
    place = {"run": str(standing.run.pk), "dataset": request.GET.get("dataset", "")}
    lists = [
        Choice("run", picking.run_options(board, board.computed, standing), place["run"]),
        Choice("dataset", {"": "All datasets"} | names, place["dataset"]),
        *choices(board, KEPT),
    ]
    if why := standing.result.unscored.get(place["dataset"]):
        said = f"This run has no answer to {place['dataset']}: it was {why}, and counts 0."
        return page(request, board, "errors", {"choices": lists, "absence": said})
    try:
        found = _errors(request, board, standing)
    except Pending as pending:
        return not_ready(
            render_page(request, board, "errors", {"choices": lists, "pending": pending}, status=202)
        )
    except Conflict as conflict:
        return page(request, board, "errors", {"choices": lists, "absence": conflict.message})
    tables = found.tables()
    tables.pop("examples", None)
    if len(found.datasets) == 1:
        del tables["datasets"]
    disclosures.quoted(request.user, board.phase, found.quoted)
    context = {
        "choices": lists,
        "found": found,
        "stale": board.is_stale(standing),
        "drawing": drawing(gains(found)),
        "tables": [(table, to_html(table)) for table in tables.values()],
        "examples": [
            (kind, loss.count, [_shown(board, standing, example) for example in loss.examples])
            for kind, loss in found.total.errors.items()
            if loss.examples
        ],
        "formats": FORMATS,
        "address": urlencode(place | board.options),
    }
    return page(request, board, "errors", context)


@require_safe
@when_ready
def run_file(request: HttpRequest, task: str, phase: str, name: str, extension: str) -> HttpResponse:
    board = get_board(request, task, phase, KEPT)
    if extension not in FORMATS or not (standing := _standing(request, board)):
        raise Http404
    found, kind = _errors(request, board, standing), FORMATS[extension]
    if not (table := found.tables().get(name)):
        raise Http404
    if name == "examples":
        disclosures.quoted(request.user, board.phase, found.quoted)
    only = [*found.datasets] if len(found.datasets) == 1 else []
    file = "-".join([f"run-{standing.run.pk}", *only, f"errors-{name}.{extension}"])
    return caching.conditional(request, download(board, file, kind.render(table), kind.content_type))


def _standing(request: HttpRequest, board: Board) -> Standing | None:
    """The run that the address names, or else the best of the reader's team, or else the best."""
    if number := request.GET.get("run"):
        return picking.get_run(board, number)
    team = access.team_of(request.user, board.phase.task)
    own = [standing for standing in board.computed if team and standing.system.team_id == team.pk]
    return next(iter(own or board.computed), None)


def _errors(request: HttpRequest, board: Board, standing: Standing) -> errors.RunErrors:
    dataset = request.GET.get("dataset", "")
    return errors.of_run(board, standing, dataset, signed_in=request.user.is_authenticated)


def _shown(board: Board, standing: Standing, example: Example) -> Shown:
    place = {"run": standing.run.pk, "dataset": example.dataset, "document": example.document_number}

    def address(sentence: int) -> str:
        query = urlencode(place | board.options | {"sentence": sentence})
        return f"{board.phase.get_absolute_url()}documents/?{query}"

    return Shown(example, [(excerpt, address(excerpt.sentence)) for excerpt in example.excerpts])
