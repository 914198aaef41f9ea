"""Moving and removing members, deleting accounts, and what follows when a member has gone."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from leaderboard import audit, mail, preconditions
from leaderboard.errors import Conflict, Invalid
from leaderboard.locks import lock_team
from leaderboard.models import Membership, Team
from leaderboard.participants import accounts, former, teams
from leaderboard.preconditions import Seen
from submissions.edition.deleting import delete_with_parts, lost_with
from submissions.rules import binding


def drop(team: Team, user: User, *, actor: User | None) -> bool:
    """End a membership, with the team locked. True if the team went with it."""
    team.memberships.filter(user=user).delete()
    return _close_behind(team, actor=actor)


def lost_with_a_member(team: Team) -> str:
    """A warning if the team is deleted when one member goes. Otherwise empty."""
    if team.memberships.count() != 1 or binding.why_bound(team):
        return ""
    return f"“{team.name}” has no other member, so it will be deleted. {lost_with(team)}"


def _close_behind(team: Team, *, actor: User | None) -> bool:
    """An emptied team is deleted and frees its name, unless results or a suspension are held under it."""
    teams.revoke_invitation(team)
    if team.memberships.exists() or binding.why_bound(team):
        return False
    summary = f"The team “{team.name}” was deleted, since its last member had gone."
    audit.record(team.task, actor, "delete-team", summary, about=team)
    delete_with_parts(team)
    return True


@transaction.atomic
def move(membership: Membership, team: Team, *, actor: User | None, reason: str) -> None:
    """An unused team goes with its last member."""
    if team.task_id != membership.task_id:
        raise Invalid("That team is in another task.", field="team")
    if team == membership.team:
        raise Invalid("They are in that team already.", field="team")
    locked = {each.pk: lock_team(each) for each in sorted((membership.team, team), key=lambda each: each.pk)}
    before = locked[membership.team_id]
    teams.check_is_member(before, membership.user)
    summary = f"{membership.user.email} was moved from “{before.name}” to “{team.name}”."
    change = audit.Change("Team", before.name, team.name)
    audit.record(team.task, actor, "move-member", summary, reason=reason, about=team, changes=[change])
    # Before the move, so that the person is told once.
    for each in (before, team):
        mail.to_team(each, "A member was moved", summary)
    membership.team = team
    membership.save(update_fields=["team"])
    membership.earlier.filter(team=team).delete()
    _close_behind(before, actor=actor)


@transaction.atomic
def remove(membership: Membership, *, actor: User | None, reason: str) -> None:
    """The person is then free to found or join another team. An unused team goes with its last member."""
    team = lock_team(membership.team)
    teams.check_is_member(team, membership.user)
    summary = f"{membership.user.email} was removed from “{team.name}” by the organizers."
    audit.record(team.task, actor, "remove-member", summary, reason=reason, about=team)
    mail.to_team(team, "A member was removed from your team", summary)
    drop(team, membership.user, actor=actor)


def shown_on_deleting(user: User) -> dict[str, object]:
    return {
        f"What is deleted in {each.task.slug}": lost_with_a_member(each.team)
        for each in user.memberships.all()
    }


@transaction.atomic
def delete_account(user: User, *, actor: User | None = None, seen: Seen | None = None) -> None:
    """Remove the person, their tokens and memberships. `actor` is the operator, if it is not their own act.

    No team can hold them back, so the organizers are told if one was binding them.
    """
    if obstacle := accounts.why_indispensable(user):
        raise Conflict(obstacle)
    theirs = Team.objects.filter(Q(memberships__user=user) | Q(former_members__user=user))
    locked = [lock_team(each) for each in theirs.distinct().order_by("pk")]
    preconditions.check(seen, shown_on_deleting(user))
    for team in locked:
        is_member = team.memberships.filter(user=user).exists()
        summary = f"The account of a {'' if is_member else 'former '}member of “{team.name}” was deleted."
        if why := binding.why_bound(team):
            former.keep_trace(user, team)
            summary += f" The team {why}."
            mail.to_organizers(team.task, "A participant's account was deleted", summary)
        audit.record(team.task, actor or user, "leave-team", summary, about=team)
        if is_member:
            drop(team, user, actor=actor or user)
    if actor:
        audit.record(None, actor, "delete-account", f"The account {user.email} was deleted.", about=user)
    user.former_memberships.all().delete()
    user.delete()
