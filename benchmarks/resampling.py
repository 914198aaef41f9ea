"""The speed of the intervals and paired tests, and how often they are right.

    python benchmarks/resampling.py                      # speed, on made-up counts
    python benchmarks/resampling.py GOLD FIRST SECOND    # and coverage, on three folders of CoNLL-U files

For coverage, the given documents are the population, so the true scores are known. Each trial draws a
test set from them and asks whether its interval holds the truth. The opposed pairs are two
systems of which each is the better one on some datasets, with equal and with unequal true averages.
"""

import argparse
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

from scoring.analysis.randomization import ALPHA
from scoring.analysis.resampling import Resampling, resample
from scoring.formats.conllu.reader import read_corpus
from scoring.metrics.counts import PARTS, Counts, conll_f1
from scoring.metrics.evaluate import count
from scoring.settings import Setting

SYSTEMS, DATASETS, RESAMPLES = 11, 22, 1000
PRIMARY = Setting()
# (datasets, documents in each)
SHAPES = ((1, 3), (1, 5), (1, 10), (1, 30), (5, 2), (5, 5), (5, 30), (22, 2), (22, 5), (22, 30))
# By the number of datasets, as a trial's time grows with it.
TRIALS = {1: 1000, 5: 1000, 22: 400}
COLUMNS = (
    "Score covered",
    "Difference covered",
    "False alarms",
    "Opposed, unequal: covered",
    "Opposed, unequal: found",
    "Opposed, equal: false alarms",
    "p and interval disagree",
)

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


def gap(pair: Pair) -> float:
    first, second = (conll_f1(counts.conll_counts(PRIMARY).sum(axis=0)) for counts in pair)
    return float(first - second)


def opposed(population: Sequence[Pair]) -> list[Pair]:
    """The two answers change places on two datasets in five, so that each system leads on some."""
    return [(b, a) if place % 5 in (0, 1) else (a, b) for place, (a, b) in enumerate(population)]


def levelled(population: Sequence[Pair]) -> list[Pair]:
    """The side that gains more has its leads shrunk until the two true averages are equal."""
    sign = np.sign(sum(map(gap, population)))
    shrinks = [gap(pair) * sign > 0 for pair in population]

    def shrunk(share: float) -> list[Pair]:
        return [
            (replace(a, array=share * a.array + (1 - share) * b.array) if shrink else a, b)
            for (a, b), shrink in zip(population, shrinks, strict=True)
        ]

    return shrunk(brentq(lambda share: sum(map(gap, shrunk(share))), 0, 1))


def resampled(pairs: Sequence[Pair], seed: int) -> Resampling[int]:
    systems = {side: {str(name): pair[side] for name, pair in enumerate(pairs)} for side in (0, 1)}
    return resample(systems, list(systems[0]), seed=seed)


def trial(
    populations: Sequence[Sequence[Pair]], documents: int, random: np.random.Generator
) -> dict[str, bool]:
    """What happened on one test set, under each of `COLUMNS` that applies."""
    population, *others = populations
    seed = int(random.integers(2**31))
    places = [random.integers(len(first.document_ids), size=documents) for first, _ in population]

    def drawn(pairs: Sequence[Pair]) -> list[Pair]:
        return [(chosen(a, place), chosen(b, place)) for (a, b), place in zip(pairs, places, strict=True)]

    def rings(pairs: Sequence[Pair]) -> bool:
        return resampled(pairs, seed).p_values()[0, 1] < ALPHA

    def judged(result: Resampling[int], truth: Sequence[Pair]) -> tuple[bool, bool, bool]:
        test = result.difference(0, 1)
        assert test
        covered = test.low <= fmean(map(gap, truth)) <= test.high
        return covered, test.significant, test.significant == (test.low <= 0 <= test.high)

    pairs = drawn(population)
    result = resampled(pairs, seed)
    score = result.interval(0)
    true = fmean(conll_f1(first.conll_counts(PRIMARY).sum(axis=0)) for first, _ in population)
    covered, _, disagree = judged(result, population)
    # Dealing the two answers out by a coin makes two systems that differ but are equally good.
    coins = random.random((len(pairs), documents)) < 0.5
    dealt = [(mixed(pair, coin), mixed(pair, ~coin)) for pair, coin in zip(pairs, coins, strict=True)]
    outcomes = [score.low <= true <= score.high, covered, rings(dealt)]
    if others:
        unequal, equal = others
        covered, found, contradicts = judged(resampled(drawn(unequal), seed), unequal)
        outcomes += [covered, found, rings(drawn(equal))]
        disagree |= contradicts
    return dict(zip(COLUMNS, outcomes, strict=False)) | {COLUMNS[-1]: disagree}


def coverage(population: Sequence[Pair], trials: int | None) -> None:
    print("| Datasets | Documents in each | Trials |", *(f"{column} |" for column in COLUMNS))
    for datasets, documents in SHAPES:
        random = np.random.default_rng([datasets, documents])
        # Each dataset takes its turn as the first.
        turns = [list(islice(cycle(population), n, n + datasets)) for n in range(len(population))]
        kinds = [[p, opposed(p), levelled(opposed(p))] if datasets > 1 else [p] for p in turns]
        outcomes = [
            trial(kind, documents, random) for kind in islice(cycle(kinds), trials or TRIALS[datasets])
        ]
        shares = (f"{fmean(o[c] for o in outcomes):.1%}" if c in outcomes[0] else "–" for c in COLUMNS)
        print(
            f"| {datasets} | {documents} | {len(outcomes):,} |",
            *(f"{share} |" for share in shares),
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, help="gold, and two systems' answers")
    parser.add_argument("--trials", type=int, help="for every row; by default 1,000, and 400 for 22 datasets")
    arguments = parser.parse_args()
    if len(arguments.folders) not in (0, 3):
        parser.error("give three folders or none")
    speed()
    if arguments.folders:
        coverage(read_population(*arguments.folders), arguments.trials)


if __name__ == "__main__":
    main()
