"""The record of who changed what in a task."""

from django.contrib.auth.models import User

from leaderboard.models import AuditEntry, Task


def record(task: Task, actor: User | None, action: str, summary: str, *, reason: str = "") -> None:
    AuditEntry.objects.create(task=task, actor=actor, action=action, summary=summary, reason=reason)
