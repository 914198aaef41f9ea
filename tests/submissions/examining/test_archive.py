"""An upload's zip is read in the job processes alone."""

import io
import sys
from dataclasses import replace
from zipfile import ZIP_BZIP2, ZipFile

import pytest

from scoring.limits import MB
from submissions.queue import processes
from tests.cast import answers, scored, zipped


def test_the_limit_on_unpacked_bytes_is_one_for_all_job_processes(cast, settings):
    members = answers()
    settings.JOB_PROCESSES = 2
    total = sum(map(len, members.values()))
    settings.FILE_LIMITS = replace(settings.FILE_LIMITS, max_unpacked_bytes=total - 1)
    *first, last = scored(cast.dev, cast.alice, members).report.verdicts
    assert [verdict.state for verdict in first] == ["accepted"] * 3
    assert [problem.code for problem in last.problems] == ["archive-too-large"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_file_that_exhausts_a_fresh_process_is_the_uploads_fault(cast, monkeypatch, settings):
    settings.FILE_LIMITS = replace(settings.FILE_LIMITS, max_file_bytes=10 * MB)
    settings.JOB_MEMORY_BYTES = 500 * MB
    name, *_ = members = answers()
    file = io.BytesIO(zipped({other: data for other, data in members.items() if other != name}))
    with ZipFile(file, "a", ZIP_BZIP2) as archive:
        with archive.open(name, "w") as entry:
            for _ in range(20):
                entry.write(bytes(16 * MB))
        archive.getinfo(name).file_size = 100
    processes.stop_all()
    monkeypatch.setenv("COREFBOARD_JOB_MEMORY_MB", "500")
    try:
        submission = scored(cast.dev, cast.alice, file.getvalue())
    finally:
        processes.stop_all()
    problems = {verdict.file: [p.code for p in verdict.problems] for verdict in submission.report.verdicts}
    assert (submission.status, problems[name]) == ("rejected", ["damaged-archive"])
    assert len(submission.report.unscored) == 1
