"""Our cleaner and restorer beside the official ones, from damaged plaintext to CoNLL-U.

    python -m benchmarks.cleaner DATA ../text2text-coref --python ../text2text-coref/venv/bin/python

The two repair differently, so their outputs are compared by score, beside that of the undamaged text.
"""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.datasets import files_by_dataset
from benchmarks.measuring import COREFBOARD, Cost, median_run, parser, print_costs, run

TOLERANCE = 0.05


def official(python: str, peer: Path, answers: Path, inputs: Path, target: Path) -> Cost:
    program, environment = [python, "-m", "text2text_coref"], {"PYTHONPATH": str(peer / "src")}
    input_files = files_by_dataset(inputs)
    target.mkdir()
    total = Cost()
    for name, answer in files_by_dataset(answers).items():
        cleaned, restored = target / f"{name}.cleaned", target / f"{name}.conllu"
        total += run([*program, "clean", answer, input_files[name], "-o", cleaned], environment)[1]
        total += run([*program, "text2conllu", cleaned, input_files[name], "-o", restored], environment)[1]
    return total


def conll(data: Path, answers: Path) -> float:
    output, _ = run([*COREFBOARD, "score", data / "gold", answers, "--input", data / "input", "--json"])
    return float(json.loads(output)["scores"]["head"]["conll"])


def main() -> None:
    arguments = parser(__doc__, "ondfa/text2text-coref")
    arguments.add_argument("--answers", default="llm-garbled", help="the damaged text, a folder in answers/")
    arguments.add_argument("--intact", default="llm-intact", help="the same answer undamaged")
    options = arguments.parse_args()
    data, inputs, answers = options.data, options.data / "input", options.data / "answers" / options.answers

    with tempfile.TemporaryDirectory() as scratch:
        theirs, ours = Path(scratch, "official"), Path(scratch, "ours")
        their_cost = official(options.python, options.peer, answers, inputs, theirs)
        _, our_cost = median_run(
            [*COREFBOARD, "convert", answers, "--input", inputs, "--to", "conllu", "-o", ours]
        )
        print_costs(their_cost, {"Official cleaner and restorer": their_cost, "corefboard convert": our_cost})
        intact, their_score, our_score = (
            conll(data, f) for f in (data / "answers" / options.intact, theirs, ours)
        )
    print(f"\nCoNLL F1: undamaged {intact:.2f}, official {their_score:.2f}, ours {our_score:.2f}")
    if abs(our_score - intact) > TOLERANCE:
        sys.exit(f"Our repairs moved the score by more than {TOLERANCE}.")


if __name__ == "__main__":
    main()
