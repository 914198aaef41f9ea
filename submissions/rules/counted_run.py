"""Choosing the submission that counts for a system."""

from django.contrib.auth.models import User

from leaderboard import access
from leaderboard.errors import Conflict, NotAllowed
from leaderboard.models import Phase, Run
from leaderboard.results import runs
from submissions.models import Submission
from submissions.rules import deadlines


def is_choosable(submission: Submission) -> bool:
    run, phase = submission.run, submission.phase
    teams_choose = phase.counted == Phase.Counted.CHOSEN and not phase.is_published
    return teams_choose and run is not None and run.standing == Run.Standing.VALID and not run.chosen


def choose(submission: Submission, *, actor: User) -> None:
    """A team chooses until its deadline, or it could change the results after its rivals' last uploads."""
    phase, team = submission.phase, submission.team
    if submission.run is None:
        raise Conflict(f"{submission} is {submission.status}; only a scored submission can count.")
    if team and not access.manages(actor, phase.task) and (closed := deadlines.why_closed(phase, team)):
        raise NotAllowed(f"{closed} Only the organizers can now change which run counts.", code="closed")
    runs.choose(submission.run, actor=actor)
