"""The child processes that read users' files.

They do the heavy work, so a hang, a crash or a memory blow-up takes down a child and never the worker.
They live on between jobs, which keeps gold parsed. (Celery's own children may not use multiprocessing.)
"""

import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from django.conf import settings

from leaderboard.errors import Unavailable

T = TypeVar("T")

# A child's exit status. It cannot answer instead: memory may run out halfway through a message.
OUT_OF_MEMORY = 77


class Crashed(Exception):
    """A child died, or its function raised. The message is for the log."""


class Child:
    """One process, and the one thread that talks to it."""

    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        arguments = [str(theirs.fileno()), str(os.getpid())]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "submissions.queue.child", *arguments],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                # Each BLAS thread reserves address space, which would count against the memory cap.
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"},
            )
        self._connection = Connection(ours.detach())
        self._thread = ThreadPoolExecutor(1)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def later(self, function: Callable[..., T], *arguments: Any) -> "Future[T]":
        """Run `function` on this child's thread, where it may use `call`."""
        return self._thread.submit(function, *arguments)

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Run a module-level function in the process."""
        try:
            self._connection.send((function, arguments))
            outcome, value = self._connection.recv()
        except (EOFError, OSError) as error:
            if (status := self._process.wait()) == OUT_OF_MEMORY:
                raise MemoryError from None
            raise Crashed(f"the job process ended with status {status}") from error
        if outcome == "unavailable":
            raise Unavailable(value)
        if outcome == "error":
            raise Crashed(value)
        result: T = value
        return result

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        # The connection closes once the thread lets go of it; closing it under a read is not safe.
        self._thread.shutdown(wait=False, cancel_futures=True)


_children: dict[int, Child] = {}


def child(number: int) -> Child:
    """The same child for the same number, so that each parses only its share of the gold."""
    slot = number % settings.JOB_PROCESSES
    if slot in _children and not _children[slot].is_alive:
        _children.pop(slot).stop()
    if slot not in _children:
        _children[slot] = Child()
    return _children[slot]


def start_all() -> None:
    for number in range(settings.JOB_PROCESSES):
        child(number)


def stop_all() -> None:
    while _children:
        _children.popitem()[1].stop()


def end_with(parent: int, number: int) -> None:
    """Send this process the signal once its parent is gone, since a killed parent cannot."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os.kill(os.getpid(), number)

    threading.Thread(target=watch, daemon=True).start()
