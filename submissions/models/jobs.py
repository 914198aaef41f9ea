"""Background work. These rows are the truth; a Celery message only wakes a worker."""

from django.db import models

from leaderboard.models import Phase, Result, Task, Team
from submissions.models.submissions import ReportField, Submission


class Rescoring(models.Model):
    """New results for a phase's stale runs, kept aside until an organizer switches to them."""

    class Status(models.TextChoices):
        OPEN = "open"
        APPLIED = "applied"
        DISCARDED = "discarded"

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="rescorings")
    status = models.CharField(max_length=9, choices=Status, default=Status.OPEN)
    signature = models.CharField(max_length=64)
    started_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["phase"], condition=models.Q(status="open"), name="one_open_rescoring"
            )
        ]

    def __str__(self) -> str:
        return f"Rescoring {self.pk} of {self.phase}"


class Job(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    UNFINISHED = (Status.WAITING, Status.RUNNING)
    # The one kind that teams wait for, and so the one whose queue is shown.
    UPLOAD = "upload"

    # A name in the table of kinds, and the small values that a job of that kind needs.
    kind = models.CharField(max_length=40)
    arguments = models.JSONField(default=dict)
    # What the job is about, if anything. It is deleted with any of them.
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="+")
    submission = models.ForeignKey(Submission, models.CASCADE, null=True, related_name="jobs")
    rescoring = models.ForeignKey(Rescoring, models.CASCADE, null=True, related_name="jobs")
    # The result to analyse, or the one that rescoring made.
    result = models.ForeignKey(Result, models.CASCADE, null=True, related_name="+")
    # The verdicts that go with a rescored result.
    report_data = ReportField(default=dict)

    # Jobs run in the order of (priority, turn, id); see submissions.queue.turns.
    team = models.ForeignKey(Team, models.CASCADE, null=True, related_name="+")
    priority = models.PositiveSmallIntegerField()
    turn = models.PositiveBigIntegerField()

    status = models.CharField(max_length=7, choices=Status, default=Status.WAITING)
    tries = models.PositiveSmallIntegerField(default=0)
    not_before = models.DateTimeField(null=True)
    # Since when its tries have failed for want of file storage.
    outage_since = models.DateTimeField(null=True)
    lease = models.UUIDField(null=True)
    leased_until = models.DateTimeField(null=True)
    worker = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["priority", "turn", "id"]
        indexes = [models.Index(fields=["status", "priority", "turn"], name="job_order")]

    def __str__(self) -> str:
        about = f"submission={self.submission_id} " if self.submission_id else ""
        return f"{about}job={self.pk} kind={self.kind}"


class Heartbeat(models.Model):
    """When a worker last made progress: it looked for work, or renewed its hold on a job."""

    worker = models.CharField(max_length=200, unique=True)
    pid = models.PositiveIntegerField(default=0)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.worker
