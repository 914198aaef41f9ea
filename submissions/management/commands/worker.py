import logging
import os
import signal
import socket
import sys
import time
from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.db import DatabaseError, InterfaceError, connection

from leaderboard.management.base import SiteCommand
from submissions.queue import leases, processes, status, worker

logger = logging.getLogger(__name__)
POLL_SECONDS = 0.2


class Command(SiteCommand):
    help = "Score uploads by polling the database. `serve` starts one itself unless REDIS_URL is set."
    migrates = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--parent", type=int, metavar="PID", help="stop when this parent process is gone")

    def handle(self, *args: Any, **options: Any) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, _stop)
        if parent := options["parent"]:
            processes.end_with(parent, signal.SIGTERM)
        name = status.embedded_name() if parent else f"{os.getpid()}@{socket.gethostname()}"
        next_sweep = 0.0
        try:
            processes.start_all()
            while True:
                try:
                    if time.monotonic() >= next_sweep:
                        leases.beat(name)
                        worker.sweep()
                        worker.schedule()
                        next_sweep = time.monotonic() + settings.LEASE_SECONDS / 6
                    if not worker.work_once(name):
                        time.sleep(POLL_SECONDS)
                except (DatabaseError, InterfaceError) as error:
                    logger.error("database unavailable: %s", error)
                    connection.close()
                    time.sleep(1)
        finally:
            processes.stop_all()


def _stop(*_: object) -> None:
    # Ctrl-C arrives from the terminal and again from `serve`; the second must not cut the tidying short.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.SIG_IGN)
    sys.exit(0)
