"""Deleting trial tasks, and unused phases, teams and systems. Stored files stay: others may share them."""

import logging

from django.contrib.auth.models import User
from django.db import transaction

from leaderboard import audit, mail, preconditions
from leaderboard.errors import Conflict, NotAllowed
from leaderboard.locks import lock_team, lock_unpublished
from leaderboard.models import Phase, Run, System, Task, Team
from leaderboard.organizing.wording import counted
from leaderboard.participants import systems
from leaderboard.preconditions import Seen
from submissions.models import Submission
from submissions.rules import binding, placing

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
    summary = f"The task “{task.title}” ({task.slug}) was deleted, with its audit log."
    audit.record(None, actor, "delete-task", summary, about=task)
    logger.info("task=%s deleted by user=%s", task.slug, actor.pk)
    task.delete()


def has_entries(phase: Phase) -> bool:
    return phase.submissions.filter(is_check=False).exclude(team=None).exists()


@transaction.atomic
def delete_phase(phase: Phase, *, actor: User | None) -> None:
    lock_unpublished(phase)
    if later := phase.post_evaluations.first():
        raise Conflict(f"{later.name} is the post-evaluation of {phase.name}. Delete that phase first.")
    if has_entries(phase):
        raise Conflict(f"Teams have submitted to {phase.name}, so it stays. You can close it instead.")
    audit.record(phase.task, actor, "delete-phase", f"The phase {phase.name} was deleted.", about=phase)
    phase.submissions.all().delete()
    phase.runs.all().delete()
    phase.delete()


@transaction.atomic
def delete_team(team: Team, *, actor: User | None, reason: str) -> None:
    team = lock_team(team)
    if binding.has_used_an_attempt(team):
        raise Conflict("This team has submitted, so it stays. You can suspend it and disqualify its runs.")
    summary = f"The team “{team.name}” was deleted."
    audit.record(team.task, actor, "delete-team", summary, reason=reason, about=team)
    mail.to_team(team, "Your team was deleted", f"The organizers of {team.task.title} deleted “{team.name}”.")
    delete_with_parts(team)


def lost_with(team: Team) -> str:
    """What `delete_with_parts` takes besides the team, in a sentence or two."""
    parts = [
        f"the system “{system.name}”{' and its fact sheet' if system.facts else ''}"
        for system in team.systems.all()
    ]
    counts = {
        "check": team.submissions.filter(is_check=True).count(),
        "unscored upload": team.submissions.filter(is_check=False).count(),
        "grant": team.grants.count(),
        "extension": team.extensions.count(),
    }
    parts += [counted(count, noun) for noun, count in counts.items() if count]
    return (f"These go with it: {'; '.join(parts)}. " if parts else "") + "This cannot be undone."


def delete_with_parts(team: Team) -> None:
    team.submissions.all().delete()
    team.systems.all().delete()
    team.delete()


def is_imported(system: System) -> bool:
    return system.team_id is None and not system.submissions.exists()


def shown_of_system(system: System) -> dict[str, object]:
    """What is lost with the system."""
    labels = dict(system.task.fact_fields.values_list("slug", "label"))
    facts = {f"The answer to “{labels.get(slug, slug)}”": text for slug, text in system.facts.items()}
    return preconditions.state_of(system, ["name", "url", "track"]) | facts


@transaction.atomic
def delete_system(system: System, *, actor: User | None, seen: Seen | None = None) -> None:
    """Imported figures go with their system. Rejected uploads stay, without it."""
    # Or else an upload that arrives meanwhile would lose its system, and never be scored.
    systems.lock(system)
    preconditions.check(seen, lost := shown_of_system(system))
    if is_imported(system):
        systems.lock_unfrozen(system)
        system.runs.all().delete()
    if not placing.is_unused(system):
        raise Conflict("This system has submissions, so it stays.")
    summary = f"The system “{system.name}” was deleted."
    changes = [audit.Change(label, value, None) for label, value in lost.items() if value]
    audit.record(system.task, actor, "delete-system", summary, about=system, changes=changes)
    system.submissions.filter(status=Submission.Status.REJECTED).update(system=None)
    system.delete()
