from django.contrib.auth.models import User
from django.db import models

from leaderboard.models.tasks import Task


class AuditEntry(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="audit_entries")
    # Empty for the site itself, a command, or an account since deleted.
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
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
