"""This checkout beside one of release 1, in CPU time. The two take turns, so other load falls on both.

python -m benchmarks.versus DATA ../release-1 [--answers llm-garbled]
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.datasets import files_by_dataset
from benchmarks.measuring import COREFBOARD, parser, run

HERE = Path(__file__).resolve().parent
WORK = {
    "library": "Warm worker: check and count",
    "site": "Warm worker of a site: unzip and store too",
    "command": "score --all --jobs 1, whole process",
}
Turn = Callable[[], tuple[float, list[float]]]


@contextmanager
def turns(work: str, python: str, checkout: Path, folders: list[Path]) -> Iterator[Turn]:
    """A function that does the work once, and gives its CPU seconds and each dataset's CoNLL score."""
    environment = {"PYTHONPATH": str(checkout), "PYTHONSAFEPATH": "1"}
    if work == "command":
        yield partial(command, python, environment, folders)
        return
    found = [files_by_dataset(folder) for folder in folders]
    datasets = {name: [str(files[name]) for files in found] for name in found[0]}
    with (
        tempfile.TemporaryDirectory() as data,
        subprocess.Popen(
            [python, HERE / "rounds.py", json.dumps(datasets)],
            env={**os.environ, **environment, "COREFBOARD_DATA": data},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as worker,
    ):

        def turn() -> tuple[float, list[float]]:
            assert worker.stdin
            assert worker.stdout
            print(work, file=worker.stdin, flush=True)
            seconds, scores = json.loads(worker.stdout.readline() or sys.exit(f"{checkout} failed."))
            return seconds, scores

        yield turn


def command(python: str, environment: dict[str, str], folders: list[Path]) -> tuple[float, list[float]]:
    arguments = ["score", folders[0], folders[2], "--all", "--jobs", "1", "--json"]
    output, cost = run([python, *COREFBOARD[1:], *arguments], environment)
    return cost.cpu_seconds, [d["scores"]["head"]["conll"] for d in json.loads(output)["datasets"].values()]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("release", type=Path, help="a checkout of release 1")
    arguments.add_argument("--python", help="a Python that has its dependencies (default: that of its .venv)")
    arguments.add_argument("--answers", default="strong", help="a folder in answers/ (default: strong)")
    arguments.add_argument("--only", choices=WORK, help="measure one kind of work")
    arguments.add_argument("--rounds", type=int, default=7, help="after one to warm up (default: 7)")
    options = arguments.parse_args()
    folders = [options.data / part for part in ("gold", "input", f"answers/{options.answers}")]
    release = options.release.resolve()
    python = options.python or str(release / ".venv/bin/python")
    print(f"{'Median CPU seconds':44}{'release 1':>10}{'this':>7}{'ratio':>7}  CoNLL F1")
    for work in [options.only] if options.only else WORK:
        with (
            turns(work, python, release, folders) as old,
            turns(work, sys.executable, HERE.parent, folders) as new,
        ):
            pairs = [(old(), new()) for _ in range(options.rounds + 1)][1:]
        before, after = (median(pair[side][0] for pair in pairs) for side in (0, 1))
        ratio = median(theirs[0] / ours[0] for theirs, ours in pairs)
        scores = " and ".join(f"{sum(found) / len(found):.4f}" for _, found in pairs[-1])
        print(f"{WORK[work]:44}{before:10.2f}{after:7.2f}{ratio:6.2f}×  {scores}", flush=True)


if __name__ == "__main__":
    main()
