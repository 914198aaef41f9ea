"""Redis and the database, away or misbehaving."""

import signal

import pytest
from celery import Celery

from tests.services import wait_for

celery_only = pytest.mark.parametrize("stage", ["celery"], indirect=True)


@pytest.fixture
def first(stage):
    """A scored submission, so that every process has its connections open."""
    stage.launch()
    submission = stage.submit()
    stage.assert_scored_once(submission)
    return submission


@celery_only
def test_uploads_are_accepted_while_redis_is_down_and_scored_later(stage, first):
    stage.redis.stop()
    during = [stage.submit() for _ in range(3)]
    wait_for(lambda: "no worker woken" in stage.web.log, "a message to be lost")
    assert stage.is_healthy()
    stage.redis.start()
    stage.assert_scored_once(first, *during)


@celery_only
def test_uploads_are_accepted_while_redis_is_silent_and_scored_later(stage, first):
    stage.redis.process.signal_all(signal.SIGSTOP)
    # More than the web process has threads.
    during = [stage.submit() for _ in range(10)]
    wait_for(lambda: "no worker woken" in stage.web.log, "a send to time out")
    assert stage.web.stop() == 0
    stage.serve()
    stage.redis.process.signal_all(signal.SIGCONT)
    stage.assert_scored_once(first, *during)


@celery_only
def test_uploads_whose_messages_are_flushed_are_scored_all_the_same(stage, first):
    for process in (stage.worker, stage.beat):
        process.signal_all(signal.SIGSTOP)
    during = [stage.submit() for _ in range(3)]
    with stage.redis.client() as redis:
        wait_for(lambda: redis.llen("celery"), "the messages")
        redis.flushall()
    for process in (stage.worker, stage.beat):
        process.signal_all(signal.SIGCONT)
    stage.assert_scored_once(first, *during)


@celery_only
def test_a_message_that_arrives_again_and_again_scores_once(stage, gate):
    stage.launch(LEASE_SECONDS=600)
    stage.another_worker()
    submission = stage.submit()
    gate.wait_for_job()
    with Celery(broker=stage.redis.url, set_as_current=False) as app, stage.redis.client() as redis:

        def repeat():
            for _ in range(5):
                app.send_task("corefboard.work")
            wait_for(lambda: not redis.llen("celery"), "delivery")

        repeat()
        gate.open()
        stage.assert_scored_once(submission)
        repeat()
    stage.assert_scored_once(submission)
    assert stage.tries(submission) == 1


@pytest.mark.parametrize("stage", ["postgres", "celery"], indirect=True)
def test_a_database_restart_in_mid_scoring_loses_nothing(stage, gate, postgres):
    stage.launch()
    running, waiting = stage.submit(), stage.submit()
    gate.wait_for_job()
    postgres.stop()
    try:
        assert stage.http.get("/healthz").status_code == 503
        for refused in (stage.send(), stage.http.get("/tasks/demo/dev/")):
            assert refused.status_code == 503
            assert "cannot use its database" in refused.text
        wait_for(lambda: "cut off from the database" in stage.worker.log, "the worker to notice")
        gate.open()
    finally:
        postgres.start()
    assert stage.is_healthy()
    stage.assert_scored_once(running, waiting)


def test_an_idle_worker_shows_a_heartbeat_and_a_dead_one_does_not(stage):
    stage.launch()
    extra = stage.another_worker()
    if stage.beat:
        stage.beat.kill()

    def alive():
        workers = stage.get("/healthz/queue", stage.operator_token).json()["workers"]
        return sorted(worker["alive"] for worker in workers)

    wait_for(lambda: alive() == [True, True], "two heartbeats")
    extra.kill()
    wait_for(lambda: alive() == [False, True], "one to stop")
    assert stage.count("submissions_job", "kind != 'prune'") == 0


@celery_only
def test_a_worker_that_ends_a_job_while_redis_is_silent_takes_further_jobs(stage, gate):
    stage.launch()
    held = stage.submit()
    gate.wait_for_job()
    stage.redis.process.signal_all(signal.SIGSTOP)
    gate.open()
    stage.assert_scored_once(held)
    # By the time that two sends have timed out, so has anything that the worker told Redis.
    later = []
    for number in (1, 2):
        later.append(stage.submit())
        wait_for(lambda n=number: stage.web.log.count("no worker woken") >= n, "a send to time out")
    stage.redis.process.signal_all(signal.SIGCONT)
    stage.assert_scored_once(held, *later)
