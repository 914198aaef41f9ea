from django.contrib.auth.models import User
from django.db import models

from leaderboard.models.tasks import Task
from leaderboard.models.teams import Team


class AuditEntry(models.Model):
    """Names are kept as they were then, since an entry outlives the people and rows that it is about."""

    # Empty for a change to an account, which belongs to no task.
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="audit_entries")
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # Empty for the site itself or a command.
    actor_name = models.TextField(blank=True, default="")
    team = models.ForeignKey(Team, models.SET_NULL, null=True, related_name="+")
    team_name = models.TextField(blank=True, default="")
    # The row that was acted on, such as "leaderboard.phase:3".
    object_key = models.CharField(max_length=100, blank=True, default="", db_index=True)
    object_name = models.TextField(blank=True, default="")
    action = models.SlugField()
    summary = models.TextField()
    reason = models.TextField(blank=True)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        verbose_name = "audit log entry"
        verbose_name_plural = "audit log"

    def __str__(self) -> str:
        return self.summary


class AuditChange(models.Model):
    """One value before and after, whole and as text."""

    entry = models.ForeignKey(AuditEntry, models.CASCADE, related_name="changes")
    label = models.TextField()
    old = models.TextField(blank=True)
    new = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.label
