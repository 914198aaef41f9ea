"""The hourly limits. Checks, and rejected or refused uploads, cost no attempt, so they need these."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.core.cache import cache
from django.db import transaction

from leaderboard.errors import Declined, OverLimit, Unavailable
from leaderboard.locks import lock_team
from leaderboard.models import Team

HOUR = timedelta(hours=1)
CODE = "rate-limit"


def check(team: Team, *, is_check: bool, at: datetime) -> None:
    limit = _limit(is_check)
    taken = team.submissions.filter(is_check=is_check, received_at__gt=at - HOUR)
    times = sorted([*taken.values_list("received_at", flat=True), *_refusals(team, is_check, at)])
    if len(times) >= limit:
        wait = int(((times[-limit] if times else at) + HOUR - at).total_seconds()) + 1
        raise OverLimit(
            f"Your team has made {limit} {'checks' if is_check else 'uploads'} within an hour, refused ones "
            f"included. Try again in {wait // 60 + 1} min; "
            "`corefboard check` on your own machine has no limit.",
            code=CODE,
            retry_after=wait,
        )


@contextmanager
def counting_refusals(team: Team, *, is_check: bool, at: datetime) -> Iterator[None]:
    """Count a refusal in the block as an upload. Once the limit is reached, it is the limit that refuses.

    The limit's own refusals are not counted, so its `Retry-After` holds and the stored times stay few.
    """
    try:
        yield
    except Declined as refusal:
        if not isinstance(refusal, Unavailable) and refusal.code != CODE:
            with transaction.atomic():
                lock_team(team)
                check(team, is_check=is_check, at=at)
                cache.set(_key(team, is_check), [*_refusals(team, is_check, at), at], HOUR.total_seconds())
        raise


def _limit(is_check: bool) -> int:
    limit: int = settings.CHECKS_PER_HOUR if is_check else settings.UPLOADS_PER_HOUR
    return limit


def _refusals(team: Team, is_check: bool, at: datetime) -> list[datetime]:
    return [time for time in cache.get(_key(team, is_check), []) if time > at - HOUR]


def _key(team: Team, is_check: bool) -> str:
    return f"refused-{'checks' if is_check else 'uploads'}:{team.pk}"
