"""Preparing the viewer's pages of one result, dataset and setting."""

from leaderboard.models import ViewerSet
from leaderboard.results import recording
from leaderboard.viewer import pages, shelf
from submissions.models import Job
from submissions.queue import processes
from submissions.queue.leases import Lease


def run(lease: Lease) -> None:
    job = lease.job
    # Readers can cause these without end, so only the latest rows stay.
    Job.objects.filter(kind=job.kind, pk__lt=job.pk).exclude(status__in=Job.UNFINISHED).delete()
    waiting = ViewerSet.objects.filter(pk=job.arguments["pages"], status=ViewerSet.Status.WAITING)
    if not (wanted := waiting.select_related("result").first()):
        return
    if wanted.version != pages.VERSION:
        shelf.fail(wanted.pk, "The site and its worker run different releases")
        return
    stored = recording.stored_answers(wanted.result)[wanted.dataset]
    counts = bytes(wanted.result.datasets.get(dataset=wanted.dataset).counts)
    # The child that scores this dataset has its input parsed already.
    child = processes.child(sorted(wanted.result.signed["gold"]).index(wanted.dataset))
    [prepared] = lease.wait([child.later(child.call, pages.prepare, stored, counts, wanted.setting)])
    with lease.held(status=Job.Status.DONE):
        shelf.store(wanted, prepared)


def failed(job: Job, cause: str) -> None:
    shelf.fail(job.arguments["pages"], cause)
