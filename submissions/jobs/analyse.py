"""Making the slow analyses of one result."""

from leaderboard.models import Analysis
from leaderboard.results import recording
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
            pending[name] = child.later(child.call, corpora.analyse_answer, answers[name])
    list(lease.wait(pending.values()))
    with lease.held(status=Job.Status.DONE):
        _finish(lease.job, Analysis.Status.READY, {name: future.result() for name, future in pending.items()})


def failed(job: Job, cause: str) -> None:
    _finish(job, Analysis.Status.FAILED, {})


def _finish(job: Job, status: Analysis.Status, datasets: dict[str, object]) -> None:
    Analysis.objects.update_or_create(result=job.result, defaults={"status": status, "datasets": datasets})
