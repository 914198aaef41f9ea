"""A viewer page of a 100,000-word document beside a leaderboard page, in CPU time of the web process.

    python -m benchmarks.viewer

The document is the sample corpus, repeated. The exit status is 1 if the dearest page measured costs more
than 20 leaderboard pages.
"""

import argparse
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.datasets import one_document
from benchmarks.leaderboard import fill, scratch_site
from benchmarks.measuring import megabytes

ROOT = "/tasks/novel/dev/"
MOST_PAGES = 20


def add_run(words: int) -> tuple[int, int]:
    """The document's words and sentences, once a worker has scored an answer to it."""
    from django.core.files.base import ContentFile
    from django.utils import timezone

    import scoring
    from leaderboard.models import Task
    from leaderboard.participants import accounts, teams
    from leaderboard.storage import datasets, files
    from scoring import sample
    from scoring.formats import Format
    from scoring.formats.convert import write
    from submissions import intake
    from submissions.queue import worker

    name, short = next((name, data) for name, data in sample.gold_files().items() if name.startswith("en"))
    times = -(-words // scoring.read_corpus(short, name).word_count)
    gold, answer = (
        one_document(data.decode(), words, times).encode()
        for data in (short, sample.degrade(short, quality=0.7, seed=1))
    )
    corpus = scoring.read_corpus(gold, name)
    task = Task.objects.create(slug="novel", title="Benchmark: one long document")
    track = task.tracks.create(slug="unconstrained", name="Unconstrained")
    phase = task.phases.create(
        slug="dev", name="Dev", opens=timezone.now(), visibility="public", gold_public=True
    )
    blind = write(corpus, Format.CONLLU, blind=True, zeros=False).encode()
    datasets.store_dataset(phase, name, gold=gold, public_input=blind)
    user, _ = accounts.get_or_create_account("writer@example.org")
    teams.add_member(task.teams.create(name="Demo team", approved=True), user)
    file = ContentFile(files.zipped([(name, answer)]), name="answers.zip")
    intake.submit(phase, user, intake.Upload(file=file, track=track, system="System"))
    worker.drain()
    return corpus.word_count, len(corpus.documents[0].sentences)


def cost(path: str, times: int, status: int = 200) -> tuple[float, int]:
    """The median milliseconds of CPU, and the page's bytes."""
    from django.test import Client

    client, took = Client(headers={"Host": "127.0.0.1"}), []
    for _ in range(times):
        start = time.process_time()
        response = client.get(path)
        took.append(1000 * (time.process_time() - start))
        if response.status_code != status:
            sys.exit(f"{path} answered {response.status_code}, not {status}.")
    return statistics.median(took), len(response.content)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--words", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch_site(Path(folder))
        from leaderboard.models import ViewerSet
        from submissions.queue import processes, worker

        fill("small", 10)
        words, sentences = add_run(options.words)
        processes.stop_all()
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        cost(f"{ROOT}documents/", 1, status=202)
        worker.drain()
        processes.stop_all()
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        made = ViewerSet.objects.get()
        print(
            f"{words:,} words, in {made.pages.count()} pages that take {made.size / 2**20:.1f} MB. A fresh "
            f"job process made them in {after.ru_utime - before.ru_utime:.1f} s of CPU. "
            f"No job process took over {megabytes(after.ru_maxrss):.0f} MB."
        )
        paths = {"leaderboard of 10 systems, cached": "/tasks/small/dev/"} | {
            f"viewer, sentence {number}": f"{ROOT}documents/?sentence={number}"
            for number in (1, sentences // 2, sentences)
        }
        costs = {label: cost(path, 51) for label, path in paths.items()}
    unit = next(iter(costs.values()))[0]
    print(f"{'':36}{'CPU ms':>8}{'ratio':>8}{'kB':>7}")
    for label, (milliseconds, size) in costs.items():
        print(f"{label:36}{milliseconds:8.1f}{milliseconds / unit:7.1f}×{size / 1000:7.0f}")
    return int(max(milliseconds for milliseconds, _ in costs.values()) > MOST_PAGES * unit)


if __name__ == "__main__":
    sys.exit(main())
