"""The audit log. Nobody can change it, not even a superuser."""

from django.contrib import admin

from leaderboard.admin.base import TaskPartAdmin
from leaderboard.admin.filters import TaskFilter
from leaderboard.models import AuditEntry
from leaderboard.times import exact


class AuditLogAdmin(TaskPartAdmin[AuditEntry]):
    list_display = fields = readonly_fields = ("when", "who", "summary", "reason", "task")
    list_display_links = None
    list_filter = [TaskFilter]
    list_select_related = ["task", "actor"]
    search_fields = ["summary", "reason", "action"]
    editable = False
    when_empty = "Nothing is recorded here."

    @admin.display(ordering="at")
    def when(self, entry: AuditEntry) -> str:
        return exact(entry.at)

    def who(self, entry: AuditEntry) -> str:
        return entry.actor.email if entry.actor else "–"
