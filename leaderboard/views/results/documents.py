"""The document viewer. A worker prepares its pages, and a request reads one."""

from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from leaderboard import access
from leaderboard.errors import NotAllowed
from leaderboard.models import ViewerSet
from leaderboard.organizing import disclosures
from leaderboard.tables import picking
from leaderboard.tables.board import Board
from leaderboard.viewer import offered, pages, shelf
from leaderboard.views.results.common import KEPT, Choice, choices, get_board, not_ready, page, render_page


@require_safe
def documents(request: HttpRequest, task: str, phase: str) -> HttpResponse:
    board, asked = get_board(request, task, phase, KEPT), request.GET
    if not board.sight.gold_is_out:
        raise NotAllowed("The viewer shows gold, and this phase's gold is not public.")
    access.check_not_barred(board.sight, board.phase)
    shown = [standing for standing in board.computed if offered.can_show(board, standing)]
    standing = picking.get_run(board, asked["run"]) if asked.get("run") else next(iter(shown), None)
    if not standing:
        return page(request, board, "documents", {"choices": choices(board, KEPT)})
    dataset = offered.pick_dataset(board, standing, asked.get("dataset", ""))
    absences = offered.absences(board, standing.result)
    runs = picking.run_options(board, shown, standing)
    datasets = {name: f"{name} ({why})" if why else name for name, why in absences.items()}
    lists = [
        Choice("run", runs, str(standing.run.pk)),
        Choice("dataset", datasets, dataset),
        *choices(board, KEPT),
    ]
    if why := absences[dataset]:
        return _absent(request, board, lists, offered.ABSENCES[why].format(dataset))
    found = shelf.request(standing.result, dataset, board.setting, signed_in=request.user.is_authenticated)
    if not found:
        return _waiting(request, board, lists, "Many other pages are being prepared. Yours will follow.")
    if found.status == ViewerSet.Status.FAILED:
        said = f"The pages of {dataset} could not be prepared. {found.cause}. Try again in an hour."
        return _absent(request, board, lists, said)
    number, sentence = _number(request, "document"), _number(request, "sentence")
    exists = 1 <= number <= len(found.document_ids)
    # `page` counts hundreds of sentences. `part` counts the pages as they were cut.
    start = (_number(request, "page") - 1) * pages.SENTENCES_A_PAGE + 1
    reading = shelf.page(
        found,
        number if exists else 1,
        sentence=max(sentence, start) if exists else 1,
        part=_number(request, "part") if exists else 1,
    )
    if not reading or found.status == ViewerSet.Status.WAITING:
        return _waiting(request, board, lists, f"The pages of {dataset} are being prepared.")
    disclosures.viewed(request.user, board.phase, dataset)
    names = {str(n): name for n, name in enumerate(found.document_ids, 1)}
    lists.insert(2, Choice("document", names, str(reading.document)))
    pointed = exists and bool(asked.get("sentence"))
    context = {
        "reading": reading,
        "system": runs[str(standing.run.pk)],
        "stale": board.is_stale(standing),
        "no_such_document": not exists,
        "no_such_sentence": pointed and not 1 <= sentence <= reading.sentences,
        "lines": reading.html(highlighted=sentence if pointed else None),
        "choices": lists,
        "place": {choice.name: choice.chosen for choice in lists},
        "address": urlencode({choice.name: choice.chosen for choice in lists}),
    }
    return page(request, board, "documents", context)


def _number(request: HttpRequest, name: str) -> int:
    """1 if it is not given, and 0 if it is no number."""
    text = request.GET.get(name, "").strip()[:7] or "1"
    return int(text) if text.isdecimal() else 0


def _absent(request: HttpRequest, board: Board, lists: list[Choice], said: str) -> HttpResponse:
    return page(request, board, "documents", {"choices": lists, "absence": said})


def _waiting(request: HttpRequest, board: Board, lists: list[Choice], said: str) -> HttpResponse:
    context = {"choices": lists, "waiting": said}
    response = not_ready(render_page(request, board, "documents", context, status=202))
    # Most datasets take a second or two. Browsers reload an address with a #fragment only if it is named.
    response["Refresh"] = f"2; url={request.get_full_path()}"
    return response
