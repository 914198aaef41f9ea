"""Jobs on a phase's data: preparing a change, inspecting older datasets, and running the baseline."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.db.models import QuerySet

from leaderboard.errors import Conflict, Invalid
from leaderboard.models import DataChange, Phase
from leaderboard.organizing.gold import changes, inspection, work
from leaderboard.organizing.gold.preparing import inspect_dataset
from submissions.edition import baselines
from submissions.models import Job
from submissions.queue import processes
from submissions.queue.leases import Hopeless, Lease
from submissions.verdicts import storable

T = TypeVar("T")


class _Discarded(Exception):
    """An organizer has discarded the change, so the rest of the work is not needed."""


class InJobProcesses:
    """A `work.Runner` under the job processes' caps. It tells `progress` of the calls done and in all."""

    def __init__(self, lease: Lease, progress: Callable[[int, int], None] = lambda done, total: None) -> None:
        self._lease, self._progress, self._done = lease, progress, 0

    def __call__(
        self, function: Callable[..., T], calls: Sequence[tuple[Any, ...]], later: int = 0
    ) -> list[T]:
        total = self._done + len(calls) + later
        self._progress(self._done, total)
        pending = []
        for number, arguments in enumerate(calls):
            child = processes.child(number)
            pending.append(child.later(child.call, function, *arguments))
        for _ in self._lease.wait(pending):
            self._done += 1
            self._progress(self._done, total)
        return [future.result() for future in pending]


def change(lease: Lease) -> None:
    def progress(done: int, total: int) -> None:
        with lease.held():
            if not _preparing(lease.job).update(steps_done=done, steps=total):
                raise _Discarded

    if not (asked := _preparing(lease.job).first()):
        return
    try:
        contents, findings = work.prepare_change(asked, InJobProcesses(lease, progress))
    except _Discarded:
        processes.stop_all()
    except Invalid as invalid:
        with lease.held(status=Job.Status.DONE):
            changes.fail(asked, storable(invalid.message))
    else:
        with lease.held(status=Job.Status.DONE):
            changes.finish(asked, contents, findings)


def put_back(job: Job) -> None:
    _preparing(job).update(steps_done=0, steps=0)


def change_failed(job: Job, cause: str) -> None:
    for asked in _preparing(job):
        if asked.kind == DataChange.Kind.DOWNLOAD:
            # A file too large to search can still be offered, on the organizer's word.
            changes.finish(asked, None, {"unread": [asked.options["file_name"]]})
        else:
            changes.fail(asked, f"{cause}. Try fewer datasets at a time, or ask the site's operator.")


def inspect(lease: Lease) -> None:
    datasets = [dataset for phase in _phase(lease.job) for dataset in inspection.uninspected(phase)]
    found = InJobProcesses(lease)(inspect_dataset, [(dataset.gold, dataset.input) for dataset in datasets])
    with lease.held():
        for dataset, fields in zip(datasets, found, strict=True):
            inspection.note(dataset, fields["prepared"])


def inspection_failed(job: Job, cause: str) -> None:
    for dataset in (dataset for phase in _phase(job) for dataset in inspection.uninspected(phase)):
        inspection.note(
            dataset, {"fault": f"It could not be checked. {cause}. Prepare the data to try again."}
        )


def baseline(lease: Lease) -> None:
    inspect(lease)
    actor = User.objects.filter(pk=lease.job.arguments["actor"]).first()
    try:
        with lease.held(status=Job.Status.DONE):
            for phase in _phase(lease.job):
                baselines.submit_rule_based(phase, actor=actor)
    except (Conflict, Invalid) as refusal:
        raise Hopeless(refusal.message.rstrip(".")) from None


def _preparing(job: Job) -> QuerySet[DataChange]:
    return DataChange.objects.filter(pk=job.arguments["change"], status=DataChange.Status.PREPARING)


def _phase(job: Job) -> QuerySet[Phase]:
    """Empty once the phase is deleted."""
    return Phase.objects.filter(pk=job.arguments["phase"])
