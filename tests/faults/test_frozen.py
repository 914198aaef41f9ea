"""A worker that is alive and does nothing."""

import os
import signal
import sqlite3
from contextlib import closing

from tests.services import wait_for


def test_a_frozen_worker_is_reported_and_replaced(stage):
    stage.launch()
    ((pid,),) = wait_for(lambda: stage.query("SELECT pid FROM submissions_heartbeat"), "a heartbeat")
    assert pid in stage.worker.family()
    if stage.beat:
        os.kill(pid, signal.SIGSTOP)
    else:
        # Frozen with SQLite's one write lock, it would keep this test's upload waiting.
        with closing(sqlite3.connect(stage.data / "corefboard.sqlite3", timeout=60)) as database:
            database.execute("BEGIN IMMEDIATE")
            os.kill(pid, signal.SIGSTOP)

    def alarm():
        response = stage.http.get("/healthz")
        return "no worker makes progress" in response.json().get("warnings", []) and response

    assert wait_for(alarm, "the health check's warning").status_code == (200 if stage.beat else 503)
    stage.assert_scored_once(stage.submit())
    assert pid not in stage.worker.family()
    wait_for(lambda: not alarm(), "the warning to end")
