"""`score_clusters` beside PyPI's coreference-eval, and its growth with ten times the mentions.

python -m benchmarks.clusters gold.jsonlines answer.jsonlines --python ../coreference-eval-venv/bin/python

Each line of the files has one document's `clusters`. Singletons are removed for both scorers, because the
peer cannot count them. Times are CPU seconds of the scoring alone, after imports.
"""

import argparse
import json
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.measuring import run
from scoring import score_clusters
from scoring.metrics import CONLL_METRICS

Document = list[list[list[int]]]
TIMES = 10
PEER = """
import json, sys, time
from corefeval import Document
from corefeval.metric import Metric
from corefeval.metrics import b_cubed, ceafe, muc
gold, predicted = json.load(open(sys.argv[1]))
start = time.process_time()
metrics = {"muc": Metric(muc), "bcub": Metric(b_cubed), "ceafe": Metric(ceafe)}
for truth, answer in zip(gold, predicted):
    document = Document(predicted=answer, truth=truth)
    for metric in metrics.values():
        metric.update(document)
figures = {name: [m.get_recall(), m.get_precision(), m.get_f1()] for name, m in metrics.items()}
print(json.dumps([time.process_time() - start, figures]))
"""


def read(path: Path) -> list[Document]:
    lines = filter(str.strip, path.read_text("utf-8").split("\n"))
    documents = [line.get("predicted_clusters", line.get("clusters")) for line in map(json.loads, lines)]
    return [[cluster for cluster in document if len(cluster) > 1] for document in documents]


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def longer(document: Document, shift: int, times: int, *, new_entities: bool) -> Document:
    """The document several times over: with new entities in each copy, or with the same ones going on."""
    if new_entities:
        return [[[s + n * shift, e + n * shift] for s, e in c] for n in range(times) for c in document]
    return [[[s + n * shift, e + n * shift] for n in range(times) for s, e in c] for c in document]


def compare(gold: list[Document], predicted: list[Document], python: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "clusters.json")
        file.write_text(json.dumps([gold, predicted]))
        theirs, figures = json.loads(run([python, "-c", PEER, file])[0])
    scores = score_clusters(gold, predicted)
    for name, expected in figures.items():
        if any(abs(100 * one - other) > 1e-6 for one, other in zip(expected, scores[name], strict=True)):
            sys.exit(f"The figures differ on {name}: {scores[name]} against {expected}.")
    print(
        f"All nine figures agree. CoNLL F1 is {scores.conll:.4f}.\n\n{'coreference-eval':36}{theirs:8.3f} s"
    )
    for label, work in {
        "score_clusters, the same metrics": partial(score_clusters, gold, predicted, metrics=CONLL_METRICS),
        "score_clusters, all six": partial(score_clusters, gold, predicted),
    }.items():
        ours = median(seconds(work) for _ in range(15))
        print(f"{label:36}{ours:8.3f} s{theirs / ours:7.0f}×")


def grow(gold: Document, predicted: Document) -> None:
    shift = 1 + max(end for cluster in gold + predicted for _, end in cluster)
    print(f"\nOne document of {sum(map(len, gold)):,} gold mentions, and {TIMES} times as many:")
    for label, new in {"in more entities": True, "in longer entities": False}.items():
        small, large = (
            partial(score_clusters, *([longer(d, shift, n, new_entities=new)] for d in (gold, predicted)))
            for n in (1, TIMES)
        )
        rounds = [(seconds(small), seconds(large)) for _ in range(15)]
        short, long = map(median, zip(*rounds, strict=True))
        little, much = peak_megabytes(small), peak_megabytes(large)
        print(
            f"{label:20}{short:7.3f} →{long:6.3f} s{long / short:6.1f}×"
            f"{little:7.1f} →{much:6.1f} MB{much / little:6.1f}×"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("gold", type=Path)
    parser.add_argument("answer", type=Path)
    parser.add_argument("--python", required=True, help="a Python with coreference-eval, numpy and scipy")
    options = parser.parse_args()
    gold, predicted = read(options.gold), read(options.answer)
    compare(gold, predicted, options.python)
    grow(gold[0], predicted[0])


if __name__ == "__main__":
    main()
