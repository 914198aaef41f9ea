"""Processes that die, freeze or are told to stop."""

import os
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.services import wait_for

embedded_only = pytest.mark.parametrize("stage", ["embedded"], indirect=True)


@pytest.fixture
def held(stage, gate):
    """A submission in mid-scoring."""
    stage.launch()
    submission = stage.submit()
    gate.wait_for_job()
    return submission


def test_the_job_of_a_killed_worker_is_finished_by_the_next(stage, gate, held):
    orphans = stage.job_processes()
    gate.let_others_pass()
    if stage.beat:
        stage.worker.kill()
        stage.celery_worker()
    else:
        (pid,) = (pid for pid, command in stage.web.family().items() if "worker --parent" in command)
        os.kill(pid, signal.SIGKILL)
    stage.assert_scored_once(held)
    assert stage.tries(held) == 2
    wait_for(lambda: not stage.worker.family().keys() & orphans, "its job process to end")
    ((job,),) = stage.query("SELECT id FROM submissions_job WHERE kind = 'upload'")
    for event in ("received", f"job={job} kind=upload started, try 2", "scored"):
        wait_for(lambda: f"submission={held} {event}" in stage.log, event)  # noqa: B023


def test_running_and_waiting_uploads_survive_a_kill_of_the_whole_site(stage, gate, held):
    waiting = stage.submit()
    for process in stage.processes:
        process.kill()
    gate.open()
    stage.launch()
    stage.assert_scored_once(held, waiting)


def test_a_stale_worker_that_finishes_late_writes_nothing(stage, gate, held):
    if stage.beat:
        stage.worker.signal_all(signal.SIGSTOP)
    else:
        # Frozen with SQLite's one write lock, it would stop the whole site.
        with closing(sqlite3.connect(stage.data / "corefboard.sqlite3", timeout=60)) as database:
            database.execute("BEGIN IMMEDIATE")
            stage.worker.signal_all(signal.SIGSTOP)
    gate.let_others_pass()
    stage.another_worker()
    wait_for(lambda: stage.count("leaderboard_result"), "the other worker's result")
    finished = stage.query("SELECT status, finished_at FROM submissions_submission")
    gate.open()
    stage.worker.signal_all(signal.SIGCONT)
    wait_for(lambda: "nothing was written" in stage.worker.log or "cut off" in stage.worker.log, "its return")
    stage.assert_scored_once(held)
    assert stage.query("SELECT status, finished_at FROM submissions_submission") == finished


@pytest.mark.parametrize("stage", ["celery"], indirect=True)
def test_a_worker_that_freezes_inside_a_transaction_does_not_keep_its_job(stage):
    stage.serve()
    submission = stage.submit()
    code = (
        "import time; from submissions.queue.leases import claim\n"
        "with claim('frozen').held(): print('holding', flush=True); time.sleep(3600)"
    )
    frozen = stage.start(["corefboard", "shell", "--command", code])
    frozen.wait_until(lambda: "holding" in frozen.log)
    stage.celery_worker()
    stage.celery_beat()
    stage.assert_scored_once(submission)


@embedded_only
def test_on_sigterm_serve_hands_its_job_back_and_leaves_no_process(stage, gate, held):
    assert stage.web.stop(signal.SIGTERM) == 0
    assert stage.web.family() == {}
    assert "Traceback" not in stage.log
    assert stage.query("SELECT status FROM submissions_submission") == [("queued",)]
    assert stage.tries(held) == 0


@embedded_only
def test_after_sigkill_of_serve_alone_even_its_busy_children_end(stage, gate, held):
    assert len(stage.web.family()) == 3
    stage.web.stop(signal.SIGKILL)
    wait_for(lambda: not stage.web.family(), "the children to end")
    assert stage.query("SELECT status FROM submissions_submission") == [("queued",)]
