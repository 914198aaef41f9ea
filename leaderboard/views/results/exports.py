"""The findings pack, and the organizers' exports."""

import tempfile
from collections.abc import Collection
from typing import BinaryIO, cast

from django.http import FileResponse, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from leaderboard import access
from leaderboard.errors import NotAllowed, Unavailable
from leaderboard.exports.findings import findings_zip
from leaderboard.exports.outputs import require_normal_forms, write_outputs
from leaderboard.exports.static_copy import static_zip
from leaderboard.results import caching
from leaderboard.tables.analysed import failed
from leaderboard.tables.board import Board
from leaderboard.views.responses import attachment
from leaderboard.views.results.common import KEPT, choices, download, file_name, get_board, page, when_ready


@require_safe
def overview(request: HttpRequest, task: str, phase: str) -> HttpResponse:
    board = get_board(request, task, phase, KEPT)
    context = {
        "choices": choices(board, KEPT),
        "failed": failed(board),
        "manages": access.manages(request.user, board.phase.task),
    }
    return page(request, board, "findings", context)


@require_safe
@when_ready
def findings(request: HttpRequest, task: str, phase: str) -> HttpResponse:
    board = get_board(request, task, phase, KEPT)

    def build() -> HttpResponse:
        return download(board, "findings.zip", findings_zip(board), "application/zip")

    return caching.cached(request, board.phase, board.sight, board.key("findings"), build)


@require_safe
@when_ready
def static_copy(request: HttpRequest, task: str, phase: str) -> HttpResponse:
    board = _organizers_board(request, task, phase, KEPT)
    return caching.conditional(request, download(board, "static.zip", static_zip(board), "application/zip"))


@require_safe
@when_ready
def outputs(request: HttpRequest, task: str, phase: str) -> FileResponse:
    board = _organizers_board(request, task, phase, ["track"])
    require_normal_forms(board)
    try:
        file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        write_outputs(board, file)
        file.seek(0)
    except OSError as error:
        raise Unavailable("The site has no room for this zip. Use `corefboard export --outputs`.") from error
    return attachment(cast(BinaryIO, file), file_name(board, "outputs.zip"), "application/zip")


def _organizers_board(request: HttpRequest, task: str, phase: str, options: Collection[str]) -> Board:
    board = get_board(request, task, phase, options)
    if not access.manages(request.user, board.phase.task):
        raise NotAllowed("Only this task's organizers may download this.")
    return board
