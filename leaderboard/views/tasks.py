"""The list of tasks, and a task's home, pages and downloads."""

from django.db.models import prefetch_related_objects
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from leaderboard import access
from leaderboard.models import Task
from leaderboard.organizing import disclosures
from leaderboard.storage import files
from leaderboard.tables import front
from leaderboard.views.responses import attachment
from leaderboard.views.schedule import Schedule
from scoring.settings import Setting


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    tasks = access.visible_tasks(request.user).prefetch_related("phases")
    return render(request, "home.html", {"tasks": [_summary(request.user, task) for task in tasks]})


@require_safe
def task_home(request: HttpRequest, task: str) -> HttpResponse:
    found = access.get_task(request.user, task)
    prefetch_related_objects([found], "phases__downloads", "tracks")
    context = {"title_tag": "h1", "manages": access.manages(request.user, found)}
    return render(request, "tasks/task.html", _summary(request.user, found) | context)


def _summary(user: access.Reader, task: Task) -> dict[str, object]:
    phases, team = list(task.phases.all()), access.team_of(user, task)
    return {
        "task": task,
        "team": team,
        "setting": Setting.parse(task.primary),
        "schedule": Schedule.of(task, team),
        "data": front.data({phase: access.sight(user, phase) for phase in phases}),
        "leaders": front.leaders(phases),
    }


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
