"""The order of jobs, and the ends that need no process to be harmed. tests/faults has the others."""

import logging
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.files.storage import default_storage
from django.db import connection

from leaderboard.models import Run
from leaderboard.results import recording
from leaderboard.storage import files
from submissions import intake
from submissions.edition import rescoring
from submissions.models import Job
from submissions.queue import leases, processes, turns, worker
from submissions.queue.kind import kinds
from tests.cast import answers, make_team, scored, upload_of, zipped


def send(cast, user, content=b"zip"):
    return intake.submit(cast.dev, user, upload_of(cast.dev, content))


def serve_next():
    lease = leases.claim("test")
    with lease.held(status=Job.Status.DONE):
        return lease.job


def make_stale(cast):
    cast.dev.datasets.last().delete()
    return rescoring.start(cast.dev, actor=None)


def test_one_teams_burst_delays_another_by_one_job(cast):
    burst = [send(cast, cast.alice) for _ in range(8)]
    assert [serve_next().submission for _ in range(3)] == burst[:3]
    first, second = send(cast, cast.bob), send(cast, cast.bob)
    assert (turns.place_in_queue(first), turns.place_in_queue(second)) == (1, 3)
    assert [serve_next().submission for _ in range(4)] == [first, burst[3], second, burst[4]]


def test_teams_that_always_have_one_upload_waiting_do_not_starve_a_burst(cast):
    make_team(cast.task, "Third", cast.stranger)
    for user in (cast.bob, cast.stranger, *[cast.alice] * 4):
        send(cast, user)
    served = []
    for _ in range(12):
        served.append(serve_next().submission.user)
        if served[-1] != cast.alice:
            send(cast, served[-1])
    assert served.count(cast.alice) == 4


def test_a_job_that_runs_long_gives_a_later_burst_no_head_start(cast):
    make_team(cast.task, "Third", cast.stranger)
    send(cast, cast.stranger)
    leases.claim("slow")
    for _ in range(8):
        send(cast, cast.alice)
    for _ in range(5):
        serve_next()
    for _ in range(4):
        send(cast, cast.bob)
    assert [serve_next().team for _ in range(4)] == [cast.theirs, cast.ours] * 2


def test_uploads_go_before_a_rescoring(cast):
    scored(cast.dev, cast.alice), scored(cast.dev, cast.bob)
    make_stale(cast)
    assert serve_next().kind == "rescore"
    send(cast, cast.alice), send(cast, cast.alice)
    assert [serve_next().kind for _ in range(3)] == ["upload", "upload", "rescore"]


def test_racing_workers_never_share_a_job(live_cast):
    sent = [send(live_cast, live_cast.alice).pk for _ in range(20)]

    def claim_all(name):
        claimed = [lease.job.submission_id for lease in iter(lambda: leases.claim(name), None)]
        connection.close()
        return claimed

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pk for claimed in pool.map(claim_all, "abcd") for pk in claimed) == sent


def test_a_job_that_kills_every_worker_is_given_up(cast):
    submission = send(cast, cast.alice)
    for _ in range(worker.MAX_TRIES):
        lease = leases.claim("doomed")
        submission.jobs.update(leased_until=leases.from_now(-1))
        worker.sweep()
        with pytest.raises(leases.LeaseLost), lease.held():
            pass
    submission.refresh_from_db()
    assert (submission.status, leases.claim("next")) == ("failed", None)
    assert "stopped responding" in submission.reason


def test_a_job_that_breaks_while_writing_its_result_leaves_no_part_of_it(cast, monkeypatch):
    monkeypatch.setattr(recording, "make_current", lambda result: 1 / 0)
    submission = send(cast, cast.alice, answers())
    submission.jobs.update(tries=worker.MAX_TRIES - 1)
    worker.drain()
    submission.refresh_from_db()
    assert (submission.status, submission.run_id, Run.objects.count()) == ("failed", None, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_job_does_not_fail_for_memory_that_earlier_jobs_left_behind(cast, monkeypatch):
    processes.stop_all()
    monkeypatch.setenv("COREFBOARD_JOB_MEMORY_MB", "1000")
    # Reserves nearly all the address space that the cap leaves, without touching it.
    hoard = (
        "import builtins, contextlib, mmap\n"
        "builtins.kept = []\n"
        "with contextlib.suppress(OSError):\n"
        "    while True: kept.append(mmap.mmap(-1, 2**22))\n"
        "kept.pop()"
    )
    full = processes.child(0)
    full.call(exec, hoard, {})
    members = answers()
    members[min(members)] = b"# %s\n" % (b"comment " * 2**17) * 3 + members[min(members)]
    try:
        assert scored(cast.dev, cast.alice, members).status == "scored"
        assert not full.is_alive
    finally:
        processes.stop_all()


def test_an_upload_damaged_in_storage_is_our_fault_and_not_the_teams(cast):
    submission = send(cast, cast.alice, zipped(answers() | {"damaged.md": b""}))
    path = Path(default_storage.path(files.blob_path(submission.blob)))
    path.write_bytes(path.read_bytes()[:-30])
    worker.drain()
    path.unlink()
    submission.refresh_from_db()
    assert submission.status == "failed"
    assert "copy of the upload is damaged" in submission.reason


def test_rescoring_under_a_lowered_limit_fails_instead_of_scoring_zero(cast, settings):
    scored(cast.dev, cast.alice)
    started = make_stale(cast)
    settings.FILE_LIMITS = replace(settings.FILE_LIMITS, max_entries=1)
    worker.drain()
    assert rescoring.progress(started).failed == 1
    assert "at most 1 files" in started.jobs.get().error


def test_an_error_in_a_job_process_is_reported_without_the_data_it_quotes():
    with pytest.raises(processes.Crashed, match="ValueError") as crash:
        processes.child(0).call(int, "a line of gold")
    assert "a line of gold" not in str(crash.value)


def test_every_log_line_of_a_job_names_its_submission(cast, caplog, django_capture_on_commit_callbacks):
    with caplog.at_level(logging.INFO), django_capture_on_commit_callbacks(execute=True):
        submission = scored(cast.dev, cast.alice)
    assert len(caplog.messages) >= 4
    assert all(message.startswith(f"submission={submission.pk} ") for message in caplog.messages)


def test_teams_share_the_queue_by_time_and_not_by_jobs(cast, monkeypatch):
    clock, served = [0.0], []

    def run(lease):
        served.append(lease.job.submission.user)
        clock[0] += 8 if served[-1] == cast.alice else 1

    monkeypatch.setitem(kinds(), "upload", replace(kinds()["upload"], run=run))
    monkeypatch.setattr(worker, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    for user in [cast.alice] * 3 + [cast.bob] * 16:
        send(cast, user)
    worker.drain()
    assert [place for place, user in enumerate(served) if user == cast.alice] == [0, 9, 18]


def test_a_job_waits_for_storage_an_hour_from_the_outage_however_old_it_is(cast):
    submission = send(cast, cast.alice, b"soon out of reach")
    default_storage.delete(files.blob_path(submission.blob))
    submission.jobs.update(created_at=leases.from_now(-7 * 86400), tries=worker.MAX_TRIES - 1)
    since = set()
    for _ in range(2):
        submission.jobs.update(not_before=None)
        worker.drain()
        since.add(submission.jobs.get(status="waiting").outage_since)
    assert len(since) == 1
    submission.jobs.update(not_before=None, outage_since=leases.from_now(-3601))
    worker.drain()
    submission.refresh_from_db()
    assert submission.status == "failed" and "file storage" in submission.reason
