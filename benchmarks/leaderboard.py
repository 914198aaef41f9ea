"""The leaderboard page and API of a large task beside a small one, read by 8 readers at once.

    python -m benchmarks.leaderboard

It fills a scratch data folder, starts `corefboard serve` on loopback, and removes both at the end.
"""

import argparse
import http.client
import os
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path

from benchmarks.measuring import COREFBOARD

READERS = 8
DATASETS = 27
RUNS_A_SYSTEM = 25
SYSTEMS = {"small": 10, "large": 200}
PATHS = {"page": "/tasks/{}/dev/", "API": "/api/v1/tasks/{}/phases/dev/leaderboard/"}


def fill(slug: str, systems: int) -> None:
    """Made-up figures, stored as real results are."""
    from django.db import transaction
    from django.utils import timezone

    from leaderboard.models import Task
    from leaderboard.results.recording import Signature
    from scoring.metrics import METRICS
    from scoring.metrics.counts import Score, Scores
    from scoring.settings import SETTINGS

    draw, now = random.Random(0).uniform, timezone.now()

    def scores() -> Scores:
        return Scores(draw(40, 80), *(Score(draw(40, 80), draw(40, 80), draw(40, 80)) for _ in METRICS))

    with transaction.atomic():
        task = Task.objects.create(slug=slug, title=f"Benchmark: {slug}")
        tracks = [task.tracks.create(slug=name, name=name) for name in ("llm", "unconstrained")]
        phase = task.phases.create(slug="dev", name="Dev", opens=now, visibility="public")
        # With a range, or a worker would try to measure this gold, which does not exist.
        made_up = [{"name": f"xx_corpus{n}", "gold": f"{n:064}"} for n in range(DATASETS)]
        datasets = [phase.datasets.create(**each, statistics={"range_p95": None}) for each in made_up]
        signature = Signature.of(datasets).digest
        for number in range(systems):
            team = task.teams.create(name=f"Demo team {number}")
            system = task.systems.create(team=team, track=tracks[number % 2], name=f"System {number}")
            for age in range(RUNS_A_SYSTEM):
                run = phase.runs.create(system=system, submitted_at=now - timedelta(hours=age))
                run.result = run.results.create(
                    scores={setting.name: scores().as_dict() for setting in SETTINGS},
                    conll_by_dataset={d.name: {s.name: draw(40, 80) for s in SETTINGS} for d in datasets},
                    signature=signature,
                )
                run.save()


def change(slug: str) -> None:
    """As a new result does, so that the next reader finds nothing cached."""
    from leaderboard.models import Task
    from leaderboard.results import revisions

    revisions.touch(Task.objects.get(slug=slug).pk)


def signed_in() -> dict[str, str]:
    """The headers of a participant's browser."""
    from django.test import Client

    from leaderboard.models import Task
    from leaderboard.participants import accounts, teams

    user, _ = accounts.get_or_create_account("reader@example.org")
    for task in Task.objects.all():
        teams.add_member(task.teams.earliest("pk"), user)
    client = Client()
    client.force_login(user)
    return {"Cookie": f"sessionid={client.session.session_key}; csrftoken={'x' * 32}"}


def count_queries(path: str, headers: Mapping[str, str]) -> int:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    with CaptureQueriesContext(connection) as queries:
        Client().get(path, headers={"Host": "127.0.0.1", **headers})
    return len(queries)


@contextmanager
def served() -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([*COREFBOARD, "serve", "--port", str(port)], stdout=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + 120
            while not is_up(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    sys.exit("The site did not start.")
                time.sleep(0.2)
            yield port
        finally:
            server.terminate()


def is_up(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def read(port: int, path: str, times: int, headers: Mapping[str, str]) -> tuple[list[float], str]:
    """The milliseconds that each request took, and the ETag."""
    took, expected = [], 304 if "If-None-Match" in headers else 200
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        for _ in range(times):
            start = time.perf_counter()
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            response.read()
            took.append(1000 * (time.perf_counter() - start))
            if response.status != expected:
                sys.exit(f"{path} answered {response.status}, not {expected}.")
    return took, response.headers["ETag"]


def percentiles(port: int, path: str, times: int, headers: Mapping[str, str]) -> tuple[float, float]:
    """The median and the 95th percentile, with all readers asking without a pause."""
    with ThreadPoolExecutor(READERS) as pool:
        each = pool.map(lambda _: read(port, path, times, headers)[0], range(READERS))
        took = [milliseconds for reader in each for milliseconds in reader]
    return statistics.median(took), statistics.quantiles(took, n=20)[-1]


def measure(port: int, name: str, times: int, headers: Mapping[str, str]) -> None:
    label = name + ", signed in" * bool(headers)
    slowest = []
    for slug, systems in SYSTEMS.items():
        path = PATHS[name].format(slug)
        read(port, path, 1, headers)
        change(slug)
        queries = f"{count_queries(path, headers)} / {count_queries(path, headers)}"
        [first], etag = read(port, path, 1, headers)
        median, high = percentiles(port, path, times, headers)
        _, unchanged = percentiles(port, path, times, {**headers, "If-None-Match": etag})
        print(f"{label:16}{systems:8}{queries:>10}{first:10.0f}{median:9.0f}{high:7.0f}{unchanged:13.0f}")
        slowest.append(high)
    print(f"{label}: {slowest[1] / slowest[0]:.1f}× the small task's time at the 95th percentile")


def scratch_site(folder: Path) -> None:
    """Make this process that of a new embedded site."""
    # Never the caller's own database, broker or bucket.
    for name in [n for n in os.environ if n.startswith(("COREFBOARD_", "DATABASE_", "REDIS_", "EMAIL_"))]:
        del os.environ[name]
    os.environ["COREFBOARD_DATA"] = str(folder / "data")
    os.environ["COREFBOARD_REQUESTS_PER_MINUTE"] = "1000000"
    os.environ["DJANGO_SETTINGS_MODULE"] = "leaderboard.config.settings"
    import django

    django.setup()
    from leaderboard.management.base import migrate

    migrate()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--requests", type=int, default=50, choices=range(5, 501), metavar="N", help="per reader"
    )
    times = parser.parse_args().requests
    with tempfile.TemporaryDirectory() as folder:
        scratch_site(Path(folder))
        for slug, systems in SYSTEMS.items():
            fill(slug, systems)
        print(f"{DATASETS} datasets, {RUNS_A_SYSTEM} runs a system, {READERS} readers; times in ms.")
        print("Queries: after a change / from then on. First: the one request after a change.")
        print(f"{'':16}{'systems':>8}{'queries':>10}{'first':>10}{'median':>9}{'p95':>7}{'p95 of 304':>13}")
        with served() as port:
            for headers in ({}, signed_in()):
                for name in PATHS:
                    measure(port, name, times, headers)


if __name__ == "__main__":
    main()
