"""List filters whose choices come from the reader's own tasks."""

from typing import Any, ClassVar

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from leaderboard import access
from leaderboard.models import Phase, Task, Team, Track
from leaderboard.models.ids import is_id


class _OwnRows(admin.SimpleListFilter):
    model: ClassVar[type[Phase | Team | Track]]

    def rows(self, request: HttpRequest) -> QuerySet[Any]:
        tasks = access.managed_tasks(request.user)
        chosen = request.GET.get("task", "")
        if is_id(chosen):
            tasks = tasks.filter(pk=chosen)
        return self.model.objects.filter(task__in=tasks).select_related("task")

    def path(self) -> str:
        return str(self.parameter_name)

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        rows = list(self.rows(request))
        several = len({row.task_id for row in rows}) > 1
        return [(str(row.pk), f"{row.task.slug}: {row.name}" if several else row.name) for row in rows]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        value = self.value()
        if value is None:
            return queryset
        return queryset.filter(**{self.path(): value}) if is_id(value) else queryset.none()


class TaskFilter(_OwnRows):
    title = parameter_name = "task"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.task_path: str = model_admin.task_path
        tasks: QuerySet[Task] = access.managed_tasks(request.user)
        return [(str(task.pk), task.slug) for task in tasks]

    def path(self) -> str:
        return self.task_path


class PhaseFilter(_OwnRows):
    title = parameter_name = "phase"
    model = Phase


class TeamFilter(_OwnRows):
    title = parameter_name = "team"
    model = Team


class TrackFilter(_OwnRows):
    title = parameter_name = "track"
    model = Track
