"""A team's submissions and checks. Each rule applies before the file is stored, and again under the lock."""

from datetime import datetime

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.utils import timezone

from leaderboard.errors import Conflict, Declined
from leaderboard.locks import lock_unpublished
from leaderboard.models import Phase, System, Team
from leaderboard.participants import teams
from leaderboard.preconditions import Seen
from leaderboard.storage import files
from submissions.intake import bases, pages, rates, receipt, repeats
from submissions.intake.receipt import Upload
from submissions.models import Submission
from submissions.models.submissions import Lender
from submissions.rules import deadlines, gravity, placing, quotas


def submit(
    phase: Phase,
    user: User,
    upload: Upload,
    *,
    at: datetime | None = None,
    seen: Seen | None = None,
    asks_about_twin: bool = False,
    asks_about_warnings: bool = False,
) -> Submission:
    """A team's attempt. `at` is the time of receipt, which decides the deadline and the quota.

    Where there is something to ask about, the upload is held until `confirm`, and uses no attempt meanwhile.
    """
    at = at or timezone.now()
    team = teams.require_team(user, phase.task)
    with rates.counting_refusals(team, is_check=False, at=at):
        # A retry meets no rule: its first try met them all.
        if earlier := repeats.first_try(phase, team, upload, is_check=False):
            return earlier
        try:
            _admit(phase, team, upload, seen, at)
        except Declined:
            # The first try may have arrived just now, and have taken the last attempt.
            if earlier := repeats.first_try(phase, team, upload, is_check=False):
                return earlier
            raise
        submission = receipt.store(phase, user, upload, team=team, at=at)
        submission.asks_first = asks_about_warnings
        with transaction.atomic():
            team = teams.lock_as_member(team, user)
            if earlier := repeats.first_try(phase, team, upload, is_check=False):
                return earlier
            system, submission.uses_grant = _admit(lock_unpublished(phase), team, upload, seen, at)
            submission.lenders = _lenders(phase, team, upload)
            placing.place(submission, system)
            if asks_about_twin and (twin := repeats.twin(submission)):
                return _hold(submission, twin)
            return receipt.enqueue(submission)


def check(
    phase: Phase, user: User, upload: Upload, *, at: datetime | None = None, seen: Seen | None = None
) -> Submission:
    """The same examination from the public input alone: no attempt, no score."""
    at = at or timezone.now()
    team = teams.require_team(user, phase.task)
    with rates.counting_refusals(team, is_check=True, at=at):
        if earlier := repeats.first_try(phase, team, upload, is_check=True):
            return earlier
        _admit_check(phase, team, upload, seen, at)
        submission = receipt.store(phase, user, upload, team=team, at=at)
        submission.is_check = True
        with transaction.atomic():
            team = teams.lock_as_member(team, user)
            if earlier := repeats.first_try(phase, team, upload, is_check=True):
                return earlier
            _admit_check(phase, team, upload, seen, at)
            submission.lenders = _lenders(phase, team, upload)
            return receipt.enqueue(submission)


def submit_checked(
    checked: Submission, user: User, *, system: str, at: datetime | None = None, seen: Seen | None = None
) -> Submission:
    """Submit the file of a check without sending it again. Asking twice makes one submission."""
    team = teams.require_team(user, checked.phase.task)
    if checked.status != Submission.Status.CHECKED or checked.team != team:
        raise Conflict("Only your own team's successful check can be submitted this way.")
    key = f"check-{checked.pk}-{repeats.times_given_back(team, checked.blob)}"
    if earlier := team.submissions.filter(idempotency_key=key).first():
        if repeats.is_for(earlier, system):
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
            base=checked.base,
            idempotency_key=key,
        )
        # The check's page has put its own grave warnings beside the button.
        unwarned = not gravity.grave_warnings(checked.report, checked.phase)
        return submit(
            checked.phase, user, upload, at=at, seen=seen, asks_about_twin=True, asks_about_warnings=unwarned
        )


def _admit(phase: Phase, team: Team, upload: Upload, seen: Seen | None, at: datetime) -> tuple[System, bool]:
    """Refuse, or give the system as it would be and whether the attempt is a granted one. Writes nothing."""
    pages.check_unchanged(seen, team, upload)
    teams.check_can_upload(team)
    deadlines.check_open(phase, team, at=at)
    rates.check(team, is_check=False, at=at)
    receipt.check_acceptable(phase, upload)
    _lenders(phase, team, upload)
    system = placing.plan(phase.task, team, upload.system, upload.track)
    # A query needs an id, and no attempt has been used under 0.
    counted = system if system.pk else System(pk=0, name=system.name, track=system.track)
    return system, quotas.reserve(phase, team, counted, at=at)


def _admit_check(phase: Phase, team: Team, upload: Upload, seen: Seen | None, at: datetime) -> None:
    pages.check_unchanged(seen, team, upload)
    teams.check_can_upload(team)
    if not phase.has_opened or phase.is_withheld or phase.task.archived:
        deadlines.check_open(phase, team, at=at)
    rates.check(team, is_check=True, at=at)
    receipt.check_acceptable(phase, upload)
    _lenders(phase, team, upload)
    if upload.system:
        placing.plan(phase.task, team, upload.system, upload.track)


def _lenders(phase: Phase, team: Team, upload: Upload) -> list[Lender]:
    return bases.admit(phase, team, upload.base, move_heads=upload.move_heads)


def _hold(submission: Submission, twin: Submission) -> Submission:
    submission.status, submission.held, submission.finished_at = (
        Submission.Status.REJECTED,
        True,
        timezone.now(),
    )
    submission.reason = f"Your team has already submitted this very file, as {str(twin).lower()}."
    submission.save()
    placing.give_back(submission)
    return submission
