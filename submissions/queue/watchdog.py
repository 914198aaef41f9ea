"""Ending worker processes that are alive but make no progress, so that their parent starts others."""

import logging
import os
import signal
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection

from submissions.models import Heartbeat

logger = logging.getLogger(__name__)

# Looks are counted, not seconds: if the whole machine stood still, no worker is to blame.
LOOKS_PER_LEASE = 3
PATIENCE = 2 * LOOKS_PER_LEASE
# Before its first heartbeat, a process is still loading its code.
PATIENCE_AT_START = 4 * PATIENCE


def seconds_between_looks() -> float:
    return float(settings.LEASE_SECONDS / LOOKS_PER_LEASE)


class Watchdog:
    """Watches the processes whose heartbeats' names start with `name`."""

    def __init__(self, name: str) -> None:
        self._name = name
        # For each process, its last heartbeat and the looks since that changed.
        self._seen: dict[int, tuple[datetime | None, int]] = {}

    def look(self, children: Collection[int]) -> None:
        """Kill those of the caller's own children that have been silent for two leases."""
        try:
            beats = dict(
                Heartbeat.objects.filter(worker__startswith=self._name).values_list("pid", "seen_at")
            )
        except (DatabaseError, InterfaceError):
            # Then no worker can be heard.
            self._seen.clear()
            return
        finally:
            # Celery's parent forks, and a child must not inherit a connection.
            connection.close()
        before, self._seen = self._seen, {}
        for pid in children:
            last, looks = before.get(pid, (None, 0))
            looks = looks + 1 if beats.get(pid) == last else 0
            self._seen[pid] = (beats.get(pid), looks)
            if looks >= (PATIENCE if last else PATIENCE_AT_START):
                logger.error("the worker process %s makes no progress; ending it", pid)
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
