"""Instants: when a request arrived, and as people read them."""

from datetime import UTC, datetime, timedelta, timezone

from django.http import HttpRequest

AOE = timezone(timedelta(hours=-12), "AoE")
# The web server's entry in a request's environment. No header can pose as it: those start with HTTP_.
RECEIVED_AT = "corefboard.received_at"


def received_at(request: HttpRequest) -> datetime:
    """When its last byte arrived. A busy site gets to a request later than that."""
    instant: datetime = request.META.get(RECEIVED_AT) or datetime.now(UTC)
    return instant


def has_passed(deadline: datetime, at: datetime) -> bool:
    """A deadline of 23:59:59 includes the whole of that second."""
    return at.replace(microsecond=0) > deadline


def exact(instant: datetime, zone: timezone = UTC) -> str:
    return instant.astimezone(zone).strftime("%Y-%m-%d %H:%M:%S %Z")


def brief(instant: datetime, zone: timezone = AOE) -> str:
    """Such as "3 Jun 2027, 23:59". The seconds go where they are those of a minute's start or end."""
    local = instant.astimezone(zone)
    return f"{local.day} {local:%b %Y, %H:%M}" + ("" if local.second in (0, 59) else f"{local::%S}")


def in_both_zones(deadline: datetime) -> str:
    return f"{exact(deadline, AOE)} ({exact(deadline)})"
