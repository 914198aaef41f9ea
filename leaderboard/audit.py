"""The record of who changed what."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Model, QuerySet
from django.db.models.signals import pre_delete

from leaderboard.models import AuditChange, AuditEntry, Run, Task, Team, erasing
from leaderboard.times import exact


class Change(NamedTuple):
    """A value before and after: a text, a number, a time, a row, a list of those, or None."""

    label: str
    old: object
    new: object


@transaction.atomic
def record(
    task: Task | None,
    actor: User | None,
    action: str,
    summary: str,
    *,
    reason: str = "",
    about: Model | None = None,
    team: Team | None = None,
    changes: Iterable[Change] = (),
) -> None:
    """Add an entry. `about` is the row that was acted on, by default the task; its team is the entry's team.

    Call this before deleting that row. An entry with no task is for superusers only.
    """
    about = _as_listed(about) if about else team or task
    team = team or _team_of(about)
    entry = AuditEntry.objects.create(
        task=task,
        actor=actor,
        actor_name=name_of(actor) if actor else "",
        team=team,
        team_name=team.name if team else "",
        object_key=key_of(about) if about else "",
        object_name=name_of(about) if about else "",
        action=action,
        summary=summary,
        reason=reason,
    )
    texts = [(label, as_text(old), as_text(new)) for label, old, new in changes]
    AuditChange.objects.bulk_create(
        AuditChange(entry=entry, label=label, old=old, new=new) for label, old, new in texts if old != new
    )


def name_of(row: Model) -> str:
    """What the admin calls the row. A run goes by the name of its upload."""
    row = _as_listed(row)
    if isinstance(row, User):
        return row.email or row.username
    if isinstance(row, Run):
        return f"The published figures of {row.system}"
    return getattr(row, "name", None) or str(row)


def key_of(row: Model) -> str:
    return f"{row._meta.label_lower}:{row.pk}"


def as_text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case datetime():
            return exact(value)
        case Model():
            return name_of(value)
        case list() | tuple() | QuerySet():
            return ", ".join(map(as_text, value))
    # Browsers send a text's line breaks as CRLF.
    return str(value).replace("\r\n", "\n")


def _as_listed(row: Model) -> Model:
    return getattr(row, settings.UPLOAD_OF_RUN, row) if isinstance(row, Run) else row


def _team_of(row: Model | None) -> Team | None:
    if isinstance(row, Team):
        return row
    return getattr(row.system if isinstance(row, Run) else row, "team", None)


def watch() -> None:
    pre_delete.connect(_forget, sender=User)


def _forget(instance: User, **_: Any) -> None:
    """Put a pseudonym in place of a person's addresses. An organizer stays named as the actor."""
    acted = AuditEntry.objects.filter(actor=instance)
    addresses = {
        instance.email,
        instance.username,
        *instance.emailaddress_set.values_list("email", flat=True),  # type: ignore[attr-defined]
        *acted.values_list("actor_name", flat=True),
        *AuditEntry.objects.filter(object_key=key_of(instance)).values_list("object_name", flat=True),
    }
    alias = erasing.pseudonym(name_of(instance))
    for address in addresses:
        if "@" in address:
            erasing.replace(AuditEntry.objects.all(), ["summary", "reason", "object_name"], address, alias)
            erasing.replace(AuditChange.objects.all(), ["label", "old", "new"], address, alias)
            erasing.replace(LogEntry.objects.all(), ["object_repr"], address, alias)
    if not instance.is_staff:
        acted.update(actor_name=alias)
