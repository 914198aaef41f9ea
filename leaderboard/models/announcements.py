"""A task's dated news."""

import uuid
from datetime import datetime

from django.contrib.auth.models import User
from django.core.validators import MaxLengthValidator
from django.db import models
from django.urls import reverse

from leaderboard.models.markdown import MarkdownField
from leaderboard.models.tasks import Task
from leaderboard.models.teams import one_plain_line

MAX_CHARACTERS = 20_000


class Announcements(models.QuerySet["Announcement"]):
    def published(self) -> "Announcements":
        """What anyone who sees the task may read, the newest first."""
        return self.filter(status=Announcement.Status.PUBLISHED).order_by("-published_at", "-id")

    def offered(self) -> "Announcements":
        """The drafts that the site began."""
        return self.filter(status=Announcement.Status.DRAFT).exclude(cause="")


class Announcement(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft", "draft"
        PUBLISHED = "published", "published"
        WITHDRAWN = "withdrawn", "withdrawn"

    task = models.ForeignKey(Task, models.CASCADE, related_name="announcements")
    title = models.CharField(max_length=200, validators=[one_plain_line])
    body = MarkdownField(
        "text",
        validators=[MaxLengthValidator(MAX_CHARACTERS)],
        help_text="Markdown. Mail holds it as you type it.",
    )
    status = models.CharField(max_length=9, choices=Status, default=Status.DRAFT, editable=False)
    # The first time: it keeps its date if it is withdrawn and published again.
    published_at = models.DateTimeField(null=True, editable=False)
    # When an organizer last changed its words.
    edited_at = models.DateTimeField(null=True, editable=False)
    # What the site offered it for, such as "deadline:3". Empty if an organizer began it.
    cause = models.TextField(blank=True, editable=False)
    # The same cause came again after an organizer had edited the draft.
    outdated = models.BooleanField(default=False, editable=False)
    # Feed readers know it by this, also after the site or the task has a new address.
    uid = models.UUIDField(default=uuid.uuid4, editable=False)
    # The outbox forgets, and nobody is to get it twice.
    mailed_to = models.ManyToManyField(User, editable=False, related_name="+")

    objects = Announcements.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("announcement", args=[self.task.slug, self.pk])

    @property
    def is_published(self) -> bool:
        return self.status == self.Status.PUBLISHED

    @property
    def revised_at(self) -> datetime | None:
        """Its last edit, if readers may have seen an earlier wording."""
        if self.edited_at and self.published_at and self.edited_at > self.published_at:
            return self.edited_at
        return None
