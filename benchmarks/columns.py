"""`corefboard score` on CoNLL-2012 files beside the reference scorer's five metrics, each a whole process.

python -m benchmarks.columns GOLD.conll ANSWER.conll ../reference-coreference-scorers
"""

import argparse
import json
import re
import sys
from pathlib import Path

from benchmarks.measuring import COREFBOARD, median_run, print_costs, run

METRICS = ("muc", "bcub", "ceafm", "ceafe", "blanc")
TOLERANCE = 1e-6  # percentage points
_RATIO = r"\(([-0-9.e]+) / ([0-9.e]+)\)"
_LINE = re.compile(rf"^(?:Coreference|BLANC): Recall: {_RATIO}.*Precision: {_RATIO}.*F1: ([0-9.]+)%", re.M)


def reference_figures(output: str) -> dict[str, tuple[float, float, float]]:
    """Recall, precision and F1 by metric, from `scorer.pl all … none`. It cuts F1 off after two decimals."""
    figures = {}
    for metric, text in re.findall(r"^METRIC (\w+):$(.*?)(?=^METRIC|\Z)", output, re.M | re.S):
        a, b, c, d, f1 = map(float, _LINE.findall(text)[-1])
        figures[metric] = (100 * a / b if b else 0.0, 100 * c / d if d else 0.0, f1)
    return figures


def agree(theirs: tuple[float, float, float], ours: dict[str, float]) -> bool:
    recall, precision, f1 = theirs
    apart = max(abs(recall - ours["recall"]), abs(precision - ours["precision"]))
    return apart <= TOLERANCE and -TOLERANCE <= ours["f1"] - f1 <= 0.01 + TOLERANCE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("gold", type=Path)
    parser.add_argument("answer", type=Path)
    parser.add_argument("peer", type=Path, help="a checkout of conll/reference-coreference-scorers")
    options = parser.parse_args()
    script = options.peer.resolve() / "scorer.pl"
    for path in (options.gold, options.answer, script):
        if not path.is_file():
            parser.error(f"there is no file {path}")
    report, own = median_run([*COREFBOARD, "score", options.gold, options.answer, "--json"])
    output, baseline = run(["perl", script, "all", options.gold, options.answer, "none"])
    print_costs(baseline, {"scorer.pl all": baseline, "corefboard score (median of 5)": own})
    ours, theirs = json.loads(report)["scores"]["exact+singletons"], reference_figures(output)
    print(f"\n{'Recall, precision, F1':24}{'scorer.pl':>27}{'corefboard':>30}")
    for metric in METRICS:
        cells = ("".join(f"{x:9.4f}" for x in side) for side in (theirs[metric], ours[metric].values()))
        print(f"{metric:24}", "   ".join(cells), sep="")
    if differing := [metric for metric in METRICS if not agree(theirs[metric], ours[metric])]:
        sys.exit(f"The figures differ: {', '.join(differing)}.")
    print("The figures agree.")


if __name__ == "__main__":
    main()
