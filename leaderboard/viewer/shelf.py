"""The prepared pages in the database: asking for them, storing them within a limit, and reading one."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from leaderboard import background
from leaderboard.models import Result, ViewerPage, ViewerSet
from leaderboard.viewer.pages import VERSION, Page, Prepared
from scoring.limits import MB

Status = ViewerSet.Status

# A failure is tried again, and a use is noted, at most this often.
_AN_HOUR = timedelta(hours=1)


def request(result: Result, dataset: str, setting: str, *, signed_in: bool) -> ViewerSet | None:
    """The set, which is queued if it does not exist. None if too many wait already."""
    key = {"result": result, "dataset": dataset, "setting": setting, "version": VERSION}
    found = ViewerSet.objects.filter(**key).first()
    if found and found.used_at < timezone.now() - _AN_HOUR:
        same = ViewerSet.objects.filter(pk=found.pk)
        if found.status == Status.FAILED:
            same.delete()
            found = None
        else:
            same.update(used_at=timezone.now())
    if found and found.status != Status.WAITING:
        return found
    places = background.places(signed_in=signed_in)
    with transaction.atomic():
        if not found and ViewerSet.objects.filter(status=Status.WAITING).count() >= places:
            return None
        found = found or ViewerSet.objects.get_or_create(None, **key)[0]
        # Without its result or task: a reader's wish costs no team its turn, and mails no organizer.
        background.request("view", once=True, pages=found.pk)
    return found


def store(wanted: ViewerSet, prepared: Prepared) -> None:
    """Keep the pages, and drop the sets that were used longest ago to make room. Call it in a transaction."""
    size = sum(len(content) for *_, content in prepared.pages)
    if size > settings.VIEWER_BYTES:
        fail(wanted.pk, f"They need more than the limit of {settings.VIEWER_BYTES // MB} MB")
        return
    ready = {"status": Status.READY, "document_ids": prepared.document_ids, "size": size}
    if not ViewerSet.objects.filter(pk=wanted.pk, status=Status.WAITING).update(
        **ready, used_at=timezone.now()
    ):
        return
    others = ViewerSet.objects.filter(status=Status.READY).exclude(pk=wanted.pk).order_by("-used_at", "-pk")
    for pk, other in list(others.values_list("pk", "size")):
        size += other
        if size > settings.VIEWER_BYTES:
            ViewerSet.objects.filter(pk=pk).delete()
    rows = (
        ViewerPage(of=wanted, document=document, part=part, last_sentence=last, content=content)
        for document, part, last, content in prepared.pages
    )
    ViewerPage.objects.bulk_create(rows, batch_size=100)


def fail(pk: int, cause: str) -> None:
    waiting = ViewerSet.objects.filter(pk=pk, status=Status.WAITING)
    waiting.update(status=Status.FAILED, cause=cause, used_at=timezone.now())


def page(ready: ViewerSet, document: int, *, sentence: int = 1, part: int = 1) -> Page | None:
    """The first page from `part` on that reaches `sentence`, or else the document's last.

    None if the set has been dropped meanwhile.
    """
    contents = ready.pages.filter(document=document).order_by("part").values_list("content", flat=True)
    content = contents.filter(part__gte=part, last_sentence__gte=sentence).first() or contents.last()
    return Page.from_bytes(bytes(content)) if content else None
