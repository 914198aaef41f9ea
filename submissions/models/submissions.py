from typing import Any, TypedDict

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from leaderboard.models import Phase, Run, System, Team, Track
from leaderboard.models.stored_files import NamesFiles, StoredBlobField
from submissions.verdicts import Report


class ReportField(NamesFiles, models.JSONField):
    """A `Report` as JSON. Its verdicts name the files restored from plaintext or JSON."""

    def texts(self, value: Any) -> list[str]:
        return [verdict["restored"] for verdict in value.get("verdicts", ())]


class Lender(TypedDict):
    """An earlier submission's zip, from which an upload takes the datasets that its own lacks."""

    submission: int
    blob: str
    file_name: str


class LendersField(NamesFiles, models.JSONField):
    """A list of `Lender`."""

    def blobs(self, value: Any) -> list[str]:
        return [lender["blob"] for lender in value]


class Submission(models.Model):
    """An upload to a phase. A *check* is one that is examined but never scored."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SCORED = "scored"
        CHECKED = "checked"
        REJECTED = "rejected"  # the upload's fault
        FAILED = "failed"  # ours

    PENDING = (Status.QUEUED, Status.RUNNING)
    # An attempt is no counter: it is in use exactly while the status is one of these.
    CHARGED = (*PENDING, Status.SCORED)
    # The rows for which `awaits_answer` holds. They are stored as rejected, but are not called so.
    AWAITING_ANSWER = models.Q(held=True, system__isnull=False)
    NOT_SUBMITTED = "not submitted yet"

    phase = models.ForeignKey(Phase, models.PROTECT, related_name="submissions")
    # Empty for a baseline.
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="submissions")
    # Empty for a check.
    system = models.ForeignKey(System, models.PROTECT, null=True, related_name="submissions")
    # The track whose formats the upload was held to; the system may move later.
    track = models.ForeignKey(Track, models.PROTECT, related_name="submissions")
    # The track that this upload took its system from. The system returns there if the upload is rejected.
    former_track = models.ForeignKey(Track, models.SET_NULL, null=True, related_name="+")
    # The system's name as it was sent.
    sent_for = models.CharField(max_length=80, blank=True)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    received_at = models.DateTimeField()

    file_name = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField()
    blob = StoredBlobField(max_length=64)
    # The base, then the earlier uploads that it has files of. The first that has a dataset gives it.
    # These are copies and no references, so nothing that happens to those rows changes this one.
    lenders = LendersField(default=list)
    is_check = models.BooleanField(default=False)
    partial = models.BooleanField(default=False)
    move_heads = models.BooleanField(default=False)
    note = models.CharField(max_length=200, blank=True)
    idempotency_key = models.CharField(max_length=100, blank=True)
    uses_grant = models.BooleanField(default=False)
    # Whether grave warnings hold it.
    asks_first = models.BooleanField(default=False)
    # Rejected only until its team answers that it wants it scored.
    held = models.BooleanField(default=False)

    status = models.CharField(max_length=8, choices=Status, default=Status.QUEUED)
    # Why it was rejected or failed.
    reason = models.TextField(blank=True)
    report_data = ReportField(default=dict)
    finished_at = models.DateTimeField(null=True)
    run = models.OneToOneField(Run, models.PROTECT, null=True, related_name="submission")

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["team", "idempotency_key"],
                condition=~models.Q(idempotency_key=""),
                name="one_submission_per_key",
            )
        ]

    def __str__(self) -> str:
        return f"{'Check' if self.is_check else 'Submission'} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("submission", args=[self.pk])

    @property
    def base(self) -> int | None:
        """The id of the submission that this one builds on."""
        return self.lenders[0]["submission"] if self.lenders else None

    @property
    def is_pending(self) -> bool:
        return self.status in self.PENDING

    @property
    def awaits_answer(self) -> bool:
        return self.held and self.system_id is not None

    @property
    def status_in_words(self) -> str:
        return self.NOT_SUBMITTED if self.awaits_answer else self.status

    @property
    def report(self) -> Report:
        return Report.from_json(self.report_data)
