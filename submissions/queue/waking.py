"""Waking Celery workers. The embedded worker polls, and needs none of this."""

import logging
import threading

from django.conf import settings

logger = logging.getLogger(__name__)

# While Redis is silent, sends pile up; past this many, the sweep does the waking.
_senders = threading.BoundedSemaphore(8)


def wake() -> None:
    if not settings.REDIS_URL:
        return
    from leaderboard.config.celery import app

    try:
        app.send_task("corefboard.work", retry=False, expires=settings.LEASE_SECONDS * 2)
    except Exception as error:  # kombu passes on its transports' own exceptions.
        logger.warning("no worker woken; the sweep will do it: %r", error)


def wake_soon() -> None:
    """Wake a worker without making the request wait for Redis."""
    if settings.REDIS_URL and _senders.acquire(blocking=False):
        threading.Thread(target=_wake_and_release).start()


def _wake_and_release() -> None:
    try:
        wake()
    finally:
        _senders.release()
