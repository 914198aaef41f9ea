"""Keeping each version of a task's terms, and recording who accepts it."""

from collections.abc import Collection
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max, QuerySet
from django.db.models.signals import post_save

from leaderboard import audit
from leaderboard.access import team_of
from leaderboard.errors import Conflict, NotAllowed
from leaderboard.models import Acceptance, Membership, Task, TermsVersion


def current(task: Task) -> TermsVersion | None:
    """The version in force. None if the task has no terms."""
    return task.terms_versions.filter(text=task.terms_text).first() if task.terms_text else None


def accepted_by(user: User, task: Task) -> QuerySet[Acceptance]:
    """Of every version, oldest first."""
    return Acceptance.objects.filter(user=user, version__task=task).select_related("version")


def members_yet_to_accept(task: Task) -> QuerySet[Membership]:
    """`task` may hold terms that are not saved yet."""
    accepted = Acceptance.objects.filter(version__task=task, version__text=task.terms_text)
    return (
        task.memberships.exclude(user__in=accepted.values("user"))
        if task.terms_text
        else Membership.objects.none()
    )


def check_in_force(task: Task, version: int) -> TermsVersion:
    """Refuse unless the version that the person read is the task's."""
    if (now := current(task)) is None:
        raise Conflict("This task has no terms now, so there is nothing to accept.", code="changed")
    if now.number != version:
        raise Conflict(
            f"Nothing was accepted: the terms in force are version {now.number}, not the one you were shown. "
            "Read them, and accept again.",
            code="changed",
        )
    return now


def accept(task: Task, user: User, *, version: int) -> Acceptance:
    """For a member whom an organizer added, or whose terms have changed. The others accept by joining."""
    if not team_of(user, task):
        raise NotAllowed("You accept the terms by creating or joining a team.", code="no-team")
    in_force = check_in_force(task, version)
    record_acceptance(task, user)
    return in_force.acceptances.get(user=user)


@transaction.atomic
def record_acceptance(task: Task, user: User) -> None:
    """Of the terms that `task` holds, which must be those that the person saw. The first time stays."""
    if (version := current(task)) and Acceptance.objects.get_or_create(version=version, user=user)[1]:
        summary = f"{user.email} accepted version {version.number} of the terms."
        audit.record(task, user, "accept-terms", summary, team=team_of(user, task))


def watch() -> None:
    post_save.connect(_keep_version, Task)


@transaction.atomic
def _keep_version(instance: Task, raw: bool, update_fields: Collection[str] | None, **_: Any) -> None:
    if raw or not instance.terms_text or (update_fields is not None and "terms" not in update_fields):
        return
    Task.objects.select_for_update(no_key=True).get(pk=instance.pk)
    if not current(instance):
        last = instance.terms_versions.aggregate(last=Max("number", default=0))["last"]
        instance.terms_versions.create(number=last + 1, text=instance.terms_text)
