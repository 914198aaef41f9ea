"""A task's zip on its way in."""

from django.contrib.auth.models import User
from django.db import models

from leaderboard.models.stored_files import StoredBlobField
from leaderboard.models.tasks import Task


class TaskImport(models.Model):
    """Only the person who sent the zip sees it. The task exists once all of it is ready."""

    class Status(models.TextChoices):
        PREPARING = "preparing"
        IMPORTED = "imported"
        FAILED = "failed"

    actor = models.ForeignKey(User, models.CASCADE, related_name="task_imports")
    created_at = models.DateTimeField(auto_now_add=True)
    file_name = models.CharField(max_length=255)
    # Emptied when the import ends, so that it keeps no file alive.
    file = StoredBlobField(max_length=64, blank=True)
    # In place of the slug in task.toml.
    slug = models.CharField(max_length=100, blank=True)
    status = models.CharField(max_length=9, choices=Status, default=Status.PREPARING)
    steps_done = models.PositiveIntegerField(default=0)
    # 0 until a worker has begun.
    steps = models.PositiveIntegerField(default=0)
    # The warnings, or else the errors, a line each.
    outcome = models.TextField(blank=True)
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="+")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.file_name
