"""Starting, watching and ending a process."""

import os
import random
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from unittest import SkipTest

T = TypeVar("T")

# Generous, for loaded machines: a wait ends as soon as its condition holds.
PATIENCE = 180.0

_ports_given: set[int] = set()


class Missing(SkipTest):
    """A program is not installed. pytest takes this for a skip."""


def program(name: str, *folders: Path) -> str:
    if found := shutil.which(name) or shutil.which(name, path=os.pathsep.join(map(str, folders))):
        return found
    raise Missing(f"{name} is not on the PATH")


def free_port() -> int:
    """Below the range of outgoing connections, so that it is still free when a server restarts."""
    while True:
        port = random.SystemRandom().randrange(11_000, 32_000)
        with suppress(OSError), socket.socket() as probe:
            probe.bind(("127.0.0.1", port))
            if port not in _ports_given:
                _ports_given.add(port)
                return port


def wait_for(condition: Callable[[], T | None], what: str, *, seconds: float = PATIENCE) -> T:
    """The condition's first true value."""
    deadline, pause = time.monotonic() + seconds, 0.02
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds:.0f} s for {what}.")
        time.sleep(pause)
        pause = min(pause * 1.3, 0.25)
    return value


class Process:
    """A program in a process group of its own, writing to a log file. `options` go to Popen."""

    def __init__(self, command: Sequence[str | Path], log: Path, **options: Any) -> None:
        self._command, self._log, self._options = command, log, options
        self.start()

    def start(self) -> None:
        """Start it, or start it again once it has ended."""
        with self._log.open("ab") as log:
            self._popen = subprocess.Popen(
                self._command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **self._options,
            )

    @property
    def pid(self) -> int:
        return self._popen.pid

    @property
    def log(self) -> str:
        return self._log.read_text(errors="replace")

    def wait_until(self, ready: Callable[[], object]) -> None:
        def check() -> object:
            if self._popen.poll() is not None:
                raise RuntimeError(f"{self._command[0]} ended with {self._popen.returncode}:\n{self.log}")
            return ready()

        wait_for(check, f"{self._command[0]} to be ready")

    def family(self) -> dict[int, str]:
        """The command lines of its group's living processes, by id. Orphans stay in the group."""
        listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "pgid=,pid=,stat=,args="], text=True)
        rows = (line.split(None, 3) for line in listing.splitlines())
        return {int(row[1]): row[3] for row in rows if int(row[0]) == self.pid and row[2][0] != "Z"}

    def signal_all(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.pid, number)

    def stop(self, number: int = signal.SIGTERM) -> int:
        """Signal this process alone, and return its exit status."""
        self._popen.send_signal(number)
        return self._popen.wait(PATIENCE)

    def kill(self) -> None:
        """End it and all its children at once, as a power cut would."""
        # Once the group is empty, its id may come to be another's.
        if self._popen.poll() is None or self.family():
            self.signal_all(signal.SIGKILL)
        self._popen.wait()
