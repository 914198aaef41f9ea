"""Queuing a stored upload again. It keeps its time of receipt, and takes its attempt back."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from leaderboard import audit, preconditions
from leaderboard.errors import Conflict, NotAllowed, OverLimit
from leaderboard.locks import lock_team, lock_unpublished
from leaderboard.models import Phase
from leaderboard.participants import teams
from leaderboard.preconditions import Seen
from submissions.intake import bases, pages, receipt
from submissions.models import Submission
from submissions.rules import placing, quotas


@transaction.atomic
def retry(submission: Submission, *, actor: User | None) -> None:
    """An organizer's second try at an upload that failed by the site's fault."""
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
    audit.record(phase.task, actor, "retry", f"{submission} was queued again.", about=submission)
    _requeue(submission)


@transaction.atomic
def confirm(held: Submission, user: User, *, seen: Seen | None = None) -> Submission:
    """A team's answer that it wants a held upload scored. Answering twice uses one attempt."""
    if held.team is None or held.is_check:
        raise Conflict(f"{held} is not waiting for an answer.")
    team = teams.lock_as_member(held.team, user)
    phase = lock_unpublished(held.phase)
    held.refresh_from_db()
    if held.status in Submission.CHARGED:
        return held
    if not held.held or held.system is None:
        raise Conflict(f"{held} is not waiting for an answer. Upload the file again.")
    preconditions.check(seen, pages.shown_when_held(held))
    teams.check_can_upload(team)
    if why := why_too_late(phase):
        raise NotAllowed(why, code="closed")
    system = placing.plan(phase.task, team, held.system.name, placing.track_when_confirmed(held))
    bases.admit(phase, team, held.base, move_heads=held.move_heads)
    try:
        # As of its receipt, with every later attempt counted: else held uploads could be saved up.
        held.uses_grant = quotas.reserve(phase, team, system, at=held.received_at)
    except OverLimit as refusal:
        message = f"Your team has since used the attempts that were left when {str(held).lower()} arrived."
        raise OverLimit(f"{message} Upload it again once you have one.", code=refusal.code) from refusal
    placing.place(held, system)
    held.held = held.asks_first = False
    return _requeue(held)


def why_too_late(phase: Phase) -> str:
    """Empty if a held upload can still be confirmed. The deadline is no reason: the upload met it."""
    if phase.is_published or phase.task.archived:
        return f"{phase.name} is over and its results are final."
    return phase.why_withheld


def _requeue(submission: Submission) -> Submission:
    submission.status, submission.reason, submission.finished_at = Submission.Status.QUEUED, "", None
    submission.report_data = {}
    return receipt.enqueue(submission)
