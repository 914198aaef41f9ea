"""What a Celery worker runs. The tasks take no arguments: the database says what to do."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery import Task, signals
from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection

from leaderboard.config.celery import app
from submissions.queue import leases, processes, worker
from submissions.queue.waking import wake

logger = logging.getLogger(__name__)

# Enough to rouse every worker; each wakes another while work remains.
MAX_WAKES = 20


@app.task(name="corefboard.work", bind=True)  # type: ignore[untyped-decorator]
def work(task: Task) -> None:
    with _outage_logged():
        # Behind a backlog, beat's messages expire unread.
        worker.sweep()
        if worker.work_once(task.request.hostname) and leases.ready().exists():
            wake()


@app.task(name="corefboard.sweep")  # type: ignore[untyped-decorator]
def sweep() -> None:
    with _outage_logged():
        worker.sweep()
        for _ in leases.ready().values("pk")[:MAX_WAKES]:
            wake()


@signals.worker_process_init.connect  # type: ignore[untyped-decorator]
def _warm_up(**_: Any) -> None:
    processes.start_all()


@signals.worker_ready.connect  # type: ignore[untyped-decorator]
def _start_heartbeat(sender: Any, **_: Any) -> None:
    """On a thread, since an idle worker may get no message for long."""
    threading.Thread(target=_keep_beating, args=[sender.hostname], daemon=True).start()


def _keep_beating(name: str) -> None:
    while True:
        with _outage_logged():
            leases.beat(name)
        # This process forks, and a child must not inherit a connection.
        connection.close()
        time.sleep(settings.LEASE_SECONDS / 3)


@contextmanager
def _outage_logged() -> Iterator[None]:
    try:
        yield
    except (DatabaseError, InterfaceError) as error:
        logger.error("database unavailable: %s", error)
        connection.close()
