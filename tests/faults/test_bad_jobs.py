"""Jobs that can never finish. Each ends as failed, organizers are told, and the queue moves on."""

import os
import signal
from contextlib import suppress

from scoring.limits import MB
from tests.cast import answers, zipped
from tests.services import wait_for


def test_a_job_that_hangs_is_ended(stage, gate):
    stage.launch(JOB_SECONDS=10)
    hung, behind = stage.submit(), stage.submit(b"not a zip")
    # The limit leaves a new job process time to start, on a busy machine too.
    assert stage.outcome(behind, stage.token)["status"] == "rejected"
    stage.assert_failed(hung, "longer than the limit of 10 seconds")
    assert stage.tries(hung) == 1


def test_a_job_that_crashes_every_time_is_given_up(stage, gate):
    stage.launch()
    doomed = stage.submit()

    def crash():
        for pid in stage.job_processes():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        return stage.count("submissions_job", "status = 'failed'")

    wait_for(crash, "the job to be given up")
    stage.assert_failed(doomed, "kept breaking (4 tries)")
    gate.open()
    stage.assert_scored_once(stage.submit())


def test_a_job_that_passes_its_memory_cap_is_ended(stage):
    stage.launch(JOB_MEMORY_MB=600, MAX_LINES_PER_WORD=10**6)
    members = answers()
    members[min(members)] += b"# a comment\n" * (20 * MB)
    stage.assert_failed(stage.submit(zipped(members)), "limit of 600 MB of memory")
    stage.assert_scored_once(stage.submit())
