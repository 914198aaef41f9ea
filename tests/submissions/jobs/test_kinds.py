"""A kind of job is one row of one table, and needs no submission."""

import pytest
from django.db import transaction

from leaderboard import background
from leaderboard.results import analyses
from submissions import intake
from submissions.jobs.kinds import KINDS
from submissions.models import Job
from submissions.queue import leases, worker
from submissions.queue.kind import Kind
from submissions.queue.waking import wake_soon
from tests.cast import client_of, scored, upload_of


def test_a_new_kind_runs_once_with_its_arguments_and_behind_uploads(cast, monkeypatch):
    seen = []
    monkeypatch.setitem(KINDS, "count_the_sheep", Kind(priority=5, run=lambda lease: seen.append(lease.job)))
    background.request("count_the_sheep", flock=[1, 2])
    intake.submit(cast.dev, cast.alice, upload_of(cast.dev, b"zip"))
    assert leases.claim("test").job.kind == "upload"
    worker.drain()
    (job,) = seen
    job.refresh_from_db()
    assert (job.arguments, job.status, job.submission) == ({"flock": [1, 2]}, "done", None)


def test_a_failing_kind_is_put_back_then_given_up_and_shown_to_organizers(cast, monkeypatch):
    calls = []
    kind = Kind(
        priority=5,
        run=lambda lease: 1 / 0,
        put_back=lambda job: calls.append("put back"),
        failed=lambda job, cause: calls.append(cause),
    )
    monkeypatch.setitem(KINDS, "divide", kind)
    background.request("divide", task=cast.task)
    while worker.work_once():
        Job.objects.update(not_before=None)
    assert calls == ["put back"] * 3 + ["The job kept breaking (4 tries)"]
    assert "The divide job failed" in cast.task.audit_entries.get(action="failure").summary
    page = client_of(cast.organizer).get(f"/admin/leaderboard/task/{cast.task.pk}/overview/")
    assert "kept breaking" in page.text


def test_a_job_of_an_unknown_kind_fails_without_stopping_the_worker(db):
    Job.objects.create(kind="later", priority=0, turn=0)
    while worker.work_once():
        Job.objects.update(not_before=None)
    assert Job.objects.get().status == "failed"


def test_a_request_wakes_a_worker_only_if_its_transaction_commits(cast, django_capture_on_commit_callbacks):
    submission = scored(cast.dev, cast.alice)
    with django_capture_on_commit_callbacks() as callbacks:
        with pytest.raises(ZeroDivisionError), transaction.atomic():
            analyses.request([submission.run.result])
            raise ZeroDivisionError
        for _ in range(2):
            analyses.request([submission.run.result])
    job = Job.objects.get(kind="analyse")
    assert (job.submission, job.team, job.task) == (submission, cast.ours, cast.task)
    assert callbacks.count(wake_soon) == 1
