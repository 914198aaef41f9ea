"""What organizers do to teams, their members and their systems."""

from django.contrib.auth.models import User
from django.db import transaction

from leaderboard import audit
from leaderboard.errors import Invalid
from leaderboard.models import Membership, System, Task, Team, Track
from leaderboard.participants import accounts, systems, teams


@transaction.atomic
def add_team(
    task: Task, name: str, email: str, *, recognized: bool, actor: User | None
) -> tuple[Team, accounts.Admitted]:
    """An approved team and its first member."""
    team = teams.found(task, name, approved=True)
    audit.record(task, actor, "add-team", f"The team “{team.name}” was added.")
    return team, add_member(team, email, recognized=recognized, actor=actor)


@transaction.atomic
def add_member(team: Team, email: str, *, recognized: bool, actor: User | None) -> accounts.Admitted:
    member = accounts.admit(email, recognized=recognized)
    teams.add_member(team, member.user)
    audit.record(team.task, actor, "add-member", f"{member.user.email} was added to “{team.name}”.")
    return member


@transaction.atomic
def move_member(membership: Membership, team: Team, *, actor: User | None, reason: str) -> None:
    if team.task_id != membership.task_id:
        raise Invalid("That team is in another task.", field="team")
    summary = f"{membership.user.email} was moved from “{membership.team.name}” to “{team.name}”."
    teams.revoke_invitation(membership.team)
    membership.team = team
    membership.save(update_fields=["team"])
    audit.record(team.task, actor, "move-member", summary, reason=reason)


@transaction.atomic
def remove_member(membership: Membership, *, actor: User | None, reason: str) -> None:
    team = membership.team
    membership.delete()
    teams.revoke_invitation(team)
    summary = f"{membership.user.email} was removed from “{team.name}”."
    audit.record(team.task, actor, "remove-member", summary, reason=reason)


@transaction.atomic
def move_system(system: System, track: Track, *, actor: User | None, reason: str) -> None:
    """Its runs and its used attempts go with it."""
    if track.task_id != system.task_id:
        raise Invalid("That track is in another task.", field="track")
    systems.lock(system)
    systems.lock_unfrozen(system)
    summary = f"The system “{system.name}” was moved from {system.track} to {track}."
    system.track = track
    system.save(update_fields=["track"])
    audit.record(system.task, actor, "move-system", summary, reason=reason)
