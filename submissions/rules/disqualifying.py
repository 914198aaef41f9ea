"""Disqualifying all of a team's runs at once, and undoing that. Published results stay as they are."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from leaderboard import access, audit, mail
from leaderboard.errors import Conflict
from leaderboard.locks import lock_phase, lock_team
from leaderboard.models import Phase, Run, Team
from leaderboard.organizing.wording import counted
from leaderboard.results import ranking, runs
from submissions.models import Submission

Standing = Run.Standing


def valid(team: Team) -> QuerySet[Submission]:
    return _unpublished(team).filter(run__standing=Standing.VALID)


def disqualified_together(team: Team) -> QuerySet[Submission]:
    """Not those that were withdrawn or disqualified one by one: they have reasons of their own."""
    return _unpublished(team).filter(run__standing=Standing.DISQUALIFIED, run__out_with_team=True)


def effects_of_disqualifying(team: Team) -> list[str]:
    effects = []
    for phase, submissions in _by_phase(valid(team)).items():
        effects.append(f"{phase.name}: {_are(submissions)} disqualified.")
        for row in ranking.standings(phase, access.ORGANIZER):
            if row.system.team_id == team.pk:
                rank = f", now at rank {row.rank}," if row.rank else ""
                effects.append(f"{phase.name}: “{row.system}”{rank} leaves the leaderboard.")
    effects += _frozen(team.submissions.filter(run__standing=Standing.VALID))
    if pending := team.submissions.filter(is_check=False, status__in=Submission.PENDING).count():
        effects.append(f"Not scored yet, and so not disqualified: {counted(pending, 'upload')}.")
    if team.approved:
        effects.append("The team can still upload, and new runs count. To stop that, suspend it too.")
    return effects


def effects_of_reinstating(team: Team) -> list[str]:
    back = _by_phase(disqualified_together(team))
    effects = [f"{phase.name}: {_are(submissions)} reinstated." for phase, submissions in back.items()]
    if others := _unpublished(team).exclude(run__standing=Standing.VALID).filter(run__out_with_team=False):
        effects.append(f"Taken off one by one, and left off: {audit.as_text(others)}.")
    return effects + _frozen(team.submissions.filter(run__out_with_team=True))


@transaction.atomic
def disqualify(team: Team, *, reason: str, actor: User | None) -> int:
    """Returns the number of runs."""
    _lock(team)
    if not (submissions := valid(team)):
        raise Conflict(f"“{team.name}” has no valid run in an unpublished phase.")
    return _set(team, submissions, Standing.DISQUALIFIED, "disqualified", reason, actor)


@transaction.atomic
def reinstate(team: Team, *, reason: str, actor: User | None) -> int:
    """Undo `disqualify`. Returns the number of runs."""
    _lock(team)
    if not (submissions := disqualified_together(team)):
        raise Conflict(
            f"No run of “{team.name}” in an unpublished phase was disqualified with all the others."
        )
    return _set(team, submissions, Standing.VALID, "reinstated", reason, actor)


def _set(
    team: Team,
    submissions: QuerySet[Submission],
    standing: Standing,
    verb: str,
    reason: str,
    actor: User | None,
) -> int:
    for submission in submissions:
        assert submission.run
        change = audit.Change("Standing", submission.run.standing, standing.value)
        runs.set_standing(submission.run, standing, reason=reason, with_team=True)
        summary = f"{submission} was {verb} in {submission.phase.name}, with its team's other runs."
        audit.record(
            team.task, actor, standing.value, summary, reason=reason, about=submission, changes=[change]
        )
    lines = [f"{phase.name}: {audit.as_text(each)}" for phase, each in _by_phase(submissions).items()]
    notice = "\n".join([f"These runs of “{team.name}” were {verb}.", *lines, ""])
    mail.to_team(team, f"Your team's runs were {verb}", f"{notice}\nThe organizers' reason: {reason}")
    return len(submissions)


def _lock(team: Team) -> None:
    lock_team(team)
    for phase in team.task.phases.order_by("pk"):
        lock_phase(phase)


def _unpublished(team: Team) -> QuerySet[Submission]:
    scored = team.submissions.filter(run__isnull=False, phase__published_at=None)
    return scored.select_related("run__phase", "phase").order_by("pk")


def _by_phase(submissions: QuerySet[Submission]) -> dict[Phase, list[Submission]]:
    grouped: dict[Phase, list[Submission]] = {}
    for submission in submissions:
        grouped.setdefault(submission.phase, []).append(submission)
    return grouped


def _are(submissions: list[Submission]) -> str:
    numbers = ", ".join(str(each.pk) for each in submissions)
    return f"submissions {numbers} are" if submissions[1:] else f"submission {numbers} is"


def _frozen(submissions: QuerySet[Submission]) -> list[str]:
    published = _by_phase(submissions.exclude(phase__published_at=None).select_related("phase"))
    return [f"{phase.name} is published, so the team's runs there stay as they are." for phase in published]
