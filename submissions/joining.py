"""How a participant comes into a team and goes: creating, inviting, joining and leaving."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from leaderboard import mail
from leaderboard.errors import Conflict, Invalid, NotAllowed
from leaderboard.locks import lock_team
from leaderboard.models import Invitation, Task, Team
from leaderboard.participants.teams import add_member, found, revoke_invitation
from submissions.edition.deleting import delete_with_parts, has_submitted

INVITATION_LIFETIME = timedelta(days=7)


@transaction.atomic
def create_team(
    task: Task, user: User, *, name: str, affiliation: str = "", accepts_terms: bool = False
) -> Team:
    _check_can_enter(task, accepts_terms=accepts_terms)
    approved = task.approval == Task.Approval.AUTOMATIC
    team = found(task, name, affiliation=affiliation, approved=approved)
    add_member(team, user, accepted_terms=True)
    if not approved:
        mail.to_organizers(
            task, "A team awaits approval", f"“{team.name}” asks to take part in {task.title}."
        )
    return team


@transaction.atomic
def invite(team: Team) -> Invitation:
    """A new link for joining the team. The previous one stops working."""
    revoke_invitation(lock_team(team))
    return Invitation.objects.create(team=team, expires_at=timezone.now() + INVITATION_LIFETIME)


def current_invitation(team: Team) -> Invitation | None:
    return _unexpired().filter(team=team).first()


def find_invitation(code: str) -> Invitation:
    if invitation := _unexpired().filter(code=code).first():
        return invitation
    raise Invalid("This invitation has expired or was replaced. Ask the team for a new link.", code="expired")


@transaction.atomic
def join(code: str, user: User, *, accepts_terms: bool = False) -> Team:
    team = find_invitation(code).team
    _check_can_enter(team.task, accepts_terms=accepts_terms)
    add_member(team, user, accepted_terms=True)
    return team


@transaction.atomic
def leave_team(team: Team, user: User) -> None:
    """The team goes with its last member."""
    team = lock_team(team)
    if has_submitted(team):
        # Leaving and founding another team would be a fresh quota.
        raise Conflict("Your team has already submitted. Ask the organizers to move you.")
    team.memberships.filter(user=user).delete()
    if not team.memberships.exists():
        delete_with_parts(team)


def _unexpired() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def _check_can_enter(task: Task, *, accepts_terms: bool) -> None:
    if task.archived:
        raise NotAllowed("This task is archived and takes no new participants.", code="archived")
    if task.terms and not accepts_terms:
        raise Invalid("Accept the task's terms to take part.", field="accepts_terms")
