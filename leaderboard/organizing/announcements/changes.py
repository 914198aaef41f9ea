"""Writing an announcement, publishing it and taking it back."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from leaderboard import audit, preconditions
from leaderboard.errors import Conflict
from leaderboard.models import Announcement, Mail, Task
from leaderboard.models.validation import save_valid
from leaderboard.organizing.wording import counted

Status = Announcement.Status


@transaction.atomic
def write(task: Task, *, title: str, body: str, actor: User | None) -> Announcement:
    """A new draft. Sending the same form again gives the same draft."""
    Task.objects.select_for_update(no_key=True).get(pk=task.pk)
    if same := task.announcements.filter(status=Status.DRAFT, title=title, body=body).first():
        return same
    draft = save_valid(Announcement(task=task, title=title, body=body))
    _log(draft, actor, "draft-announcement", "was drafted.", changes=[audit.Change("Text", None, body)])
    return draft


def edit(announcement: Announcement, fields: list[str]) -> None:
    """Save these fields of the locked row. The caller logs the edit."""
    if fields:
        announcement.edited_at, announcement.outdated = timezone.now(), False
        announcement.save(update_fields=[*fields, "edited_at", "outdated"])


@transaction.atomic
def publish(announcement: Announcement, *, actor: User | None) -> None:
    preconditions.hold(announcement)
    if announcement.is_published:
        raise Conflict("It is published already.")
    announcement.status, announcement.outdated = Status.PUBLISHED, False
    announcement.published_at = announcement.published_at or timezone.now()
    announcement.save()
    text = audit.Change("Text", None, announcement.body)
    _log(announcement, actor, "publish-announcement", "was published.", changes=[text])


@transaction.atomic
def withdraw(announcement: Announcement, *, reason: str, actor: User | None) -> int:
    """Hide it, and stop its mail that still waits. Returns the number of those messages."""
    preconditions.hold(announcement)
    if not announcement.is_published:
        raise Conflict("It is not published.")
    announcement.status = Status.WITHDRAWN
    announcement.save(update_fields=["status"])
    # Locked, so that no sender claims one in between.
    waiting = announcement.outbox.select_for_update().filter(status=Mail.Status.WAITING)
    readers = dict(waiting.values_list("pk", "user"))
    Mail.objects.filter(pk__in=readers).delete()
    announcement.mailed_to.remove(*readers.values())
    stopped = f" That stopped {counted(len(readers), 'message')}." if readers else ""
    _log(announcement, actor, "withdraw-announcement", f"was withdrawn.{stopped}", reason=reason)
    return len(readers)


@transaction.atomic
def discard(draft: Announcement, *, actor: User | None) -> None:
    preconditions.hold(draft)
    if draft.status != Status.DRAFT:
        raise Conflict("It has been published, so it stays on record. You can withdraw it.")
    text = audit.Change("Text", draft.body, None)
    _log(draft, actor, "discard-announcement", "was discarded as a draft.", changes=[text])
    draft.delete()


def _log(
    announcement: Announcement,
    actor: User | None,
    action: str,
    deed: str,
    *,
    reason: str = "",
    changes: Iterable[audit.Change] = (),
) -> None:
    summary = f"The announcement “{announcement}” {deed}"
    audit.record(
        announcement.task, actor, action, summary, about=announcement, reason=reason, changes=changes
    )
