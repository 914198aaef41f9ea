"""The viewer's prepared pages. They are derived from a result, so backups leave them out."""

from django.db import models
from django.utils import timezone

from leaderboard.models.results import Result


class ViewerSet(models.Model):
    """The pages of one result's answer to one dataset, in one setting."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        READY = "ready"
        FAILED = "failed"

    result = models.ForeignKey(Result, models.CASCADE, related_name="+")
    dataset = models.CharField(max_length=100)
    setting = models.CharField(max_length=30)
    # Of the scorer and of the markup: see leaderboard.viewer.pages.
    version = models.CharField(max_length=20)
    status = models.CharField(max_length=7, choices=Status, default=Status.WAITING)
    cause = models.TextField(blank=True)
    document_ids = models.JSONField(default=list)
    size = models.PositiveBigIntegerField(default=0)
    used_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["result", "dataset", "setting", "version"], name="one_viewer_set")
        ]

    def __str__(self) -> str:
        return f"Pages of {self.dataset} in result {self.result_id}"


class ViewerPage(models.Model):
    of = models.ForeignKey(ViewerSet, models.CASCADE, related_name="pages", db_index=False)
    # All from 1: the document in its dataset, and the page and its last sentence in that document.
    document = models.PositiveIntegerField()
    part = models.PositiveIntegerField()
    last_sentence = models.PositiveIntegerField()
    # leaderboard.viewer.pages.Page.to_bytes()
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["of", "document", "part"], name="one_viewer_page")]

    def __str__(self) -> str:
        return f"Page {self.part} of document {self.document}"
