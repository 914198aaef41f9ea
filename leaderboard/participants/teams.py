"""Creating, joining and approving teams."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from leaderboard import audit, mail
from leaderboard.access import team_of
from leaderboard.errors import Conflict, Invalid, NotAllowed
from leaderboard.locks import lock_team
from leaderboard.models import Invitation, Membership, Task, Team
from leaderboard.models.validation import save_valid

INVITATION_LIFETIME = timedelta(days=7)


def require_team(user: User, task: Task) -> Team:
    if team := team_of(user, task):
        return team
    raise NotAllowed("You have no team in this task. Create or join one first.", code="no-team")


@transaction.atomic
def create_team(task: Task, user: User, *, name: str, affiliation: str = "", accepts_terms: bool) -> Team:
    _check_can_enter(task, accepts_terms=accepts_terms)
    approved = task.approval == Task.Approval.AUTOMATIC
    team = save_valid(Team(task=task, name=name.strip(), affiliation=affiliation.strip(), approved=approved))
    add_member(team, user, accepted_terms=True)
    if not approved:
        mail.to_organizers(
            task, "A team awaits approval", f"“{team.name}” asks to take part in {task.title}."
        )
    return team


@transaction.atomic
def add_member(team: Team, user: User, *, accepted_terms: bool = False) -> None:
    # Its last member may be leaving, which deletes it.
    lock_team(team)
    if current := team_of(user, team.task):
        message = f"{user.email} is already in the team “{current.name}”; a person has one team in a task."
        raise Conflict(message, code="one-team")
    accepted_at = timezone.now() if accepted_terms else None
    save_valid(Membership(user=user, team=team, task=team.task, accepted_terms_at=accepted_at))


@transaction.atomic
def invite(team: Team) -> Invitation:
    """A new link for joining the team. The previous one stops working."""
    revoke_invitation(lock_team(team))
    return Invitation.objects.create(team=team, expires_at=timezone.now() + INVITATION_LIFETIME)


def current_invitation(team: Team) -> Invitation | None:
    return _unexpired().filter(team=team).first()


def revoke_invitation(team: Team) -> None:
    """Whoever goes has seen the link, and could walk back in."""
    Invitation.objects.filter(team=team).delete()


def find_invitation(code: str) -> Invitation:
    if invitation := _unexpired().filter(code=code).first():
        return invitation
    raise Invalid("This invitation has expired or was replaced. Ask the team for a new link.", code="expired")


@transaction.atomic
def join(code: str, user: User, *, accepts_terms: bool) -> Team:
    team = find_invitation(code).team
    _check_can_enter(team.task, accepts_terms=accepts_terms)
    add_member(team, user, accepted_terms=True)
    return team


@transaction.atomic
def set_approved(team: Team, approved: bool, *, actor: User | None, reason: str = "") -> None:
    team.approved = approved
    team.save(update_fields=["approved"])
    verb = "approved" if approved else "suspended"
    audit.record(team.task, actor, verb, f"The team “{team.name}” was {verb}.", reason=reason)
    mail.to_team(team, f"Your team was {verb}", f"The organizers of {team.task.title} {verb} “{team.name}”.")


def _unexpired() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def _check_can_enter(task: Task, *, accepts_terms: bool) -> None:
    if task.archived:
        raise NotAllowed("This task is archived and takes no new participants.", code="archived")
    if task.terms and not accepts_terms:
        raise Invalid("Accept the task's terms to take part.", field="accepts_terms")
