import itertools
import logging
import math
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import connection

from leaderboard.config import web_server
from leaderboard.mail import courier
from leaderboard.management.base import SiteCommand
from submissions.models import Heartbeat
from submissions.queue import watchdog
from submissions.queue.status import embedded_name

logger = logging.getLogger(__name__)


class Command(SiteCommand):
    help = "Migrate the database and run the site, with a worker of its own unless REDIS_URL is set."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)"
        )
        parser.add_argument("--port", default=8000, type=int, help="the port (default: %(default)s)")
        parser.add_argument("--demo", action="store_true", help="add the demo tasks and print their logins")

    def handle(self, *args: Any, **options: Any) -> None:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        host, port = options["host"], options["port"]
        server = _listen(host, port)
        shown = "127.0.0.1" if _is_wildcard(host) else f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(shown)
        if _is_wildcard(host) and not settings.SITE_URL:
            self.stderr.write(
                "Set COREFBOARD_URL to the site's address; until then it answers only as localhost."
            )
        logins = ""
        if options["demo"]:
            from submissions.demo import install

            self.stdout.write("Preparing the demo…")
            logins = install()
        # Or else the health check would take the last start's worker for a frozen one.
        Heartbeat.objects.filter(worker=embedded_name()).delete()
        connection.close()
        courier.start()
        with nullcontext() if settings.REDIS_URL else _embedded_worker():
            address = settings.SITE_URL or f"http://{shown}:{getattr(server, 'effective_port', port)}"
            self.stdout.write(f"corefboard is at {address}/ (data in {settings.DATA_FOLDER})\n{logins}")
            self.stdout.flush()
            # Returns on SIGTERM or Ctrl-C, once the requests in progress are answered.
            server.run()


def _is_wildcard(host: str) -> bool:
    try:
        return ip_address(host).is_unspecified
    except ValueError:
        return False


def _listen(host: str, port: int) -> Any:
    try:
        return web_server.create(host, port)
    except (OSError, ValueError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port} ({error}). Try another --port.") from error


@contextmanager
def _embedded_worker() -> Iterator[None]:
    """A worker process for as long as the site runs, started again if it dies or freezes."""
    stopping = threading.Event()
    command = [sys.executable, "-P", "-m", "django", "worker", "--parent", str(os.getpid())]

    def supervise() -> None:
        process, dog = subprocess.Popen(command), watchdog.Watchdog(embedded_name())
        for second in itertools.count(1):
            if stopping.wait(1):
                break
            if second % math.ceil(watchdog.seconds_between_looks()) == 0 and process.poll() is None:
                dog.look([process.pid])
            if process.poll() is not None:
                logger.error("the worker ended with status %s; starting another", process.returncode)
                process = subprocess.Popen(command)
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()

    thread = threading.Thread(target=supervise)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
