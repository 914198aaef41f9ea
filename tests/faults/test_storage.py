"""A full disk, and storage that is away."""

import random
import resource
import shutil
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest

from scoring.limits import MB
from submissions.queue.worker import MAX_TRIES
from tests.cast import answers, zipped
from tests.services import S3, wait_for
from tests.services.processes import PATIENCE

embedded_only = pytest.mark.parametrize("stage", ["embedded"], indirect=True)


def padded(size):
    return zipped(answers() | {"weights.bin": random.Random(size).randbytes(size)})


@contextmanager
def disk_full_at(size, process):
    if not hasattr(resource, "prlimit"):
        pytest.skip("limiting another process needs Linux")
    hard = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)[1]
    before = resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, hard))
    yield
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, before)


def stored(stage):
    return sorted(path for path in (stage.data / "files").rglob("*") if path.is_file())


def assert_refused(stage, response, cause, *, status=503):
    assert response.status_code == status
    assert cause in response.json()["detail"]
    assert stage.count("submissions_submission") == stage.count("leaderboard_system") == 0
    assert stage.count("submissions_job", "kind != 'prune'") == 0


def test_an_upload_onto_a_full_disk_gets_a_clear_error_and_leaves_nothing(stage):
    stage.launch()
    assert stage.attempts_used() == 0
    before = stored(stage)
    # The disk fills as the file is stored, as waitress begins to spool the body, and as it goes on.
    for size, room in ((300_000, 200_000), (3 * MB, 200_000), (3 * MB, 2 * MB)):
        with disk_full_at(room, stage.web):
            assert_refused(stage, stage.send(padded(size)), "disk is full")
    with disk_full_at(2 * MB, stage.web):
        page = stage.http.post("/tasks/demo/dev/submit/", files={"file": padded(3 * MB)})
    assert (page.status_code, "disk is full" in page.text) == (503, True)
    assert stored(stage) == before
    stage.assert_scored_once(stage.submit(padded(3 * MB)))


@embedded_only
def test_an_upload_that_sqlite_cannot_record_gets_a_clear_error(stage):
    stage.launch()
    assert stage.attempts_used() == 0
    # Room for this small file, but not for a page of the database.
    with disk_full_at(1000, stage.web):
        assert_refused(stage, stage.send(b"small"), "cannot use its database")
    stage.assert_scored_once(stage.submit())


@embedded_only
def test_an_upload_past_the_limit_is_refused_with_its_size(stage):
    stage.launch(MAX_UPLOAD_MB=1)
    assert stage.attempts_used() == 0
    assert_refused(stage, stage.send(padded(3 * MB // 2)), "the limit is 1 MB", status=413)
    assert_refused(stage, stage.send(padded(8 * MB)), "8.0 MB and the limit is 1 MB", status=413)
    # Far past the limit, the answer comes before the body is sent.
    with closing(HTTPConnection("127.0.0.1", stage.port, timeout=PATIENCE)) as connection:
        connection.request("POST", "/tasks/demo/dev/submit/", headers={"Content-Length": 5000 * MB})
        huge = connection.getresponse()
        assert (huge.status, b"5000.0 MB and the limit is 1 MB" in huge.read()) == (413, True)


@pytest.mark.parametrize("stage", ["celery"], indirect=True)
def test_an_upload_while_s3_is_away_gets_a_clear_error(stage, postgres, backup):
    with S3() as s3:
        shutil.rmtree(stage.data)
        stage.variables |= s3.new_bucket() | {"DATABASE_URL": postgres.new_database()}
        stage.run("restore", backup)
        stage.launch()
        s3.stop()
        assert_refused(stage, stage.send(), "cannot reach its file storage")
        s3.start()
        stage.assert_scored_once(stage.submit())
        assert not (stage.data / "files").exists()
        assert s3.password not in stage.log


def test_a_job_waits_out_a_storage_outage(stage):
    texts = stage.data / "files" / "texts"
    away = texts.rename(stage.folder / "away")
    stage.launch()
    submission = stage.submit()
    wait_for(
        lambda: stage.worker.log.count("will be tried again") > MAX_TRIES, "more tries than a crash gets"
    )
    away.rename(texts)
    stage.assert_scored_once(submission)
