"""How a warm worker's time and memory grow with ten times the documents, and with ten times their length.

python -m benchmarks.scaling DATA
"""

import json
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.datasets import files_by_dataset, more_documents, one_document
from benchmarks.measuring import Cost, parser, run

TIMES = 10
SHAPES: dict[str, Callable[..., str]] = {
    "documents": more_documents,
    "10,000 to 100,000 words": partial(one_document, words=10_000),
}


def measure(files: list[Path], enlarge: Callable[[str], str]) -> tuple[Cost, float, float]:
    """The cost, the memory above that of an idle worker, and the CoNLL score."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, name) for name in ("gold", "input", "answers")]
        for folder, file in zip(folders, files, strict=True):
            folder.mkdir()
            (folder / "data.conllu").write_text(enlarge(file.read_text("utf-8")), "utf-8")
        # Through a shell that forks, so that the worker's peak does not start from this process's.
        command = ["sh", "-c", '"$@"; exit $?', "sh", sys.executable, "-m", "benchmarks.worker", *folders]
        report = json.loads(run(command)[0])
    cost = Cost(**report["cost"])
    return cost, cost.megabytes - report["idle_megabytes"], report["scores"]["data"]["head"]["conll"]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--answers", default="strong", help="a folder in answers/ (default: strong)")
    arguments.add_argument("--only", metavar="DATASET", help="measure one dataset")
    options = arguments.parse_args()
    folders = [
        files_by_dataset(options.data / part) for part in ("gold", "input", f"answers/{options.answers}")
    ]
    print(f"{'':38}{'CPU seconds':>22}{'MB above idle':>22}{'peak MB':>9}{'CoNLL F1':>16}")
    for shape, enlarge in SHAPES.items():
        for name in (name for name in folders[0] if options.only in (None, name)):
            files = [folder[name] for folder in folders]
            small, small_memory, small_score = measure(files, partial(enlarge, times=1))
            large, large_memory, large_score = measure(files, partial(enlarge, times=TIMES))
            slower = large.cpu_seconds / small.cpu_seconds
            print(
                f"{name:13}{shape:25}"
                f"{small.cpu_seconds:7.2f} →{large.cpu_seconds:6.2f}{slower:6.1f}×"
                f"{small_memory:7.0f} →{large_memory:6.0f}{large_memory / small_memory:6.1f}×"
                f"{large.megabytes:9.0f}{small_score:8.2f} →{large_score:6.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
