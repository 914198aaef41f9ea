"""What participants and organizers both need of a team: its members and its approval."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from leaderboard import audit, mail
from leaderboard.access import team_of
from leaderboard.errors import Conflict, NotAllowed
from leaderboard.locks import lock_team
from leaderboard.models import Invitation, Membership, Task, Team
from leaderboard.models.validation import save_valid


def require_team(user: User, task: Task) -> Team:
    if team := team_of(user, task):
        return team
    raise NotAllowed("You have no team in this task. Create or join one first.", code="no-team")


@transaction.atomic
def add_member(team: Team, user: User, *, accepted_terms: bool = False) -> None:
    # Its last member may be leaving, which deletes it.
    lock_team(team)
    if current := team_of(user, team.task):
        message = f"{user.email} is already in the team “{current.name}”; a person has one team in a task."
        raise Conflict(message, code="one-team")
    accepted_at = timezone.now() if accepted_terms else None
    save_valid(Membership(user=user, team=team, task=team.task, accepted_terms_at=accepted_at))


def revoke_invitation(team: Team) -> None:
    """Whoever goes has seen the link, and could walk back in."""
    Invitation.objects.filter(team=team).delete()


@transaction.atomic
def set_approved(team: Team, approved: bool, *, actor: User | None, reason: str = "") -> None:
    team.approved = approved
    team.save(update_fields=["approved"])
    verb = "approved" if approved else "suspended"
    audit.record(team.task, actor, verb, f"The team “{team.name}” was {verb}.", reason=reason)
    mail.to_team(team, f"Your team was {verb}", f"The organizers of {team.task.title} {verb} “{team.name}”.")
