"""Running a program for its time and memory, and printing the comparison.

A child's peak memory starts from its parent's, so a benchmark's own process imports nothing large.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

COREFBOARD = (sys.executable, "-c", "import sys; from leaderboard.config.cli import main; sys.exit(main())")


@dataclass(frozen=True, slots=True)
class Cost:
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    megabytes: float = 0.0

    def __add__(self, later: "Cost") -> "Cost":
        """Of two programs, one after the other."""
        return Cost(
            self.seconds + later.seconds,
            self.cpu_seconds + later.cpu_seconds,
            max(self.megabytes, later.megabytes),
        )


def run(command: Sequence[object], environment: Mapping[str, str] | None = None) -> tuple[str, Cost]:
    """The standard output and the cost of a program that must succeed."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            words, stdout=output, stderr=errors, env={**os.environ, **(environment or {})}
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(words)} failed:\n{errors.read().decode(errors='replace')[-2000:]}")
        return output.read().decode(), Cost(
            seconds, usage.ru_utime + usage.ru_stime, megabytes(usage.ru_maxrss)
        )


def median_run(command: Sequence[object], times: int = 5) -> tuple[str, Cost]:
    return sorted((run(command) for _ in range(times)), key=lambda result: result[1].seconds)[times // 2]


def megabytes(max_rss: int) -> float:
    return max_rss / (2**20 if sys.platform == "darwin" else 2**10)


def print_costs(baseline: Cost, rows: Mapping[str, Cost]) -> None:
    print(f"{'':44}{'seconds':>9}{'ratio':>8}{'CPU s':>9}{'ratio':>8}{'peak MB':>9}")
    for label, cost in rows.items():
        print(
            f"{label:44}{cost.seconds:9.2f}{baseline.seconds / cost.seconds:7.0f}×"
            f"{cost.cpu_seconds:9.2f}{baseline.cpu_seconds / cost.cpu_seconds:7.0f}×{cost.megabytes:9.0f}"
        )


def parser(description: str | None, peer: str | None = None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=_folder, help="a folder with gold/, input/ and answers/NAME/")
    if peer:
        parser.add_argument("peer", type=_folder, help=f"a checkout of {peer}")
        parser.add_argument(
            "--python", default=sys.executable, help="a Python that has the peer's dependencies"
        )
    return parser


def _folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {text!r}")
    return Path(text).resolve()
