"""The CPU time of `corefboard explain` against `score --all`, and its growth with ten times the documents.

python -m benchmarks.explain DATA
"""

import sys
import tempfile
import time
from pathlib import Path

from benchmarks.datasets import files_by_dataset, more_documents
from benchmarks.measuring import COREFBOARD, parser, run

TIMES = 10
MOST_AGAINST_SCORE, MOST_GROWTH = 3, 13


def commands(gold: Path, answers: Path, rounds: int) -> tuple[float, float]:
    """The least CPU seconds of `score --all` and of `explain`, run by turns."""
    calls = [[*COREFBOARD, *name, gold, answers, "--jobs", 1] for name in (["score", "--all"], ["explain"])]
    times = [[run(call)[1].cpu_seconds for call in calls] for _ in range(rounds)]
    return min(score for score, _ in times), min(explain for _, explain in times)


def warm(gold: Path, answers: Path, times: int, rounds: int) -> float:
    """The least CPU seconds for so many copies of each document. Starting Python would hide the growth."""
    import scoring

    with tempfile.TemporaryDirectory() as scratch:
        folders = Path(scratch, "gold"), Path(scratch, "answers")
        for source, folder in zip((gold, answers), folders, strict=True):
            folder.mkdir()
            for file in files_by_dataset(source).values():
                (folder / file.name).write_text(more_documents(file.read_text("utf-8"), times), "utf-8")
        seconds = []
        for _ in range(rounds):
            start = time.process_time()
            report = scoring.explain(*folders)
            seconds.append(time.process_time() - start)
            if not report.ok:
                sys.exit(f"The enlarged answer was refused: {report.problems}")
    return min(seconds)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--answers", default="weak", help="CoNLL-U in answers/ (default: weak)")
    arguments.add_argument("--rounds", type=int, default=3, help="the best of so many runs (default: 3)")
    options = arguments.parse_args()
    folders = options.data / "gold", options.data / "answers" / options.answers
    score, explain = commands(*folders, options.rounds)
    print(f"score --all {score:.2f} s, explain {explain:.2f} s: {explain / score:.1f}×", flush=True)
    small, large = warm(*folders, 1, options.rounds + 1), warm(*folders, TIMES, options.rounds)
    print(f"{TIMES} times the documents, {small:.2f} → {large:.2f} s: {large / small:.1f}×")
    if explain > MOST_AGAINST_SCORE * score or large > MOST_GROWTH * small:
        sys.exit(f"The targets are at most {MOST_AGAINST_SCORE}× and {MOST_GROWTH}×.")


if __name__ == "__main__":
    main()
