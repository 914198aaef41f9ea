"""The thread in each web process that empties the outbox. It needs neither a worker nor Redis."""

import logging
import threading
import time

from django.conf import settings
from django.db import DatabaseError, InterfaceError, close_old_connections, connection

from leaderboard.mail import outbox, sending

logger = logging.getLogger(__name__)

# How soon it finds mail that a worker or a command stored.
LOOK_SECONDS = 1
CLEARING_SECONDS = 3600
_starting = threading.Lock()
_thread: threading.Thread | None = None


def start() -> None:
    """Does nothing on a site without mail, or if this process has its courier already."""
    global _thread
    if not settings.MAIL_ENABLED:
        return
    with _starting:
        if not (_thread and _thread.is_alive()):
            _thread = threading.Thread(target=_run, name="courier", daemon=True)
            _thread.start()


def _run() -> None:
    next_clearing = 0.0
    while True:
        outbox.arrived.clear()
        try:
            if time.monotonic() >= next_clearing:
                outbox.remove_old()
                next_clearing = time.monotonic() + CLEARING_SECONDS
            sending.send_due()
            close_old_connections()
        except Exception as error:
            is_outage = isinstance(error, DatabaseError | InterfaceError)
            logger.error("the outbox could not be worked through: %r", error, exc_info=not is_outage)
            connection.close()
            time.sleep(settings.LEASE_SECONDS / 6)
        outbox.arrived.wait(LOOK_SECONDS)
