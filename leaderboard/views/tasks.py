"""The list of tasks, and a task's home, pages and downloads."""

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from leaderboard import access
from leaderboard.organizing import disclosures
from leaderboard.storage import files
from leaderboard.views.responses import attachment


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    tasks = access.visible_tasks(request.user).prefetch_related("phases")
    return render(request, "home.html", {"tasks": tasks})


@require_safe
def task_home(request: HttpRequest, task: str) -> HttpResponse:
    found = access.get_task(request.user, task)
    phases = []
    for phase in found.phases.prefetch_related("downloads"):
        sight = access.sight(request.user, phase)
        phases.append((phase, [download for download in phase.downloads.all() if sight.allows(download)]))
    context = {
        "task": found,
        "phases": phases,
        "team": access.team_of(request.user, found),
        "manages": access.manages(request.user, found),
    }
    return render(request, "tasks/task.html", context)


@require_safe
def page(request: HttpRequest, task: str, slug: str) -> HttpResponse:
    found = access.get_task(request.user, task)
    return render(
        request, "tasks/page.html", {"task": found, "page": get_object_or_404(found.pages, slug=slug)}
    )


@require_safe
def download(request: HttpRequest, task: str, phase: str, slug: str) -> FileResponse:
    item = access.get_download(request.user, access.get_phase(request.user, task, phase), slug)
    file = files.open_blob(item.blob)
    disclosures.downloaded(request.user, item)
    return attachment(file, item.file_name)
