"""How a participant comes into a team and goes: founding, joining, leaving and being removed."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from leaderboard import audit, mail, preconditions
from leaderboard.errors import Conflict, Invalid, NotAllowed
from leaderboard.locks import lock_team
from leaderboard.models import Invitation, Task, Team
from leaderboard.participants import former, invitations, teams, terms
from leaderboard.preconditions import Seen
from leaderboard.times import exact
from submissions.edition import members
from submissions.rules import binding

INVITATION_LIFETIME = timedelta(days=7)


def shown_on_entering(task: Task, team: Team | None = None) -> dict[str, object]:
    """What a person agrees to by joining `team`, or by founding one."""
    return {"Terms": task.terms} | (shown_on_removing(team) if team else {})


def shown_on_inviting(team: Team) -> dict[str, object]:
    link = invitations.current(team)
    return teams.named(team) | {"Invitation": link and f"number {link.pk}, until {exact(link.expires_at)}"}


def shown_on_removing(team: Team) -> dict[str, object]:
    return teams.named(team) | {"Members can leave": not binding.why_bound(team)}


def shown_on_leaving(team: Team) -> dict[str, object]:
    return teams.named(team) | {"What is deleted": members.lost_with_a_member(team) or "nothing"}


@transaction.atomic
def create_team(
    task: Task,
    user: User,
    *,
    name: str,
    affiliation: str = "",
    accepts_terms: bool = False,
    terms_version: int | None = None,
    seen: Seen | None = None,
) -> Team:
    preconditions.check(seen, shown_on_entering(task))
    _check_terms(task, accepts_terms=accepts_terms, version=terms_version)
    was_suspended = any(trace.team.suspended for trace in former.traces_of(user, task))
    approved = task.approval == Task.Approval.AUTOMATIC and not was_suspended
    team = teams.found(task, name, affiliation=affiliation, approved=approved)
    audit.record(task, user, "found-team", f"{user.email} founded the team “{team.name}”.", about=team)
    _enter(team, user)
    if not approved:
        mail.to_organizers(
            task, "A team awaits approval", f"“{team.name}” asks to take part in {task.title}."
        )
    return team


@transaction.atomic
def invite(team: Team, *, by: User | None = None, seen: Seen | None = None) -> Invitation:
    """A new link for joining the team. The previous one stops working."""
    team = teams.lock_as_member(team, by) if by else lock_team(team)
    preconditions.check(seen, shown_on_inviting(team))
    teams.revoke_invitation(team)
    return Invitation.objects.create(team=team, expires_at=timezone.now() + INVITATION_LIFETIME)


@transaction.atomic
def join(
    code: str,
    user: User,
    *,
    accepts_terms: bool = False,
    terms_version: int | None = None,
    seen: Seen | None = None,
) -> Team:
    team = lock_team(invitations.find(code).team)
    # A member may have gone, and the link with them, while this waited for the lock.
    invitations.find(code)
    preconditions.check(seen, shown_on_entering(team.task, team))
    _check_terms(team.task, accepts_terms=accepts_terms, version=terms_version)
    _enter(team, user)
    audit.record(team.task, user, "join-team", f"{user.email} joined “{team.name}”.", about=team)
    return team


def check_can_enter(task: Task, user: User | None, team: Team | None = None) -> None:
    """Refuse if the person can neither join `team` nor, without one, found a team."""
    if task.archived:
        raise NotAllowed("This task is archived and takes no new participants.", code="archived")
    if user and (tie := binding.tied_to(user, task)) and tie != team:
        raise Conflict(
            f"You were a member of “{tie.name}”, which {binding.why_bound(tie)}. That team can invite you "
            "back. To take part in another, ask the organizers.",
            code="one-team",
        )


@transaction.atomic
def leave_team(team: Team, user: User, *, seen: Seen | None = None) -> bool:
    """True if the team went too, as it does with its last member."""
    team = teams.lock_as_member(team, user)
    if why := binding.why_bound(team):
        raise Conflict(f"Your team {why}, so you cannot leave it. Ask the organizers to move you.")
    preconditions.check(seen, shown_on_leaving(team))
    audit.record(team.task, user, "leave-team", f"{user.email} left “{team.name}”.", about=team)
    return members.drop(team, user, actor=user)


@transaction.atomic
def remove_member(team: Team, member: User, *, by: User, seen: Seen | None = None) -> None:
    """One member removes another. If the team binds its members, the removed one stays tied to it."""
    team = teams.lock_as_member(team, by)
    if member == by:
        raise Invalid("You cannot remove yourself. Leave the team instead.", field="email")
    teams.check_is_member(team, member)
    preconditions.check(seen, shown_on_removing(team))
    summary = f"{member.email} was removed from “{team.name}” by a teammate."
    audit.record(team.task, by, "remove-member", summary, about=team)
    mail.to_team(team, "A member was removed from your team", summary)
    if binding.why_bound(team):
        team.former_members.create(user=member)
    members.drop(team, member, actor=by)


def _enter(team: Team, user: User) -> None:
    teams.add_member(team, user, accepted_terms=True)
    # After adding: until then, the person may still be in a team that is just removing them.
    check_can_enter(team.task, user, team)
    former.of(user, team.task).delete()
    terms.record_acceptance(team.task, user)


def _check_terms(task: Task, *, accepts_terms: bool, version: int | None) -> None:
    check_can_enter(task, None)
    if task.terms_text and not accepts_terms:
        raise Invalid("Accept the task's terms to take part.", field="accepts_terms")
    if version is not None:
        terms.check_in_force(task, version)
