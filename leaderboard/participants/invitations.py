"""Finding an invitation, and keeping it for someone who has yet to sign up or confirm their address."""

from django.contrib.auth.models import User
from django.contrib.sessions.backends.base import SessionBase
from django.db.models import QuerySet
from django.utils import timezone

from leaderboard.errors import Invalid
from leaderboard.models import Invitation, Team

# The session's key for the code of the link that a visitor has opened.
_OPENED = "invited"


def current(team: Team) -> Invitation | None:
    return _working().filter(team=team).first()


def find(code: str) -> Invitation:
    if invitation := _working().filter(code=code).first():
        return invitation
    raise Invalid(
        "This invitation has expired or was replaced, or a member has since gone from the team. "
        "Ask the team for a new link.",
        code="expired",
    )


def hold(session: SessionBase, invitation: Invitation) -> None:
    session[_OPENED] = invitation.code


def held_in(session: SessionBase) -> Invitation | None:
    """The invitation that this visitor opened, if it still works."""
    return _working().filter(code=session[_OPENED]).first() if _OPENED in session else None


def remember(session: SessionBase, user: User) -> None:
    """Keep the visitor's invitation with their account, since they may confirm it in another browser."""
    if invitation := held_in(session):
        user.invitations.set([invitation])


def awaiting(user: User) -> Invitation | None:
    """The invitation that the person has not come back to since they opened it."""
    return _working().filter(invitees=user).exclude(team__task__memberships__user=user).first()


def forget(session: SessionBase, user: User) -> None:
    session.pop(_OPENED, None)
    user.invitations.clear()


def _working() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now()).exclude(team__memberships=None)
