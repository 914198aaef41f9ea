from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from leaderboard.models.announcements import Announcement
from leaderboard.models.tasks import Task
from leaderboard.models.teams import Team


class Mail(models.Model):
    """One message to one address, in the outbox."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        SENDING = "sending"
        # The mail server accepted it.
        SENT = "sent"
        FAILED = "failed"

    # Empty for mail about an account.
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="outbox")
    team = models.ForeignKey(Team, models.SET_NULL, null=True, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    announcement = models.ForeignKey(Announcement, models.SET_NULL, null=True, related_name="outbox")
    address = models.CharField(max_length=254, db_index=True)
    subject = models.TextField()
    # A notice's text.
    body = models.TextField(blank=True)
    # The text of mail about an account, whose link may open the account: encrypted, and only while it waits.
    sealed = models.TextField(blank=True)
    # The same at every try, so that a mailbox can drop a second copy.
    message_id = models.CharField(max_length=400)
    status = models.CharField(max_length=7, choices=Status, default=Status.WAITING)
    tries = models.PositiveSmallIntegerField(default=0)
    # While waiting, the next try. While sending, when its sender is taken for dead. Then, when it ended.
    due_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["status", "due_at"], name="mail_due")]
        verbose_name_plural = "outbox"

    def __str__(self) -> str:
        return f"Mail {self.pk}"
