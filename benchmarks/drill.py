"""Deadline night in small: many teams upload while one worker freezes, one is killed and Redis restarts.

    python -m benchmarks.drill

It starts PostgreSQL, Redis, the web process, beat and two Celery workers on loopback. The mail server never
answers, and one more team sends looping answers. Every other upload is a different answer to the sample
corpus, and its score must be the one that the library gives. The exit status is 1 if any upload is lost,
doubled or scored wrongly, if any request gets an error, or if the frozen worker is not replaced.
"""

import argparse
import io
import json
import math
import os
import signal
import statistics
import sys
import tempfile
import threading
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import httpx

import scoring
from benchmarks.loops import looping_answers
from scoring import sample
from scoring.inputs.zips import write_zip
from tests.services import Postgres, Process, Redis, Site, wait_for
from tests.services.smtp import HANG, MailServer

PHASE = "drill/dev"
API = "/api/v1/tasks/drill/phases/dev"
READERS, READS_PER_SECOND = 8, 2
OUTAGE_SECONDS = 10

TASK = """
slug = "drill"
title = "Drill"
tracks = [{slug = "unconstrained", name = "Unconstrained", formats = ["conllu", "text", "json"]}]
phases = [
    {slug = "dev", name = "Dev", opens = 2020-01-01T00:00:00Z, gold = "gold", visibility = "public"},
    {slug = "loops", name = "Loops", opens = 2020-01-01T00:00:00Z, gold = "gold", visibility = "public"},
]
"""
ADD_TEAMS = """
from django.core.management import call_command
for n in range({teams}):
    call_command("add_team", "drill", f"Drill team {{n}}", member=f"team{{n}}@example.org")
"""


@dataclass(slots=True)
class Upload:
    team: int
    content: bytes
    score: float = 0.0
    phase: str = PHASE
    # From its receipt.
    id: int | None = None
    seconds: float = 0.0


def make_upload(number: int, team: int) -> Upload:
    buffer, scores = io.BytesIO(), []
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, gold in sample.gold_files().items():
            answer = sample.degrade(gold, quality=0.5 + number % 9 / 20, seed=number)
            archive.writestr(name, answer)
            counts = scoring.count(scoring.read_corpus(gold, name), scoring.read_corpus(answer, name))
            scores.append(counts.scores()["head"].conll)
    return Upload(team, buffer.getvalue(), statistics.mean(scores))


def make_loops(team: int) -> list[Upload]:
    """They go to a phase of their own, since they may be scored or refused, but to the same queue."""
    loops = []
    for files in looping_answers():
        write_zip(buffer := io.BytesIO(), files.items())
        loops.append(Upload(team, buffer.getvalue(), phase="drill/loops"))
    return loops


def set_up(site: Site, teams: int) -> list[str]:
    """The teams' tokens."""
    gold = site.folder / "task" / "gold"
    gold.mkdir(parents=True)
    for name, data in sample.gold_files().items():
        (gold / name).write_bytes(data)
    (gold.parent / "task.toml").write_text(TASK)
    site.run("import-task", gold.parent)
    return [line for line in site.python(ADD_TEAMS.format(teams=teams)).split() if line.startswith("cfb_")]


