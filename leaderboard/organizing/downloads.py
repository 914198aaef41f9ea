"""The files that a phase offers. `gold.changes` adds them, once a job has searched them for gold."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max

from leaderboard import audit
from leaderboard.errors import Conflict, Invalid
from leaderboard.locks import lock_phase
from leaderboard.models import Download, Phase
from leaderboard.models.validation import unused_slug
from leaderboard.organizing.download_kinds import GENERATED, KINDS, SPAN_KINDS

__all__ = ["GENERATED", "KINDS", "check_title", "offer_file", "remove_download"]


def check_title(phase: Phase, title: str) -> None:
    is_usual = any(kind.title == title for kind in KINDS if kind not in SPAN_KINDS)
    if is_usual or phase.downloads.filter(slug__in=GENERATED, title=title).exists():
        raise Invalid("The site makes that download itself. Choose another title.", field="title")


def offer_file(
    phase: Phase, *, title: str, file_name: str, blob: str, size: int, holds_gold: bool, actor: User | None
) -> str:
    """Offer a stored file, in place of one with the same title. Lock the phase. Returns what was done."""
    earlier = phase.downloads.filter(title=title).first()
    last = phase.downloads.aggregate(last=Max("position", default=0))["last"]
    taken = {*GENERATED, *phase.downloads.values_list("slug", flat=True)}
    download = earlier or Download(
        phase=phase,
        title=title,
        slug=unused_slug(title, taken, fallback="file"),
        position=max(last + 1, len(KINDS)),
    )
    changes = [
        audit.Change("File", earlier and earlier.file_name, file_name),
        audit.Change("Bytes", earlier and earlier.size, size),
        audit.Change("Holds gold", earlier and earlier.holds_gold, holds_gold),
    ]
    download.file_name, download.blob, download.size, download.holds_gold = file_name, blob, size, holds_gold
    download.save()
    summary = f"The download “{title}” of {phase.name} was {'replaced' if earlier else 'added'}."
    audit.record(phase.task, actor, "download", summary, about=phase, changes=changes)
    return summary


@transaction.atomic
def remove_download(download: Download, *, actor: User | None) -> None:
    """Refuses if its file has been replaced since `download` was read."""
    phase = lock_phase(download.phase)
    if not phase.downloads.filter(pk=download.pk, blob=download.blob).delete()[0]:
        raise Conflict(f"The download “{download}” has just been replaced or removed.")
    summary = f"The download “{download}” of {phase.name} was removed."
    changes = [audit.Change("File", download.file_name, None)]
    audit.record(phase.task, actor, "download", summary, about=phase, changes=changes)
