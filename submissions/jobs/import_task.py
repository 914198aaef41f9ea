"""Making a task of the zip that an organizer sent."""

from django.db.models import QuerySet

from leaderboard.errors import Conflict, Invalid
from leaderboard.models import TaskImport
from leaderboard.organizing import task_imports
from submissions.jobs.data import InJobProcesses
from submissions.models import Job
from submissions.queue.leases import Lease
from submissions.verdicts import storable


def run(lease: Lease) -> None:
    def progress(done: int, total: int) -> None:
        with lease.held():
            _preparing(lease.job).update(steps_done=done, steps=total)

    if not (asked := _preparing(lease.job).first()):
        return
    try:
        prepared = task_imports.prepare(asked, InJobProcesses(lease, progress))
        with lease.held(status=Job.Status.DONE):
            task_imports.finish(asked, prepared)
    except (Conflict, Invalid) as refusal:
        with lease.held(status=Job.Status.DONE):
            task_imports.fail(asked, storable(refusal.message))


def put_back(job: Job) -> None:
    _preparing(job).update(steps_done=0, steps=0)


def failed(job: Job, cause: str) -> None:
    for asked in _preparing(job):
        task_imports.fail(
            asked, f"{cause}. Ask the site's operator to run `corefboard import-task` on the zip."
        )


def _preparing(job: Job) -> QuerySet[TaskImport]:
    return TaskImport.objects.filter(pk=job.arguments["asked"], status=TaskImport.Status.PREPARING)
