"""Removing the files that nothing refers to, expired logins and unused viewer pages, while the site runs."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Q
from django.utils import timezone

from leaderboard.models import Run, ViewerSet
from leaderboard.storage import inventory
from leaderboard.storage.files import deletion_mark

_KEEP_UNREAD_PAGES = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Pruned:
    sizes: dict[str, int]  # the bytes of each file, by its path
    logins: int
    viewer_sets: int


def prune(*, dry_run: bool = False, progress: Callable[[], None] = lambda: None) -> Pruned:
    """What was removed, or would be. `progress` is called for each file looked at."""
    # A file is stored before its row, at worst a whole job earlier.
    cutoff = timezone.now() - timedelta(hours=1, seconds=settings.JOB_SECONDS)
    with inventory.snapshot():
        kept = set(map(inventory.digest_in, inventory.needed())) | _scored_with()
    sizes = {}
    # An empty database beside a full storage is a wrong DATABASE_URL, or a restore still to come.
    for path in inventory.stored_paths() if User.objects.exists() or kept else ():
        progress()
        # Drafts come and go, and another pruning may be ahead.
        with suppress(FileNotFoundError):
            if inventory.digest_in(path) not in kept and _is_older(path, cutoff):
                size = default_storage.size(path)
                if dry_run or _delete_if_older(path, cutoff):
                    sizes[path] = size
    expired = Session.objects.filter(expire_date__lt=timezone.now())
    unread = Q(used_at__lt=timezone.now() - _KEEP_UNREAD_PAGES)
    unused = ViewerSet.objects.filter(unread | Q(result__current_for=None))
    pruned = Pruned(sizes, expired.count(), unused.count())
    if not dry_run:
        expired.delete()
        unused.delete()
    return pruned


def _scored_with() -> set[str]:
    """A stale run is still viewed and analysed with the gold that scored it."""
    signatures = Run.objects.exclude(result=None).values_list("result__signed", flat=True).iterator(200)
    return {d for signed in signatures for part in ("gold", "input") for d in signed.get(part, {}).values()}


def _is_older(path: str, cutoff: datetime) -> bool:
    return default_storage.exists(path) and default_storage.get_modified_time(path) < cutoff


def _delete_if_older(path: str, cutoff: datetime) -> bool:
    """Whoever stores the same file meanwhile waits for the mark to go, and then stores it again."""
    default_storage.save(deletion_mark(path), ContentFile(b""))
    try:
        if is_old := _is_older(path, cutoff):
            default_storage.delete(path)
        return is_old
    finally:
        default_storage.delete(deletion_mark(path))
