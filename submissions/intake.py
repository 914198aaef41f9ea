"""Taking an upload in. Once one of these returns, the file is stored and its job is queued."""

import logging
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.utils import timezone

from leaderboard import audit
from leaderboard.errors import Conflict, Invalid, NotAllowed, OverLimit, TooLarge
from leaderboard.locks import lock_team, lock_unpublished
from leaderboard.models import Phase, System, Team, Track
from leaderboard.models.validation import save_valid
from leaderboard.participants import systems, teams
from leaderboard.storage import files
from submissions.models import Job, Submission
from submissions.queue import turns
from submissions.rules import deadlines, quotas
from submissions.verdicts import storable

logger = logging.getLogger(__name__)
HOUR = timedelta(hours=1)


@dataclass(frozen=True, slots=True, kw_only=True)
class Upload:
    file: "File[bytes]"
    track: Track
    # Not needed for a check.
    system: str = ""
    partial: bool = False
    move_heads: bool = False
    note: str = ""
    # Sending the same key again returns the first submission instead of making another.
    idempotency_key: str = ""


def submit(phase: Phase, user: User, upload: Upload, *, at: datetime | None = None) -> Submission:
    """A team's attempt. `at` is the time of receipt, which decides the deadline and the quota."""
    at = at or timezone.now()
    team = _approved_team(user, phase)
    if (
        not team.submissions.filter(idempotency_key=upload.idempotency_key)
        .exclude(idempotency_key="")
        .exists()
    ):
        # Refuse before storing anything. A retry is let through: its first try was in time.
        deadlines.check_open(phase, team, at=at)
        _check_rate(team, is_check=False, at=at)
    submission = _store(phase, user, upload, team=team, at=at)
    with transaction.atomic():
        lock_team(team)
        if earlier := _earlier(submission, upload.system):
            return earlier
        lock_unpublished(phase)
        _correct_track(team, upload)
        submission.system = systems.get_or_create_system(team, name=upload.system, track=upload.track)
        submission.uses_grant = quotas.reserve(phase, team, submission.system, at=at)
        return _enqueue(submission)


def check(phase: Phase, user: User, upload: Upload, *, at: datetime | None = None) -> Submission:
    """The same examination from the public input alone: no attempt, no score."""
    at = at or timezone.now()
    team = _approved_team(user, phase)
    if not phase.has_opened or phase.task.archived:
        deadlines.check_open(phase, team, at=at)
    _check_rate(team, is_check=True, at=at)
    submission = _store(phase, user, upload, team=team, at=at)
    submission.is_check = True
    with transaction.atomic():
        lock_team(team)
        if earlier := _earlier(submission, ""):
            return earlier
        _check_rate(team, is_check=True, at=at)
        return _enqueue(submission)


def submit_checked(checked: Submission, user: User, *, system: str, at: datetime | None = None) -> Submission:
    """Submit the file of a check without sending it again. Asking twice makes one submission."""
    team = _approved_team(user, checked.phase)
    if checked.status != Submission.Status.CHECKED or checked.team != team:
        raise Conflict("Only your own team's successful check can be submitted this way.")
    key = f"check-{checked.pk}-{times_given_back(team, checked.blob)}"
    if earlier := team.submissions.filter(idempotency_key=key).first():
        if _same_system(earlier, system):
            return earlier
        raise Conflict(
            f"This check is already {str(earlier).lower()}, of “{earlier.system}”. "
            "To submit the file for another system, upload it again."
        )
    with files.open_blob(checked.blob) as file:
        upload = Upload(
            file=File(file, name=checked.file_name),
            track=checked.track,
            system=system,
            partial=checked.partial,
            move_heads=checked.move_heads,
            note=checked.note,
            idempotency_key=key,
        )
        return submit(checked.phase, user, upload, at=at)


def times_given_back(team: Team, blob: str) -> int:
    """For the site's own keys: sending a file again after it failed is a new try, not a repeat."""
    given_back = (Submission.Status.FAILED, Submission.Status.REJECTED)
    return team.submissions.filter(blob=blob, status__in=given_back).count()


def submit_baseline(
    phase: Phase, actor: User | None, upload: Upload, *, at: datetime | None = None
) -> Submission:
    """An organizer's upload, outside deadlines, quotas and ranks."""
    submission = _store(phase, actor, upload, team=None, at=at or timezone.now())
    with transaction.atomic():
        lock_unpublished(phase)
        name = upload.system.strip()
        submission.system = phase.task.systems.filter(team=None, name=name).first() or save_valid(
            System(task=phase.task, track=upload.track, name=name, kind=System.Kind.BASELINE)
        )
        if submission.system.kind != System.Kind.BASELINE:
            raise Invalid(f"“{name}” is the name of published figures. Choose another.", field="system")
        audit.record(phase.task, actor, "baseline", f"The baseline “{name}” was uploaded to {phase.name}.")
        return _enqueue(submission)


