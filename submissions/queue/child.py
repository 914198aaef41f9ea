"""The program that a job process runs: it calls the functions that its worker sends. See processes.py."""

import logging.config
import os
import resource
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any

from django.conf import settings

from leaderboard.errors import Unavailable
from submissions.queue.processes import OUT_OF_MEMORY, end_with


def serve(connection: Connection, worker: int) -> None:
    # Ctrl-C and service managers signal the whole group; the worker decides when its children stop.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    end_with(worker, signal.SIGKILL)
    # Not django.setup(): the apps would take 40 MB, and a job process uses no model.
    logging.config.dictConfig(settings.LOGGING)
    import_module(settings.JOB_PRELOAD)
    # macOS does not enforce this limit, and may refuse to set it.
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_AS, (settings.JOB_MEMORY_BYTES, settings.JOB_MEMORY_BYTES))
    with suppress(EOFError, ConnectionError):
        while True:
            try:
                connection.send(_outcome(*connection.recv()))
            except MemoryError:
                os._exit(OUT_OF_MEMORY)


def _outcome(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[str, Any]:
    # The last resort, for a call that hangs in C after its worker was killed.
    signal.alarm(settings.JOB_SECONDS + settings.LEASE_SECONDS)
    try:
        return "result", function(*arguments)
    except MemoryError:
        raise
    except Unavailable as error:
        return "unavailable", error.message
    except Exception as error:
        # Without the exception's own message, which could quote gold.
        return "error", f"{type(error).__name__} in\n{''.join(traceback.format_tb(error.__traceback__))}"
    finally:
        signal.alarm(0)


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), int(sys.argv[2]))
