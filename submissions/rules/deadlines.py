"""When a phase takes a team's uploads."""

from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from leaderboard import audit, mail
from leaderboard.errors import Invalid, NotAllowed
from leaderboard.locks import lock_unpublished
from leaderboard.models import Phase, Team
from leaderboard.models.validation import save_valid
from leaderboard.times import exact, in_both_zones
from submissions.models import Extension


def deadline(phase: Phase, team: Team | None) -> datetime | None:
    extension = phase.extensions.filter(team=team).first() if team and phase.closes else None
    return max(extension.closes, phase.closes) if extension and phase.closes else phase.closes


def check_open(phase: Phase, team: Team, *, at: datetime) -> None:
    if phase.task.archived or phase.is_published:
        raise NotAllowed(f"{phase.name} is over and its results are final.", code="closed")
    if at < phase.opens:
        raise NotAllowed(f"{phase.name} opens at {exact(phase.opens)}.", code="not-open")
    closes = deadline(phase, team)
    # A deadline of 23:59:59 includes the whole of that second.
    if closes and at.replace(microsecond=0) > closes:
        raise NotAllowed(f"{phase.name} closed at {in_both_zones(closes)}.", code="closed")


def why_closed(phase: Phase, team: Team) -> str:
    """Empty if the phase takes the team's uploads now."""
    try:
        check_open(phase, team, at=timezone.now())
    except NotAllowed as refusal:
        return refusal.message
    return ""


@transaction.atomic
def extend(
    phase: Phase, closes: datetime, *, team: Team | None = None, actor: User | None, reason: str
) -> None:
    """Move the deadline later, for one team or for all."""
    phase = lock_unpublished(phase)
    if phase.closes is None:
        raise Invalid(f"{phase.name} has no deadline to extend.", field="closes")
    if closes <= phase.closes:
        raise Invalid(f"The new deadline must be after {exact(phase.closes)}.", field="closes")
    if team is None:
        phase.closes = closes
        phase.save(update_fields=["closes"])
    elif team.task_id != phase.task_id:
        raise Invalid("That team is in another task.", field="team")
    else:
        phase.extensions.filter(team=team).delete()
        save_valid(Extension(phase=phase, team=team, closes=closes, reason=reason))
    whom = f"“{team.name}”" if team else "all teams"
    audit.record(
        phase.task, actor, "extend", f"{phase.name} closes at {exact(closes)} for {whom}.", reason=reason
    )
    notice = f"{phase} now closes at {in_both_zones(closes)} for {whom}."
    if team:
        mail.to_team(team, "A new deadline", notice)
    else:
        mail.to_all_teams(phase.task, "A new deadline", notice)
