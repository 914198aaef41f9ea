"""Notices to a task's people. They never hold a score or a secret link, so its organizers may read them."""

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import QuerySet

from leaderboard.mail import outbox
from leaderboard.models import Mail, Task, Team


def to_team(team: Team, subject: str, body: str, *, path: str = "") -> None:
    _queue(team.task, members(team), subject, body, path, team)


def to_all_teams(task: Task, subject: str, body: str, *, path: str = "") -> None:
    for team in task.teams.all():
        to_team(team, subject, body, path=path)


def to_organizers(task: Task, subject: str, body: str, *, path: str = "/admin/") -> None:
    people = _reachable(task.organizers.all()) or _reachable(User.objects.filter(is_superuser=True))
    _queue(task, people, subject, body, path)


def who_is_told(whom: Team | Task) -> str:
    """A sentence for the organizer after `to_team`, or after `to_all_teams` of a task."""
    if not settings.MAIL_ENABLED:
        return "This site sends no mail, so tell them yourself."
    if not (count := members(whom).count()):
        return "There is nobody to tell by mail."
    return f"Mail to {count} {'person' if count == 1 else 'people'} is queued."


def framed(subject: str, body: str, path: str) -> tuple[str, str]:
    """The subject and the text as they are sent."""
    return f"[{settings.SITE_NAME}] {subject}", f"{body}\n\n{settings.SITE_URL}{path}\n"


def members(whom: Team | Task) -> QuerySet[User]:
    """Those whom mail can reach."""
    return _reachable(User.objects.filter(memberships__in=whom.memberships.all()))


def _reachable(users: QuerySet[User]) -> QuerySet[User]:
    return users.filter(is_active=True).exclude(email="")


def _queue(
    task: Task, people: QuerySet[User], subject: str, body: str, path: str, team: Team | None = None
) -> None:
    if not settings.MAIL_ENABLED:
        return
    subject, body = framed(subject, body, path or task.get_absolute_url())
    for user in people:
        outbox.add(Mail(task=task, team=team, user=user, address=user.email, subject=subject, body=body))
