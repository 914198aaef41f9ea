"""Changes to a phase's data that are on their way, and the data that they replaced."""

from typing import Any

from django.contrib.auth.models import User
from django.db import models

from leaderboard.models.phases import Phase
from leaderboard.models.stored_files import NamesFiles, StoredBlobField


class ContentsField(NamesFiles, models.JSONField):
    """A phase's datasets and generated downloads: see `leaderboard.organizing.gold.contents`."""

    def blobs(self, value: Any) -> list[str]:
        return [download["blob"] for download in value.get("downloads", ())]

    def texts(self, value: Any) -> list[str]:
        named = []
        for dataset in value.get("datasets", {}).values():
            named += [dataset["gold"], dataset["input"], *dataset["prepared"].get("texts", {}).values()]
        return named


class DataChange(models.Model):
    """Something that an organizer asked for. Nothing of it is in force until it is applied, whole."""

    class Kind(models.TextChoices):
        GOLD = "gold", "Upload gold"
        PREPARE = "prepare", "Prepare the data"
        REMOVE = "remove-dataset", "Remove a dataset"
        RESTORE = "restore-gold", "Restore earlier gold"
        DOWNLOAD = "download", "Add a download"

    class Status(models.TextChoices):
        PREPARING = "preparing"
        # Prepared, and waiting for an organizer to see its effect.
        HELD = "held"
        APPLIED = "applied"
        FAILED = "failed"
        DISCARDED = "discarded"

    OPEN = (Status.PREPARING, Status.HELD)

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="data_changes")
    kind = models.CharField(max_length=20, choices=Kind)
    status = models.CharField(max_length=9, choices=Status, default=Status.PREPARING)
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # The rest of the form: file names, the cap, the dataset to remove, a download's title.
    options = models.JSONField(default=dict)
    # These three are emptied when the change ends, so that it keeps no file alive.
    file = StoredBlobField(max_length=64, blank=True)
    reparsed = StoredBlobField(max_length=64, blank=True)
    contents = ContentsField(default=dict)
    # The digest of the data that the change starts from.
    base = models.CharField(max_length=64)
    steps_done = models.PositiveIntegerField(default=0)
    # 0 until a worker has begun.
    steps = models.PositiveIntegerField(default=0)
    # What the job found: warnings, sizes before a cap, gold in a download.
    findings = models.JSONField(default=dict)
    # What was done, or else the errors, a line each.
    outcome = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["phase"],
                condition=models.Q(status__in=["preparing", "held"]) & ~models.Q(kind="download"),
                name="one_open_change_of_gold",
            )
        ]

    def __str__(self) -> str:
        about = self.options.get("file_name") or self.options.get("dataset")
        return self.get_kind_display() + (f": {about}" if about else "")

    @property
    def is_open(self) -> bool:
        return self.status in self.OPEN


class EarlierData(models.Model):
    """What a phase's data was before a change. It can be restored."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="earlier_data")
    contents = ContentsField()
    # When it was last known to be in force, and what ended that.
    until = models.DateTimeField()
    ended_by = models.TextField()

    class Meta:
        ordering = ["-until", "-id"]
        verbose_name_plural = "earlier data"

    def __str__(self) -> str:
        return f"Earlier data {self.pk} of {self.phase}"
