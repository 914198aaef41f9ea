"""Deleting trial tasks, unused phases and unused teams. Stored files stay: other tasks may share them."""

import logging

from django.contrib.auth.models import User
from django.db import transaction

from leaderboard import audit, teams
from leaderboard.errors import Conflict, NotAllowed
from leaderboard.models import Phase, Run, Task, Team
from leaderboard.runs import lock_unpublished
from submissions.models import Submission

logger = logging.getLogger(__name__)


@transaction.atomic
def delete_task(task: Task, *, actor: User) -> None:
    if task.teams.exists() and not actor.is_superuser:
        raise NotAllowed("Teams have entered this task, so only the site's operator can delete it.")
    for phase in task.phases.select_for_update(no_key=True):
        if phase.is_published:
            raise Conflict(f"The results of {phase.name} are published. Unpublish them first.")
    Submission.objects.filter(phase__task=task).delete()
    Run.objects.filter(phase__task=task).delete()
    # The audit log goes with the task.
    logger.info("task=%s deleted by user=%s", task.slug, actor.pk)
    task.delete()


@transaction.atomic
def delete_phase(phase: Phase, *, actor: User | None) -> None:
    lock_unpublished(phase)
    if phase.submissions.filter(is_check=False).exclude(team=None).exists():
        raise Conflict(f"Teams have submitted to {phase.name}, so it stays. You can close it instead.")
    audit.record(phase.task, actor, "delete-phase", f"The phase {phase.name} was deleted.")
    phase.submissions.all().delete()
    phase.runs.all().delete()
    phase.delete()


@transaction.atomic
def delete_team(team: Team, *, actor: User | None, reason: str) -> None:
    teams.lock(team)
    if team.submissions.filter(is_check=False).exists() or Run.objects.filter(system__team=team).exists():
        raise Conflict("This team has submitted, so it stays. You can suspend it and disqualify its runs.")
    audit.record(team.task, actor, "delete-team", f"The team “{team.name}” was deleted.", reason=reason)
    team.submissions.all().delete()
    team.systems.all().delete()
    team.delete()
