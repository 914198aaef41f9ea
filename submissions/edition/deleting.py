"""Deleting trial tasks, and unused phases, teams and systems. Stored files stay: others may share them."""

import logging

from django.contrib.auth.models import User
from django.db import transaction

from leaderboard import audit
from leaderboard.errors import Conflict, NotAllowed
from leaderboard.locks import lock_team, lock_unpublished
from leaderboard.models import Phase, Run, System, Task, Team
from leaderboard.participants import systems
from submissions.models import Submission

logger = logging.getLogger(__name__)


@transaction.atomic
def delete_task(task: Task, *, actor: User) -> None:
    if task.teams.exists() and not actor.is_superuser:
        raise NotAllowed("Teams have entered this task, so only the site's operator can delete it.")
    # Teams before phases, as an upload takes them.
    list(task.teams.select_for_update(no_key=True))
    for phase in task.phases.select_for_update(no_key=True):
        if phase.is_published:
            raise Conflict(f"The results of {phase.name} are published. Unpublish them first.")
    Submission.objects.filter(phase__task=task).delete()
    Run.objects.filter(phase__task=task).delete()
    # The audit log goes with the task.
    logger.info("task=%s deleted by user=%s", task.slug, actor.pk)
    task.delete()


def has_entries(phase: Phase) -> bool:
    return phase.submissions.filter(is_check=False).exclude(team=None).exists()


@transaction.atomic
def delete_phase(phase: Phase, *, actor: User | None) -> None:
    lock_unpublished(phase)
    if has_entries(phase):
        raise Conflict(f"Teams have submitted to {phase.name}, so it stays. You can close it instead.")
    audit.record(phase.task, actor, "delete-phase", f"The phase {phase.name} was deleted.")
    phase.submissions.all().delete()
    phase.runs.all().delete()
    phase.delete()


def has_submitted(team: Team) -> bool:
    return team.submissions.filter(is_check=False).exists()


@transaction.atomic
def delete_team(team: Team, *, actor: User | None, reason: str) -> None:
    lock_team(team)
    if has_submitted(team):
        raise Conflict("This team has submitted, so it stays. You can suspend it and disqualify its runs.")
    audit.record(team.task, actor, "delete-team", f"The team “{team.name}” was deleted.", reason=reason)
    delete_with_parts(team)


def delete_with_parts(team: Team) -> None:
    team.submissions.all().delete()
    team.systems.all().delete()
    team.delete()


def is_imported(system: System) -> bool:
    return system.team_id is None and not system.submissions.exists()


@transaction.atomic
def delete_system(system: System, *, actor: User | None) -> None:
    """Imported figures go with their system. Rejected uploads stay, without it."""
    # Or else an upload that arrives meanwhile would lose its system, and never be scored.
    systems.lock(system)
    if is_imported(system):
        systems.lock_unfrozen(system)
        system.runs.all().delete()
    if system.runs.exists() or system.submissions.exclude(status=Submission.Status.REJECTED).exists():
        raise Conflict("This system has submissions, so it stays.")
    audit.record(system.task, actor, "delete-system", f"The system “{system.name}” was deleted.")
    system.submissions.filter(status=Submission.Status.REJECTED).update(system=None)
    system.delete()