@transaction.atomic
def retry(submission: Submission, *, actor: User | None) -> None:
    """Queue a failed upload again. It keeps its time of receipt, and takes its attempt back."""
    team = lock_team(submission.team) if submission.team else None
    phase = lock_unpublished(submission.phase)
    submission.refresh_from_db()
    if submission.status != Submission.Status.FAILED:
        raise Conflict(f"{submission} is {submission.status}; only a failed one can be retried.")
    if team and submission.system:
        try:
            submission.uses_grant = quotas.reserve(phase, team, submission.system, at=timezone.now())
        except OverLimit as refusal:
            raise OverLimit(
                f"“{team.name}” has no attempt left for {str(submission).lower()}. "
                f"Press “Grant attempts” on the page of {phase.name}, then retry it."
            ) from refusal
    submission.status, submission.reason, submission.finished_at = Submission.Status.QUEUED, "", None
    audit.record(phase.task, actor, "retry", f"{submission} was queued again.")
    _enqueue(submission)


def _approved_team(user: User, phase: Phase) -> Team:
    team = teams.require_team(user, phase.task)
    if not team.approved:
        raise NotAllowed("Your team is waiting for the organizers' approval.", code="not-approved")
    return team


def _correct_track(team: Team, upload: Upload) -> None:
    """A system that has only had rejections may have had them for naming the wrong track."""
    for system in team.systems.filter(runs=None).exclude(track=upload.track):
        statuses = system.submissions.values_list("status", flat=True)
        if systems.is_named(system, upload.system) and set(statuses) == {Submission.Status.REJECTED}:
            system.track = upload.track
            system.save(update_fields=["track"])


def _check_rate(team: Team, *, is_check: bool, at: datetime) -> None:
    """Checks and rejected uploads cost no attempt, so they need a limit of their own."""
    limit = settings.CHECKS_PER_HOUR if is_check else settings.UPLOADS_PER_HOUR
    recent = team.submissions.filter(is_check=is_check, received_at__gt=at - HOUR).order_by("received_at")
    times = list(recent.values_list("received_at", flat=True))
    if len(times) >= limit:
        wait = int(((times[-limit] if times else at) + HOUR - at).total_seconds()) + 1
        raise OverLimit(
            f"Your team has made {limit} {'checks' if is_check else 'uploads'} within an hour. Try again in "
            f"{wait // 60 + 1} min; `corefboard check` on your own machine has no limit.",
            code="rate-limit",
            retry_after=wait,
        )


def _store(phase: Phase, user: User | None, upload: Upload, *, team: Team | None, at: datetime) -> Submission:
    """Store the file as received, outside any lock, and return its unsaved submission."""
    if upload.file.size > settings.MAX_UPLOAD_BYTES:
        raise TooLarge.upload(upload.file.size)
    if not phase.datasets.exclude(gold="").exists():
        raise Conflict(f"{phase.name} has no data yet. The organizers must upload its gold.", code="no-data")
    if len(upload.idempotency_key) > 100 or not upload.idempotency_key.isprintable():
        raise Invalid("An idempotency key is at most 100 printable characters.")
    return Submission(
        phase=phase,
        team=team,
        track=upload.track,
        user=user,
        received_at=at,
        file_name=storable(upload.file.name or "upload.zip")[-255:],
        size=upload.file.size,
        blob=files.put_blob(upload.file),
        partial=upload.partial,
        move_heads=upload.move_heads,
        note=storable(upload.note)[:200],
        idempotency_key=upload.idempotency_key,
    )


def _earlier(new: Submission, system: str) -> Submission | None:
    if not new.idempotency_key:
        return None
    earlier = Submission.objects.filter(team=new.team, idempotency_key=new.idempotency_key).first()
    if earlier is None:
        return None
    compared = ("phase_id", "track_id", "blob", "is_check", "partial", "move_heads")
    if not _same_system(earlier, system) or any(
        getattr(earlier, name) != getattr(new, name) for name in compared
    ):
        raise Conflict(
            f"That idempotency key was used for a different upload ({earlier}).", code="key-reused"
        )
    return earlier


def _same_system(earlier: Submission, name: str) -> bool:
    return earlier.system is None or systems.is_named(earlier.system, name)


def _enqueue(submission: Submission) -> Submission:
    submission.save()
    turns.enqueue(Job.UPLOAD, submission=submission)
    logger.info("submission=%s received: %s bytes for %s", submission.pk, submission.size, submission.phase)
    return submission
