"""The speed of the intervals and paired tests, and how often they are right.

    python benchmarks/resampling.py                      # speed, on made-up counts
    python benchmarks/resampling.py GOLD FIRST SECOND    # and coverage, on three folders of CoNLL-U files

For coverage, the given documents are the population, so the true scores are known. Each trial draws a
test set from them and asks whether its interval holds the truth.
"""

import argparse
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scoring.analysis.resampling import ALPHA, resample
from scoring.counts import PARTS, Counts, conll_f1
from scoring.evaluate import count
from scoring.formats.conllu import read_corpus
from scoring.settings import Setting

SYSTEMS, DATASETS, RESAMPLES = 11, 22, 1000
PRIMARY = Setting()
# (datasets, documents in each)
SHAPES = ((1, 3), (1, 5), (1, 10), (1, 30), (5, 2), (5, 5), (5, 30), (22, 2), (22, 5), (22, 30))

Pair = tuple[Counts, Counts]


def made_up_counts(documents: int, random: np.random.Generator) -> Counts:
    array = np.ones((1, documents, len(PARTS), 4)) * random.uniform(20, 200, (documents, 1, 1))
    array[..., ::2] *= random.beta(12, 8, (documents, len(PARTS), 2))
    return Counts(tuple(map(str, range(documents))), (PRIMARY,), array)


def speed() -> None:
    random = np.random.default_rng(0)
    sizes = {f"dataset{n}": int(size) for n, size in enumerate(np.geomspace(3, 200, DATASETS))}
    systems = {
        n: {name: made_up_counts(size, random) for name, size in sizes.items()} for n in range(SYSTEMS)
    }

    start = time.process_time()
    result = resample(systems, list(sizes), resamples=RESAMPLES)
    intervals, p_values = [result.interval(system) for system in systems], result.p_values()
    ours = time.process_time() - start

    start = time.process_time()
    for run in systems.values():
        for counts in run.values():
            rows = counts.conll_counts(PRIMARY)
            for _ in range(RESAMPLES):
                conll_f1(rows[random.integers(len(rows), size=len(rows))].sum(axis=0))
    loop = time.process_time() - start

    print(f"{SYSTEMS} systems, {DATASETS} datasets, {sum(sizes.values())} documents, {RESAMPLES} resamples")
    print(f"{len(intervals)} intervals and {len(p_values) // 2} tests: {ours:.2f} s of CPU")
    print(f"Scoring the resamples one by one: {loop:.1f} s, {loop / ours:.0f} times as long")


def read_population(gold: Path, first: Path, second: Path) -> list[Pair]:
    pairs = []
    for path in sorted(gold.glob("*.conllu")):
        key, one, other = (
            read_corpus((f / path.name).read_bytes(), path.name) for f in (gold, first, second)
        )
        pairs.append((count(key, one, settings=[PRIMARY]), count(key, other, settings=[PRIMARY])))
    return pairs


def chosen(counts: Counts, documents: NDArray[np.int64]) -> Counts:
    return Counts(tuple(map(str, range(len(documents)))), counts.settings, counts.array[:, documents])


def mixed(pair: Pair, swap: NDArray[np.bool_]) -> Counts:
    return replace(pair[0], array=np.where(swap[:, None, None], pair[1].array, pair[0].array))


def trial(population: Sequence[Pair], documents: int, random: np.random.Generator) -> list[bool]:
    """Whether the score's interval holds, whether the difference's does, and whether a false alarm rings."""
    systems: dict[str, dict[str, Counts]] = {"first": {}, "second": {}, "heads": {}, "tails": {}}
    for name, (first, second) in enumerate(population):
        drawn = random.integers(len(first.document_ids), size=documents)
        pair = chosen(first, drawn), chosen(second, drawn)
        # Dealing the two answers out by a coin makes two systems that differ but are equally good.
        coin = random.random(documents) < 0.5
        for run, counts in zip(systems.values(), (*pair, mixed(pair, coin), mixed(pair, ~coin)), strict=True):
            run[str(name)] = counts
    true = np.mean([[conll_f1(c.conll_counts(PRIMARY).sum(axis=0)) for c in p] for p in population], axis=0)
    result = resample(systems, list(systems["first"]), seed=int(random.integers(2**31)))
    score, difference = result.interval("first"), result.difference("first", "second")
    return [
        score.low <= true[0] <= score.high,
        difference.low <= true[0] - true[1] <= difference.high,
        result.difference("heads", "tails").p_value < ALPHA,
    ]


def coverage(population: Sequence[Pair], trials: int) -> None:
    random, pairs = np.random.default_rng(0), cycle(population)
    print("| Datasets | Documents in each | Score covered | Difference covered | False alarms |")
    for datasets, documents in SHAPES:
        outcomes = [trial([next(pairs) for _ in range(datasets)], documents, random) for _ in range(trials)]
        print(f"| {datasets} | {documents} |", *(f"{share:.1%} |" for share in np.mean(outcomes, axis=0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, help="gold, and two systems' answers")
    parser.add_argument("--trials", type=int, default=1000)
    arguments = parser.parse_args()
    if len(arguments.folders) not in (0, 3):
        parser.error("give three folders or none")
    speed()
    if arguments.folders:
        coverage(read_population(*arguments.folders), arguments.trials)


if __name__ == "__main__":
    main()
