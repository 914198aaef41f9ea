"""The versions of a task's terms, and who accepted which."""

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from leaderboard.models.tasks import Task


class TermsVersion(models.Model):
    """One wording of the terms. It never changes, and is in force again if the task goes back to it."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="terms_versions")
    number = models.PositiveIntegerField()
    text = models.TextField()
    # Empty for terms that are older than this record.
    written_at = models.DateTimeField(null=True, default=timezone.now)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["task", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return f"Version {self.number} of the terms"


class Acceptance(models.Model):
    """It outlasts the person's membership of a team, and goes with their account."""

    version = models.ForeignKey(TermsVersion, models.CASCADE, related_name="acceptances")
    user = models.ForeignKey(User, models.CASCADE, related_name="acceptances")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["at", "id"]
        constraints = [models.UniqueConstraint(fields=["user", "version"], name="one_acceptance_per_version")]

    def __str__(self) -> str:
        return f"{self.user.email} accepted version {self.version.number} of the terms"
