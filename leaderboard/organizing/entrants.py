"""What organizers do to teams, their members and their systems."""

from django.contrib.auth.models import User
from django.db import transaction

from leaderboard import audit, mail
from leaderboard.errors import Conflict, Invalid
from leaderboard.models import System, Task, Team, Track
from leaderboard.participants import accounts, former, systems, teams


@transaction.atomic
def add_team(
    task: Task, name: str, email: str, *, recognized: bool, actor: User | None
) -> tuple[Team, accounts.Admitted]:
    """An approved team and its first member."""
    team = found(task, name, actor=actor)
    return team, add_member(team, email, recognized=recognized, actor=actor)


def found(task: Task, name: str, *, affiliation: str = "", approved: bool = True, actor: User | None) -> Team:
    """Give it a member in the same transaction."""
    team = teams.found(task, name, affiliation=affiliation, approved=approved)
    audit.record(task, actor, "add-team", f"The team “{team.name}” was added.", about=team)
    return team


@transaction.atomic
def add_member(team: Team, email: str, *, recognized: bool, actor: User | None) -> accounts.Admitted:
    member = accounts.admit(email, recognized=recognized)
    teams.add_member(team, member.user)
    former.of(member.user, team.task).delete()
    summary = f"{member.user.email} was added to “{team.name}”."
    audit.record(team.task, actor, "add-member", summary, about=team)
    return member


@transaction.atomic
def move_system(system: System, track: Track, *, actor: User | None, reason: str) -> None:
    """Its runs and its used attempts go with it."""
    if track.task_id != system.task_id:
        raise Invalid("That track is in another task.", field="track")
    systems.lock(system)
    if system.track == track:
        raise Conflict(f"“{system.name}” is in the {track} track already.", field="track")
    systems.lock_unfrozen(system)
    summary = f"The system “{system.name}” was moved from {system.track} to {track}."
    change = audit.Change("Track", system.track, track)
    system.track = track
    system.save(update_fields=["track"])
    audit.record(system.task, actor, "move-system", summary, reason=reason, about=system, changes=[change])
    if system.team:
        body = f"{summary} Its runs and the attempts that it has used moved with it."
        mail.to_team(system.team, "Your system was moved to another track", body)
