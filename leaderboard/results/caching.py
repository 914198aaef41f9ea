"""Keeping what was built for a phase until its task changes, apart for each sight."""

import hashlib
import threading
from collections.abc import Callable, Hashable
from typing import TypeVar, cast
from weakref import WeakValueDictionary

from django.core.cache import caches
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response

from leaderboard.access import Sight
from leaderboard.models import Phase

T = TypeVar("T")

_building: "WeakValueDictionary[str, threading.Lock]" = WeakValueDictionary()
_building_guard = threading.Lock()


def remember(phase: Phase, sight: Sight, key: Hashable, build: Callable[[], T]) -> T:
    """`build()`, once per revision and sight. Make `key` of checked values, never of a raw query string."""
    # The revision is kept in the value, so that a new one replaces the old instead of piling up beside it.
    slot = hashlib.sha256(repr((phase.pk, sight, key)).encode()).hexdigest()
    with _building_guard:
        lock = _building.setdefault(slot, threading.Lock())
    # Readers who arrive together wait for one build.
    with lock:
        revision, value = caches["results"].get(slot, (None, None))
        if revision != phase.task.revision:
            value = build()
            caches["results"].set(slot, (phase.task.revision, value))
    return cast(T, value)


def cached(
    request: HttpRequest, phase: Phase, sight: Sight, key: Hashable, build: Callable[[], HttpResponse]
) -> HttpResponse:
    """A remembered response that depends on the reader's sight alone, or 304. It must be rendered."""
    return conditional(request, remember(phase, sight, key, lambda: _tagged(build())))


def conditional(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """The response, or 304 if the reader already has these bytes."""
    if response.status_code != 200:
        return response
    return get_conditional_response(request, etag=_tagged(response)["ETag"], response=response) or response


def _tagged(response: HttpResponse) -> HttpResponse:
    # From the content: a tag made of the revision would tell when something hidden has changed.
    if "ETag" not in response:
        response["ETag"] = f'"{hashlib.sha256(response.content).hexdigest()[:32]}"'
    response["Cache-Control"] = "private, no-cache"
    return response
