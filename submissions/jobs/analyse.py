"""Making the slow analyses of one result."""

from leaderboard.results import analyses, recording
from leaderboard.storage import corpora
from submissions.models import Job
from submissions.queue import processes
from submissions.queue.leases import Lease


def run(lease: Lease) -> None:
    result = lease.job.result
    assert result
    answers = recording.stored_answers(result)
    pending = {}
    for number, name in enumerate(sorted(result.signed["gold"])):
        if name in answers:
            child = processes.child(number)
            pending[name] = child.later(child.call, corpora.analyse_answer, name, answers[name])
    list(lease.wait(pending.values()))
    with lease.held(status=Job.Status.DONE):
        analyses.store(result, {name: future.result() for name, future in pending.items()})


def failed(job: Job, cause: str) -> None:
    assert job.result
    analyses.store(job.result, None)