class Drill:
    def __init__(
        self, site: Site, redis: Redis, tokens: list[str], uploads: list[Upload], loops: list[Upload]
    ) -> None:
        self.site, self.redis, self.tokens, self.uploads, self.loops = site, redis, tokens, uploads, loops
        self.killed = False
        # From the freezing of a worker to its end.
        self.frozen_seconds: float | None = None
        self.statuses: list[int | str] = []
        self.reads: list[float] = []
        self._over = threading.Event()

    def run(self, seconds: float) -> None:
        victim, sleeper = self.site.celery_worker(), self.site.celery_worker()
        self.site.celery_beat()
        self.site.serve()
        wait_for(lambda: len(self.site.query("SELECT 1 FROM submissions_heartbeat")) == 2, "the workers")
        self._start = time.monotonic()
        with ThreadPoolExecutor(READERS + 4 + len(self.tokens)) as pool:
            try:
                readers = [pool.submit(self._read) for _ in range(READERS)]
                busy = [pool.submit(self._kill, victim, seconds * 0.4), pool.submit(self._cut, seconds * 0.5)]
                busy += [pool.submit(self._freeze, sleeper, seconds * 0.1), pool.submit(self._loop, seconds)]
                for number, upload in enumerate(self.uploads):
                    self._sleep_until(seconds * number / len(self.uploads))
                    busy.append(pool.submit(self._send, upload))
                for future in busy:
                    future.result()
                pending = "SELECT 1 FROM submissions_submission WHERE finished_at IS NULL"
                wait_for(lambda: not self.site.query(pending), "the queue to empty")
            finally:
                self._over.set()
            for future in readers:
                future.result()

    def _sleep_until(self, second: float) -> None:
        self._over.wait(max(0, self._start + second - time.monotonic()))

    def _send(self, upload: Upload) -> None:
        start = time.monotonic()
        try:
            response = self.site.upload(upload.phase, self.tokens[upload.team], upload.content)
        except httpx.TransportError as error:
            self.statuses.append(type(error).__name__)
            return
        self.statuses.append(response.status_code)
        upload.id, upload.seconds = response.json().get("id"), time.monotonic() - start

    def _read(self) -> None:
        paths = cycle([f"/tasks/{PHASE}/", f"{API}/leaderboard/"])
        while not self._over.wait(1 / READS_PER_SECOND):
            start = time.monotonic()
            try:
                self.statuses.append(self.site.http.get(next(paths)).status_code)
            except httpx.TransportError as error:
                self.statuses.append(type(error).__name__)
            self.reads.append(time.monotonic() - start)

    def _loop(self, seconds: float) -> None:
        for number, upload in enumerate(self.loops):
            self._sleep_until(seconds * number / len(self.loops))
            self._send(upload)

    def _stop_holding(self, worker: Process, second: float) -> int | None:
        """Stop the worker's pool process while it holds a job. Its id, or None if it got no more jobs."""
        self._sleep_until(second)
        # Workers are named in the order they were started.
        holding = (
            "SELECT pid FROM submissions_job JOIN submissions_heartbeat USING (worker) "
            f"WHERE status = 'running' AND worker LIKE 'worker{self.site.processes.index(worker)}@%'"
        )
        pending = "SELECT 1 FROM submissions_submission WHERE finished_at IS NULL"
        while not self._over.wait(0.02):
            for (pid,) in self.site.query(holding)[:1]:
                if pid in worker.family():
                    os.kill(pid, signal.SIGSTOP)
                    if self.site.query(holding):
                        return int(pid)
                    os.kill(pid, signal.SIGCONT)
            if all(upload.seconds for upload in self.uploads) and not self.site.query(pending):
                break
        return None

    def _kill(self, worker: Process, second: float) -> None:
        if self._stop_holding(worker, second):
            worker.kill()
            self.killed = True
            self.site.celery_worker()

    def _freeze(self, worker: Process, second: float) -> None:
        """Nothing here wakes or ends it: the worker's own watchdog must."""
        if pid := self._stop_holding(worker, second):
            start = time.monotonic()
            wait_for(lambda: pid not in worker.family(), "the frozen worker to be ended")
            self.frozen_seconds = time.monotonic() - start
            beating = "SELECT pid FROM submissions_heartbeat"
            wait_for(lambda: worker.family().keys() & {p for (p,) in self.site.query(beating)}, "a new one")

    def _cut(self, second: float) -> None:
        self._sleep_until(second)
        self.redis.stop()
        self._sleep_until(second + OUTAGE_SECONDS)
        self.redis.start()

    def faults(self) -> list[str]:
        found = [
            f"{n} × {status}" for status, n in Counter(self.statuses).items() if status not in (200, 201)
        ]
        best: dict[str, float] = {}
        for upload in self.uploads:
            outcome = self.site.outcome(upload.id, self.tokens[upload.team]) if upload.id else {}
            if not math.isclose(outcome.get("score") or -1, upload.score, abs_tol=1e-9):
                found.append(
                    f"submission {upload.id} should score {upload.score}: {json.dumps(outcome)[:200]}"
                )
            team = f"Drill team {upload.team}"
            best[team] = max(upload.score, best.get(team, 0))
        ends = [self.site.outcome(u.id, self.tokens[u.team])["status"] for u in self.loops if u.id]
        found += [f"a looping answer ended as {end}" for end in ends if end not in ("scored", "rejected")]
        runs = len(self.uploads) + ends.count("scored")
        for table, expected in (
            ("submissions_submission", len(self.uploads) + len(self.loops)),
            ("leaderboard_run", runs),
            ("leaderboard_result", runs),
        ):
            if (rows := len(self.site.query(f"SELECT 1 FROM {table}"))) != expected:
                found.append(f"{rows} rows in {table}, not {expected}")
        notices = [status for (status,) in self.site.query("SELECT status FROM leaderboard_mail")]
        if len(notices) < len(self.uploads) or "sent" in notices:
            found.append(f"the outbox should hold every notice unsent: {dict(Counter(notices))}")
        ranked = {
            row["team"]: row["score"] for row in self.site.http.get(f"{API}/leaderboard/").json()["rows"]
        }
        if ranked.keys() != best.keys() or not all(math.isclose(ranked[t], best[t]) for t in best):
            found.append("the leaderboard does not show each team's best score")
        if not (self.killed and self.frozen_seconds):
            found.append("a worker was never caught with a job, so the drill proves too little")
        return found

    def print_times(self) -> None:
        rows = self.site.query("SELECT id, finished_at - received_at FROM submissions_submission")
        waits = {number: wait.total_seconds() for number, wait in rows}
        print(f"{'Seconds':<22}{'count':>7}{'median':>9}{'95%':>9}{'longest':>9}")
        for name, times in (
            ("upload to receipt", [upload.seconds for upload in self.uploads]),
            ("receipt to result", [waits[upload.id] for upload in self.uploads if upload.id]),
            ("the same, looping", [waits[upload.id] for upload in self.loops if upload.id]),
            ("leaderboard read", self.reads),
        ):
            cuts = statistics.quantiles(times, n=20, method="inclusive")
            print(f"{name:<22}{len(times):>7}{cuts[9]:>9.2f}{cuts[18]:>9.2f}{max(times):>9.2f}")
        if self.frozen_seconds:
            print(f"The frozen worker was ended after {self.frozen_seconds:.0f} s, and replaced.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--teams", type=int, default=50)
    parser.add_argument("--uploads", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--lease", type=int, default=30, help="COREFBOARD_LEASE_SECONDS")
    options = parser.parse_args()
    uploads = [make_upload(number, number % options.teams) for number in range(options.uploads)]
    loops = make_loops(team=options.teams)
    with (
        tempfile.TemporaryDirectory() as folder,
        Postgres() as postgres,
        Redis() as redis,
        MailServer() as smtp,
    ):
        smtp.replies["greeting"] = HANG
        variables = {
            "DATABASE_URL": postgres.new_database(),
            "REDIS_URL": redis.url,
            "EMAIL_URL": f"smtp://127.0.0.1:{smtp.port}",
            "COREFBOARD_LEASE_SECONDS": str(options.lease),
        }
        with Site(Path(folder), variables) as site:
            site.variables["COREFBOARD_URL"] = site.url
            drill = Drill(site, redis, set_up(site, options.teams + 1), uploads, loops)
            drill.run(options.seconds)
            drill.print_times()
            faults = drill.faults() + ["the mail server was never tried"] * (not smtp.connections)
    print(*faults or [f"{len(uploads)} correct results, none lost or doubled, and no error."], sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
