"""How many attempts a team has left, and granting it more."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from leaderboard import audit, mail, preconditions
from leaderboard.errors import Conflict, Invalid, OverLimit
from leaderboard.locks import lock_team, lock_unpublished
from leaderboard.models import Phase, System, Team, Track
from leaderboard.models.validation import save_valid
from leaderboard.organizing.wording import counted
from leaderboard.preconditions import Seen
from leaderboard.times import exact
from submissions.models import Grant, Submission

DAY = timedelta(hours=24)
_DOUBLE_CLICK = timedelta(seconds=5)


@dataclass(frozen=True, slots=True)
class Quota:
    """The attempts left in one track, or for one system. None stands for no limit."""

    track: Track
    system: System | None
    left_today: int | None
    left_in_total: int | None
    # Granted attempts are the team's, whatever the track.
    granted_left: int
    # When the daily limit next lets one more attempt through.
    next_free_at: datetime | None

    @property
    def ordinary_left(self) -> int | None:
        return min((n for n in (self.left_today, self.left_in_total) if n is not None), default=None)

    @property
    def left(self) -> int | None:
        return None if self.ordinary_left is None else self.ordinary_left + self.granted_left


def quota(phase: Phase, team: Team, track: Track, system: System | None, *, at: datetime) -> Quota:
    charged = Submission.objects.filter(phase=phase, team=team, is_check=False, status__in=Submission.CHARGED)
    scope = charged.filter(system=system) if system else charged.filter(system__track=track)
    times = sorted(scope.filter(uses_grant=False).values_list("received_at", flat=True))
    recent = [time for time in times if time > at - DAY]
    left_in_total = None if phase.max_total is None else max(0, phase.max_total - len(times))
    frees_up = phase.max_daily and recent and left_in_total != 0
    return Quota(
        track=track,
        system=system,
        left_today=None if phase.max_daily is None else max(0, phase.max_daily - len(recent)),
        left_in_total=left_in_total,
        granted_left=granted_left(phase, team),
        next_free_at=recent[-(phase.max_daily or 0) :][0] + DAY if frees_up else None,
    )


def quotas(phase: Phase, team: Team) -> list[Quota]:
    """One quota a track, or one a system, as the phase counts them."""
    now = timezone.now()
    if phase.quota_scope == Phase.QuotaScope.SYSTEM:
        return [quota(phase, team, s.track, s, at=now) for s in team.systems.select_related("track")]
    return [quota(phase, team, track, None, at=now) for track in phase.task.tracks.all()]


def reserve(phase: Phase, team: Team, system: System, *, at: datetime) -> bool:
    """Refuse if no attempt is left; else say whether it is a granted one. Hold the team's lock."""
    per_system = phase.quota_scope == Phase.QuotaScope.SYSTEM
    current = quota(phase, team, system.track, system if per_system else None, at=at)
    if current.left != 0:
        return current.ordinary_left == 0
    whose = f"“{system.name}”" if per_system else f"Your team, in the {system.track} track,"
    if current.next_free_at is None:
        limit = phase.max_total if current.left_in_total == 0 else 0
        message = f"{whose} has used all {limit} attempts of {phase.name}. Checking an upload is still free."
        raise OverLimit(message, code="quota-total")
    raise OverLimit(
        f"{whose} has used the {phase.max_daily} attempts allowed in 24 hours. "
        f"The next frees up at {exact(current.next_free_at)}.",
        code="quota-daily",
        retry_after=int((current.next_free_at - at).total_seconds()) + 1,
    )


def granted_left(phase: Phase, team: Team) -> int:
    granted: int = phase.grants.filter(team=team).aggregate(n=Sum("attempts", default=0))["n"]
    used = phase.submissions.filter(team=team, uses_grant=True, status__in=Submission.CHARGED)
    return max(0, granted - used.count())


def shown(phase: Phase) -> dict[str, object]:
    """The limits and grants that an organizer sees before granting."""
    grants = {
        f"Grant {each.pk} to “{each.team}”": each.attempts for each in phase.grants.select_related("team")
    }
    return preconditions.state_of(phase, ["max_daily", "max_total", "quota_scope", "published_at"]) | grants


@transaction.atomic
def grant(
    phase: Phase, team: Team, attempts: int, *, actor: User | None, reason: str, seen: Seen | None = None
) -> Grant:
    if team.task_id != phase.task_id:
        raise Invalid("That team is in another task.", field="team")
    lock_team(team)
    phase = lock_unpublished(phase)
    preconditions.check(seen, shown(phase))
    same = phase.grants.filter(team=team, attempts=attempts, reason=reason)
    if repeated := same.filter(created_at__gt=timezone.now() - _DOUBLE_CLICK).first():
        return repeated
    granted = save_valid(Grant(phase=phase, team=team, attempts=attempts, reason=reason))
    summary = f"“{team.name}” was granted {counted(attempts, 'more attempt')} in {phase.name}."
    _announce(granted, 0, "grant", summary, actor, reason)
    return granted


@transaction.atomic
def change_grant(
    granted: Grant, attempts: int | None, *, actor: User | None, reason: str, seen: Seen | None = None
) -> Grant:
    """Correct a grant's size. None revokes what is left of it: used attempts stay used."""
    team, phase = lock_team(granted.team), lock_unpublished(granted.phase)
    preconditions.check(seen, shown(phase))
    granted.refresh_from_db()
    before, used = granted.attempts, granted.used
    if attempts is None and used == before:
        raise Conflict(f"No attempt of this grant to “{team}” is left to revoke.")
    if attempts == before:
        raise Conflict(f"This grant is already of {counted(before, 'attempt')}.", field="attempts")
    if attempts is not None and attempts < used:
        raise Invalid(
            f"“{team}” has used {counted(used, 'attempt')} of this grant, so it cannot be smaller. "
            "To take a run off the leaderboard, withdraw it.",
            field="attempts",
        )
    granted.attempts = used if attempts is None else attempts
    granted.save(update_fields=["attempts"])
    summary = (
        f"A grant to “{team}” in {phase.name} was changed from {before} to "
        f"{counted(granted.attempts, 'attempt')}."
    )
    _announce(granted, before, "revoke-grant" if attempts is None else "change-grant", summary, actor, reason)
    return granted


def _announce(granted: Grant, before: int, action: str, summary: str, actor: User | None, why: str) -> None:
    phase, team = granted.phase, granted.team
    changes = [audit.Change("Granted attempts", before, granted.attempts)]
    audit.record(phase.task, actor, action, summary, reason=why, about=phase, team=team, changes=changes)
    left = granted_left(phase, team)
    subject = "More attempts" if granted.attempts > before else "Fewer attempts"
    mail.to_team(team, subject, f"{summary} Your team has {counted(left, 'granted attempt')} left there.")
