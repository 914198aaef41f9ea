"""Keeping each version of a task's terms, and recording who accepts it."""

from collections.abc import Collection
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max
from django.db.models.signals import post_save

from leaderboard import audit
from leaderboard.access import team_of
from leaderboard.models import Acceptance, Task, TermsVersion


def current(task: Task) -> TermsVersion | None:
    """The version in force. None if the task has no terms."""
    return task.terms_versions.filter(text=task.terms_text).first() if task.terms_text else None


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
