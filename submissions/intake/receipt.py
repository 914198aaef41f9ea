"""What every upload goes through, whoever sends it: its own limits, its row, and its place in the queue."""

import logging
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File

from leaderboard.errors import Conflict, Invalid, TooLarge
from leaderboard.models import Phase, Team, Track
from leaderboard.storage import files
from scoring.names import tidy
from scoring.settings import Rules
from submissions.models import Job, Submission
from submissions.queue import turns
from submissions.verdicts import storable

logger = logging.getLogger("submissions.intake")


@dataclass(frozen=True, slots=True, kw_only=True)
class Upload:
    file: "File[bytes]"
    track: Track
    # A check needs none. If it names one, it is refused where a submission would be.
    system: str = ""
    partial: bool = False
    move_heads: bool = False
    note: str = ""
    # The id of the submission whose files stand in for the datasets that the zip lacks.
    base: int | None = None
    # Sending the same key again returns the first submission instead of making another.
    idempotency_key: str = ""


def check_acceptable(phase: Phase, upload: Upload) -> None:
    if upload.file.size > settings.MAX_UPLOAD_BYTES:
        raise TooLarge.upload(upload.file.size)
    if not phase.datasets.exclude(gold="").exists():
        raise Conflict(f"{phase.name} has no data yet. The organizers must upload its gold.", code="no-data")
    if upload.move_heads and phase.rules is not Rules.COREFUD:
        message = f"The gold of {phase.name} has no heads, so only spans count. Do not have heads derived."
        raise Invalid(message, field="move_heads")
    if not is_key(upload.idempotency_key):
        raise Invalid("An idempotency key is at most 100 printable characters.")


def is_key(text: str) -> bool:
    return len(text) <= 100 and text.isprintable()


def store(phase: Phase, user: User | None, upload: Upload, *, team: Team | None, at: datetime) -> Submission:
    """Store the file as received, and return its unsaved submission. This is slow, so hold no lock."""
    return Submission(
        phase=phase,
        team=team,
        track=upload.track,
        user=user,
        received_at=at,
        file_name=storable(upload.file.name or "upload.zip")[-255:],
        size=upload.file.size,
        blob=files.put_blob(upload.file),
        sent_for=storable(tidy(upload.system))[:80],
        partial=upload.partial,
        move_heads=upload.move_heads,
        note=storable(upload.note)[:200],
        idempotency_key=upload.idempotency_key,
    )


def enqueue(submission: Submission) -> Submission:
    submission.save()
    turns.enqueue(Job.UPLOAD, submission=submission)
    logger.info("submission=%s received: %s bytes for %s", submission.pk, submission.size, submission.phase)
    return submission
