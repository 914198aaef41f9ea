"""What a Celery worker runs. The tasks take no arguments: the database says what to do."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from billiard.process import current_process
from celery import signals
from celery.concurrency import prefork
from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection

from leaderboard.config.celery import app
from submissions.queue import leases, processes, watchdog, worker
from submissions.queue.waking import wake

logger = logging.getLogger(__name__)

# Enough to rouse every worker; each wakes another while work remains.
MAX_WAKES = 20


# Held by a pool process while it runs a task. Then only the task's own progress counts as a heartbeat.
_busy = threading.Lock()
# The worker's name, which its pool processes inherit.
_node = ""


@app.task(name="corefboard.work")  # type: ignore[untyped-decorator]
def work() -> None:
    with _busy, _outage_logged():
        leases.beat(_name())
        # Behind a backlog, beat's messages expire unread.
        worker.sweep()
        if worker.work_once(_name()) and leases.ready().exists():
            wake()


@app.task(name="corefboard.sweep")  # type: ignore[untyped-decorator]
def sweep() -> None:
    with _busy, _outage_logged():
        leases.beat(_name())
        worker.sweep()
        worker.schedule()
        for _ in leases.ready().values("pk")[:MAX_WAKES]:
            wake()


def _name() -> str:
    """With `--concurrency 2`, the second process is NAME/1."""
    index = getattr(current_process(), "index", 0)
    return f"{_node}/{index}" if index else _node


@signals.worker_init.connect  # type: ignore[untyped-decorator]
def _note_name(sender: Any, **_: Any) -> None:
    global _node
    _node = sender.hostname


@signals.worker_process_init.connect  # type: ignore[untyped-decorator]
def _start_process(**_: Any) -> None:
    processes.start_all()
    _start_beating()


@cache
def _start_beating() -> None:
    threading.Thread(target=_beat_while_idle, daemon=True).start()


def _beat_while_idle() -> None:
    """An idle worker may get no message for long."""
    while True:
        if not _busy.locked():
            with _outage_logged():
                leases.beat(_name())
        time.sleep(settings.LEASE_SECONDS / 6)


@signals.worker_ready.connect  # type: ignore[untyped-decorator]
def _start_watching(sender: Any, **_: Any) -> None:
    def watch() -> None:
        dog = watchdog.Watchdog(_node)
        while True:
            time.sleep(watchdog.seconds_between_looks())
            dog.look(sender.pool.info["processes"])

    # Other pools run tasks in this very process, and have no child to replace.
    if isinstance(sender.pool, prefork.TaskPool):
        threading.Thread(target=watch, daemon=True).start()
    else:
        _start_beating()


@contextmanager
def _outage_logged() -> Iterator[None]:
    try:
        yield
    except (DatabaseError, InterfaceError) as error:
        logger.error("database unavailable: %s", error)
        connection.close()
