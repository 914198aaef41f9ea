"""What the worst looping answers to one dataset cost a warm worker, in each format.

python -m benchmarks.repetition DATA [--only en_gum] [--loops 20]
"""

import os
import random
import resource
import sys
import time
import traceback
from collections.abc import Iterator
from multiprocessing import Pipe
from typing import NamedTuple

from benchmarks.datasets import files_by_dataset
from benchmarks.measuring import megabytes, parser
from benchmarks.repeats import loop_in
from scoring import Corpus, Format, check_answer, count, read_corpus
from scoring.formats.convert import write

MOST_SECONDS, MOST_MEGABYTES = 8, 400
# Characters added. The worst answer is the largest that is not refused, and that differs for each part.
SIZES = (100_000, 300_000, 1_000_000, 2_000_000, 4_000_000, 8_000_000, 20_000_000)


class Trial(NamedTuple):
    seconds: float
    megabytes: float  # of the whole process, with its gold and the answer's bytes
    failed: bool
    description: str


def attempt(gold: Corpus, reference: Corpus, format: Format, data: bytes) -> str:
    checked = check_answer(data, f"answer{format.extension}", reference)
    if checked.corpus is None:
        return checked.problems[0].code
    count(gold, checked.corpus)
    return "scored"


def trial(gold: Corpus, reference: Corpus, format: Format, text: str, seed: int) -> Trial:
    """One loop, in a forked process so that its peak of memory is its own."""
    size = random.Random(-seed).choice(SIZES)
    ours, theirs = Pipe(duplex=False)
    if not (child := os.fork()):
        try:
            resource.setrlimit(resource.RLIMIT_CPU, (2 * MOST_SECONDS, 2 * MOST_SECONDS))
            loop = loop_in(text, seed, size)
            data = loop.text.encode()
            theirs.send(f"{size / 1e6:g} MB of {loop.unit} {loop.part[:40]!r}{', counting' * loop.counts}")
            del loop
            start = time.process_time()
            theirs.send((attempt(gold, reference, format, data), time.process_time() - start))
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)
    theirs.close()
    usage = os.wait4(child, 0)[2]
    what = ours.recv()
    try:
        outcome, seconds = ours.recv()
    except EOFError:
        outcome, seconds = None, usage.ru_utime + usage.ru_stime
    peak = megabytes(usage.ru_maxrss)
    failed = outcome is None or seconds > MOST_SECONDS or peak > MOST_MEGABYTES
    return Trial(seconds, peak, failed, f"seed {seed}, {what}: {outcome or 'no verdict'}")


def trials(gold: Corpus, reference: Corpus, format: Format, seeds: range) -> Iterator[Trial]:
    text = write(gold, format)
    attempt(gold, reference, format, text.encode())
    for seed in seeds:
        yield trial(gold, reference, format, text, seed)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--only", metavar="DATASET", help="the dataset (default: the first)")
    arguments.add_argument("--formats", nargs="+", type=Format, default=list(Format), help="default: all")
    arguments.add_argument("--loops", type=int, default=20, help="for each format (default: 20)")
    arguments.add_argument("--seed", type=int, default=0, help="that of the first loop (default: 0)")
    options = arguments.parse_args()
    folders = [files_by_dataset(options.data / part) for part in ("gold", "input")]
    name = options.only or next(iter(folders[0]))
    gold, reference = (read_corpus(folder[name].read_bytes(), name) for folder in folders)
    print(f"{name}, {reference.word_count:,} words. For each format, the slowest and the largest loop.")
    failures = 0
    for format in options.formats:
        found = list(trials(gold, reference, format, range(options.seed, options.seed + options.loops)))
        failed = [each for each in found if each.failed]
        for each in dict.fromkeys([max(found), max(found, key=lambda each: each.megabytes), *failed]):
            print(f"{format:10}{each.seconds:6.2f} s{each.megabytes:6.0f} MB  {each.description}", flush=True)
        failures += len(failed)
    if failures:
        sys.exit(f"{failures} loops had no verdict within {MOST_SECONDS} s and {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
