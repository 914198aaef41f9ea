"""How to cite a task. It is not below the task's address, where a phase or page may have any slug."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from leaderboard import access
from leaderboard.exports.citing import Citations, citations
from leaderboard.models import Task
from leaderboard.tables.board import Board


@require_safe
def page(request: HttpRequest, task: str) -> HttpResponse:
    found = access.get_task(request.user, task)
    return render(request, "tasks/cite.html", {"task": found, "citations": _citations(request, found)})


@require_safe
def bib(request: HttpRequest, task: str) -> HttpResponse:
    found = access.get_task(request.user, task)
    headers = {"Content-Disposition": content_disposition_header(True, f"{found.slug}.bib")}
    return HttpResponse(
        _citations(request, found).bib, "application/x-bibtex; charset=utf-8", headers=headers
    )


def _citations(request: HttpRequest, task: Task) -> Citations:
    phases = task.phases.all()
    return citations(task, [Board(p, access.sight(request.user, p), task.primary) for p in phases])
