"""What a worker does with an upload: check and count each answer, with gold and input already in memory.

The other benchmarks run this in a process of its own, and read the JSON that it prints.
"""

import argparse
import json
import resource
import time
from pathlib import Path

from benchmarks.datasets import files_by_dataset
from benchmarks.measuring import megabytes
from scoring import Corpus, Scores, check_answer, count, read_corpus


def corpora(folder: Path) -> dict[str, Corpus]:
    return {
        name: read_corpus(path.read_bytes(), path.name) for name, path in files_by_dataset(folder).items()
    }


def score(gold: Corpus, reference: Corpus, answer: Path) -> dict[str, Scores]:
    checked = check_answer(answer.read_bytes(), answer.name, reference)
    if checked.corpus is None:
        raise SystemExit(f"{answer} is refused: {checked.problems[0].message}")
    return count(gold, checked.corpus).scores()


def peak() -> float:
    return megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for folder in ("gold", "input", "answers"):
        parser.add_argument(folder, type=Path)
    options = parser.parse_args()
    idle = peak()
    golds, inputs, answers = corpora(options.gold), corpora(options.input), files_by_dataset(options.answers)
    rounds = []
    for _ in range(6):
        wall, cpu = time.perf_counter(), time.process_time()
        scores = {name: score(gold, inputs[name], answers[name]) for name, gold in golds.items()}
        rounds.append((time.perf_counter() - wall, time.process_time() - cpu))
    # The first round prepares gold. Of the other five, the median counts.
    seconds, cpu_seconds = sorted(rounds[1:])[2]
    figures = {name: {key: value.as_dict() for key, value in found.items()} for name, found in scores.items()}
    cost = {"seconds": seconds, "cpu_seconds": cpu_seconds, "megabytes": peak()}
    print(json.dumps({"cost": cost, "idle_megabytes": idle, "scores": figures}))


if __name__ == "__main__":
    main()
