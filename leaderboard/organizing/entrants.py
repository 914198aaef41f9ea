"""What organizers do to teams, their members and their systems."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction

from leaderboard import accounts, audit, systems, teams
from leaderboard.errors import Invalid, NotAllowed
from leaderboard.models import Membership, Phase, System, Task, Team, Track
from leaderboard.runs import lock_unpublished
from leaderboard.validation import save_valid


@transaction.atomic
def add_team(task: Task, name: str, email: str, *, actor: User | None) -> tuple[Team, User, bool]:
    """An approved team, its first member, and whether that account is new."""
    team = save_valid(Team(task=task, name=name.strip(), approved=True))
    audit.record(task, actor, "add-team", f"The team “{team.name}” was added.")
    return team, *add_member(team, email, actor=actor)


@transaction.atomic
def add_member(team: Team, email: str, *, actor: User | None) -> tuple[User, bool]:
    """The account, and whether it is new and so needs a password."""
    user, is_new = accounts.get_or_create_account(email)
    teams.add_member(team, user)
    audit.record(team.task, actor, "add-member", f"{user.email} was added to “{team.name}”.")
    return user, is_new


@transaction.atomic
def move_member(membership: Membership, team: Team, *, actor: User | None, reason: str) -> None:
    if team.task_id != membership.task_id:
        raise Invalid("That team is in another task.", field="team")
    summary = f"{membership.user.email} was moved from “{membership.team.name}” to “{team.name}”."
    membership.team = team
    membership.save(update_fields=["team"])
    audit.record(team.task, actor, "move-member", summary, reason=reason)


@transaction.atomic
def remove_member(membership: Membership, *, actor: User | None, reason: str) -> None:
    team = membership.team
    membership.delete()
    if hasattr(team, "invitation"):
        # They have seen the link, and could walk back in.
        team.invitation.delete()
    summary = f"{membership.user.email} was removed from “{team.name}”."
    audit.record(team.task, actor, "remove-member", summary, reason=reason)


def password_path(membership: Membership, *, actor: User) -> str:
    """Anyone can be added to a team by address, so that alone must not hand their account over."""
    user = membership.user
    joined_freely = membership.accepted_terms_at is not None
    made_for_team = membership.joined_at - user.date_joined < timedelta(seconds=10)
    if not (joined_freely or made_for_team or actor.is_superuser):
        raise NotAllowed(f"{user.email} had an account before being added. Ask the site's operator.")
    path = accounts.password_path_for_organizer(user, organizer=actor)
    audit.record(membership.task, actor, "password-link", f"A password link was made for {user.email}.")
    return path


@transaction.atomic
def move_system(system: System, track: Track, *, actor: User | None, reason: str) -> None:
    """Its runs and its used attempts go with it."""
    if track.task_id != system.task_id:
        raise Invalid("That track is in another task.", field="track")
    if system.team:
        teams.lock(system.team)
    _lock_phases(system)
    summary = f"The system “{system.name}” was moved from {system.track} to {track}."
    system.track = track
    system.save(update_fields=["track"])
    audit.record(system.task, actor, "move-system", summary, reason=reason)


@transaction.atomic
def delete_system(system: System, *, actor: User | None) -> None:
    """Imported figures go with their system. A system with submissions stays."""
    if is_imported(system):
        _lock_phases(system)
        system.runs.all().delete()
    systems.delete_system(system)
    audit.record(system.task, actor, "delete-system", f"The system “{system.name}” was deleted.")


def is_imported(system: System) -> bool:
    return system.team_id is None and not system.submissions.exists()


def _lock_phases(system: System) -> None:
    for phase in Phase.objects.filter(pk__in=system.runs.values("phase")):
        lock_unpublished(phase)
