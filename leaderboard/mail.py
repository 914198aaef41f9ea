"""Notices by mail. They never hold a score, and failing to send one never fails the act itself."""

import logging
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import get_connection, send_mail
from django.db import transaction
from django.db.models import QuerySet

from leaderboard.models import Task, Team

logger = logging.getLogger(__name__)


def to_team(team: Team, subject: str, body: str, *, path: str = "") -> None:
    _send(User.objects.filter(memberships__team=team), subject, body, path or team.task.get_absolute_url())


def to_all_teams(task: Task, subject: str, body: str) -> None:
    _send(User.objects.filter(memberships__task=task), subject, body, task.get_absolute_url())


def to_organizers(task: Task, subject: str, body: str, *, path: str = "/admin/") -> None:
    organizers = task.organizers.all()
    _send(organizers if organizers.exists() else User.objects.filter(is_superuser=True), subject, body, path)


def _send(users: QuerySet[User], subject: str, body: str, path: str) -> None:
    if not settings.MAIL_ENABLED:
        return
    addresses = [user.email for user in users.filter(is_active=True).exclude(email="")]
    subject, body = f"[{settings.SITE_NAME}] {subject}", f"{body}\n\n{settings.SITE_URL}{path}\n"

    def deliver() -> None:
        try:
            with get_connection() as server:
                for address in addresses:
                    # One member's dead address must not cost the others their notice.
                    try:
                        send_mail(subject, body, None, [address], connection=server)
                    except (SMTPRecipientsRefused, ValueError) as error:
                        logger.error("mail not sent to one address (%s): %r", subject, error)
        except OSError as error:
            logger.error("mail not sent (%s): %r", subject, error)

    if addresses:
        transaction.on_commit(deliver)


def who_is_told(whom: Team | Task) -> str:
    """A sentence for the organizer after `to_team`, or after `to_all_teams` of a task."""
    if not settings.MAIL_ENABLED:
        return "This site sends no mail, so tell them yourself."
    people = User.objects.filter(memberships__in=whom.memberships.all(), is_active=True).exclude(email="")
    if not (count := people.count()):
        return "There is nobody to tell by mail."
    return f"Mail to {count} {'person' if count == 1 else 'people'} is queued."
