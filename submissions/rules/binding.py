"""What keeps a person in their team. Founding another would escape a quota or a suspension."""

from django.contrib.auth.models import User

from leaderboard.models import Task, Team
from leaderboard.participants import former
from submissions.models import Submission


def has_used_an_attempt(team: Team) -> bool:
    """Checks, and uploads that were rejected or failed, cost none."""
    return team.submissions.filter(is_check=False, status__in=Submission.CHARGED).exists()


def why_bound(team: Team) -> str:
    """What is said of the team if it binds its members, such as "is suspended". Empty if they are free."""
    if team.suspended:
        return "is suspended"
    return "has already submitted and used an attempt" if has_used_an_attempt(team) else ""


def tied_to(user: User, task: Task) -> Team | None:
    """The team that removed the person while it bound them. They can enter no other by themselves."""
    return next((tie.team for tie in former.of(user, task) if why_bound(tie.team)), None)
