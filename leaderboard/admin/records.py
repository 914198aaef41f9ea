"""What the audit log and the outbox share: rows that nobody edits, some of which belong to no task."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse

from leaderboard.admin.base import M, SteppedAdmin, TaskPartAdmin
from leaderboard.admin.links import Link, list_of, page_of


class RecordAdmin(TaskPartAdmin[M]):
    editable = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[M]:
        """Rows with no task are the operator's."""
        if request.user.is_superuser:
            return SteppedAdmin.get_queryset(self, request)
        return super().get_queryset(request)

    def links(self, row: M) -> list[Link]:
        return []

    def crumbs(self, row: M) -> list[Link]:
        task, name = self.task_of(row), str(self.opts.verbose_name_plural).capitalize()
        above = [Link(task.title, page_of(task))] if task else []
        listed = Link(name, list_of(self.model, **({"task": task.pk} if task else {})))
        return [*above, listed, Link(f"{str(self.opts.verbose_name).capitalize()} {row.pk}", page_of(row))]

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        raise Http404
