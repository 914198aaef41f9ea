"""When a phase takes a team's uploads."""

from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from leaderboard import audit, mail, preconditions
from leaderboard.errors import Conflict, Invalid, NotAllowed
from leaderboard.locks import lock_unpublished
from leaderboard.models import Phase, Team
from leaderboard.models.validation import save_valid
from leaderboard.organizing.announcements import offers
from leaderboard.preconditions import Seen
from leaderboard.times import exact, has_passed, in_both_zones
from submissions.models import Extension


def extensions(phase: Phase) -> QuerySet[Extension]:
    """Those that give their teams more time than the phase does."""
    every = phase.extensions.select_related("team").order_by("closes", "pk")
    return every.filter(closes__gt=phase.closes) if phase.closes else every.none()


def deadline(phase: Phase, team: Team | None) -> datetime | None:
    extension = extensions(phase).filter(team=team).first() if team else None
    return extension.closes if extension else phase.closes


def check_open(phase: Phase, team: Team, *, at: datetime) -> None:
    if phase.task.archived or phase.is_published:
        raise NotAllowed(f"{phase.name} is over and its results are final.", code="closed")
    if at < phase.opens:
        raise NotAllowed(f"{phase.name} opens at {exact(phase.opens)}.", code="not-open")
    if phase.is_withheld:
        raise NotAllowed(phase.why_withheld, code="closed")
    closes = deadline(phase, team)
    if closes and has_passed(closes, at):
        raise NotAllowed(f"{phase.name} closed at {in_both_zones(closes)}.", code="closed")


def why_closed(phase: Phase, team: Team) -> str:
    """Empty if the phase takes the team's uploads now."""
    try:
        check_open(phase, team, at=timezone.now())
    except NotAllowed as refusal:
        return refusal.message
    return ""


def shown(phase: Phase) -> dict[str, object]:
    """The deadlines that an organizer sees before changing one."""
    own = {f"Extension of “{each.team}”": each.closes for each in extensions(phase)}
    return preconditions.state_of(phase, ["closes", "published_at"]) | own


@transaction.atomic
def extend(
    phase: Phase,
    closes: datetime,
    *,
    team: Team | None = None,
    actor: User | None,
    reason: str,
    seen: Seen | None = None,
) -> None:
    """Move the deadline later, for one team or for all. A team's new extension replaces its earlier one."""
    phase = lock_unpublished(phase)
    preconditions.check(seen, shown(phase))
    if phase.task.archived:
        raise Conflict("The task is archived, so it takes no uploads, whatever the deadline.")
    if phase.closes is None:
        raise Invalid(f"{phase.name} has no deadline to extend.", field="closes")
    if closes <= phase.closes:
        raise Invalid(f"The new deadline must be after {exact(phase.closes)}.", field="closes")
    if has_passed(closes, timezone.now()):
        raise Invalid(f"{exact(closes)} has already passed. Give a time in the future.", field="closes")
    if team and team.task_id != phase.task_id:
        raise Invalid("That team is in another task.", field="team")
    before = deadline(phase, team)
    if closes == before:
        raise Conflict(f"“{team}” already has until {exact(closes)}.", field="closes")
    summary = f"{phase.name} closes at {exact(closes)} for {f'“{team}”' if team else 'all teams'}."
    changes = [audit.Change("Deadline", before, closes)]
    if team:
        phase.extensions.filter(team=team).delete()
        save_valid(Extension(phase=phase, team=team, closes=closes, reason=reason))
        _tell(phase, team, before)
    else:
        phase.closes = closes
        phase.save(update_fields=["closes"])
        moved(phase, before, actor=actor)
    audit.record(phase.task, actor, "extend", summary, reason=reason, about=phase, team=team, changes=changes)


@transaction.atomic
def revoke(phase: Phase, team: Team, *, actor: User | None, reason: str, seen: Seen | None = None) -> None:
    """End a team's extension. What it has uploaded meanwhile stays."""
    phase = lock_unpublished(phase)
    preconditions.check(seen, shown(phase))
    extension = extensions(phase).filter(team=team).first()
    if extension is None:
        raise Conflict(f"“{team}” has no extension in {phase.name}.")
    _end(phase, extension, actor, reason)
    _tell(phase, team, extension.closes)


def losses(phase: Phase, closes: datetime | None) -> list[str]:
    """The extensions that teams would lose if the phase closed at this time, in sentences."""
    lost = extensions(phase) if _is_earlier(closes, phase.closes) else []
    return [f"“{each.team}” loses its extension until {exact(each.closes)}." for each in lost]


def moved(phase: Phase, before: datetime | None, *, actor: User | None) -> list[str]:
    """End extensions and tell teams, once the locked phase has a new `closes`. Says what it did.

    An earlier time ends every extension. A later one ends those that it overtakes, so none can return.
    """
    teams = list(phase.task.teams.all())
    extended = {
        each.team_id: each.closes for each in phase.extensions.all() if before and each.closes > before
    }
    earlier = _is_earlier(phase.closes, before)
    notes = []
    for extension in phase.extensions.exclude(pk__in=[] if earlier else [e.pk for e in extensions(phase)]):
        if extension.team_id not in extended:
            extension.delete()
            continue
        notes.append(f"The extension of “{extension.team}” until {exact(extension.closes)} has ended.")
        _end(phase, extension, actor, "The phase closes earlier." if earlier else "All teams have that time.")
    for team in teams:
        _tell(phase, team, extended.get(team.pk, before))
    offers.for_deadline(phase)
    return [*notes, f"The deadline has moved. {mail.who_is_told(phase.task)}"] if teams else notes


def _is_earlier(closes: datetime | None, than: datetime | None) -> bool:
    return closes is not None and (than is None or closes < than)


def _end(phase: Phase, extension: Extension, actor: User | None, reason: str) -> None:
    team, changes = extension.team, [audit.Change("Deadline", extension.closes, phase.closes)]
    summary = f"The extension of “{team}” in {phase.name} ended."
    audit.record(
        phase.task, actor, "end-extension", summary, reason=reason, about=phase, team=team, changes=changes
    )
    extension.delete()


def _tell(phase: Phase, team: Team, before: datetime | None) -> None:
    """Mail the team its deadline."""
    closes = deadline(phase, team)
    if closes and closes == before:
        kept = f"{phase} has a new deadline. “{team}” still has until {in_both_zones(closes)}."
        mail.to_team(team, "Your deadline stays", kept)
        return
    if closes is None:
        news = f"{phase} has no deadline any more"
    elif has_passed(closes, timezone.now()):
        news = f"{phase} closed at {in_both_zones(closes)}"
    else:
        news = f"{phase} now closes at {in_both_zones(closes)}"
    was = f"Its deadline was {in_both_zones(before)}." if before else "It had no deadline."
    subject = "An earlier deadline" if _is_earlier(closes, before) else "A new deadline"
    mail.to_team(team, subject, f"{news} for “{team}”. {was}")
