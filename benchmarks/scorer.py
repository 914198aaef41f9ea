"""Our scorer beside the official one, on six settings and all metrics of every dataset.

python -m benchmarks.scorer DATA ../corefud-scorer --python ../corefud-scorer/venv/bin/python
"""

import json
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.datasets import CRAC_DATASETS, copy_at_crac_size, files_by_dataset
from benchmarks.measuring import COREFBOARD, Cost, median_run, parser, print_costs, run
from scoring.metrics import METRICS
from scoring.settings import SETTINGS

Printed = dict[tuple[str, str], list[float]]


def official(python: str, peer: Path, gold: Path, answers: Path) -> tuple[Printed, dict[str, Cost]]:
    """The figures as it prints them, by dataset and setting, and its cost by dataset."""
    figures, costs = {}, {}
    answer_files = files_by_dataset(answers)
    for name, path in files_by_dataset(gold).items():
        costs[name] = Cost()
        for setting in SETTINGS:
            flags = ["-a", setting.match, *(["-s"] if setting.singletons else [])]
            output, cost = run([python, peer / "corefud-scorer.py", path, answer_files[name], *flags])
            figures[name, setting.name] = [float(figure) for figure in re.findall(r": ([0-9.]+)", output)]
            costs[name] += cost
    return figures, costs


def confirm(theirs: Printed, ours: dict[str, Any]) -> None:
    for (name, setting), printed in theirs.items():
        scores = ours[name][setting]
        figures = [*(figure for metric in METRICS for figure in scores[metric].values()), scores["conll"]]
        if any(abs(one - other) > 0.005 + 1e-9 for one, other in zip(figures, printed, strict=True)):
            sys.exit(f"The figures differ on {name}, {setting}: {figures} against {printed}.")


def warm(*folders: Path) -> tuple[dict[str, Any], Cost]:
    report = json.loads(run([sys.executable, "-m", "benchmarks.worker", *folders])[0])
    return report["scores"], Cost(**report["cost"])


def main() -> None:
    arguments = parser(__doc__, "ufal/corefud-scorer")
    arguments.add_argument("--answers", default="strong", help="a folder in answers/ (default: strong)")
    options = arguments.parse_args()
    folders = gold, _, answers = [
        options.data / part for part in ("gold", "input", f"answers/{options.answers}")
    ]

    theirs, costs = official(options.python, options.peer, gold, answers)
    output, whole = median_run([*COREFBOARD, "score", gold, answers, "--all", "--jobs", "1", "--json"])
    confirm(theirs, {name: report["scores"] for name, report in json.loads(output)["datasets"].items()})
    scores, in_worker = warm(*folders)
    confirm(theirs, scores)
    print(f"All {sum(map(len, theirs.values()))} figures agree, to the official two decimals.\n")
    total = sum(costs.values(), Cost())
    rows = {f"Official scorer, {len(theirs)} runs": total, "corefboard score --all --jobs 1": whole}
    print_costs(total, rows | {"The same in a warm worker": in_worker})

    with tempfile.TemporaryDirectory() as scratch:
        copies = [copy_at_crac_size(folder, Path(scratch, str(n))) for n, folder in enumerate(folders)]
        scores, in_worker = warm(*copies)
    # The official scorer keeps nothing between runs, so a copy costs what its original did.
    total = sum((costs[name[:-2]] for name in scores), Cost())
    print(f"\nUnder {CRAC_DATASETS} names:")
    print_costs(total, {"Official scorer, added up from the above": total, "One warm worker": in_worker})


if __name__ == "__main__":
    main()
