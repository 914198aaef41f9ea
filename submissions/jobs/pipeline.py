"""From a stored zip to a verdict and counts for each dataset."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import BinaryIO

from django.conf import settings
from django.core.files import File
from django.utils import timezone

from leaderboard.models import Dataset, DatasetResult
from leaderboard.results.recording import Signature
from leaderboard.storage import files
from leaderboard.storage.scored import Scored
from scoring.inputs.archives import Archive, open_archive
from scoring.inputs.file_names import find_answers
from scoring.problems import Refused
from submissions.jobs.examining import Assignment, Examined, examine
from submissions.models import Submission
from submissions.queue import processes
from submissions.queue.leases import Hopeless, Lease
from submissions.verdicts import Report, State, Verdict


@dataclass(frozen=True, slots=True)
class Outcome:
    report: Report
    scored: dict[str, Scored]
    signature: Signature


def process(
    submission: Submission, lease: Lease, *, progress: Callable[[Report], None] = lambda _: None
) -> Outcome:
    datasets = list(submission.phase.datasets.exclude(gold=""))
    signature = Signature.of(datasets)
    with ExitStack() as stack:
        # On a thread, so that the lease is renewed while a large file is fetched.
        (file,) = lease.wait([processes.child(0).later(_fetch, submission.blob)])
        stack.enter_context(file)
        try:
            archive = stack.enter_context(
                open_archive(file, submission.file_name, limits=settings.FILE_LIMITS)
            )
        except Refused as refusal:
            return Outcome(Report(problems=refusal.problems), {}, signature)
        report = _first_report(archive, datasets)
        progress(report)
        known = _reusable(submission)
        others = _public_inputs(submission)
        pending = []
        for number, (dataset, verdict) in enumerate(zip(datasets, report.verdicts, strict=True)):
            if verdict.state is State.WAITING:
                child = processes.child(number)
                assignment = _assignment(submission, dataset, verdict.file, others)
                pending.append(child.later(_examine_member, child, archive, assignment, known))
        scored = {}
        for examined in lease.wait(pending):
            if examined.scored:
                scored[examined.verdict.dataset] = examined.scored
            report = report.with_verdict(examined.verdict)
            progress(report)
    return Outcome(report, scored, signature)


def _fetch(blob: str) -> BinaryIO:
    file = files.open_blob(blob)
    # Or else the team would be told that it sent a damaged zip.
    if files.digest_of(File(file)) != blob:
        file.close()
        raise Hopeless("The site's copy of the upload is damaged")
    return file


def _first_report(archive: Archive, datasets: list[Dataset]) -> Report:
    found = find_answers(archive.names, [dataset.name for dataset in datasets])
    verdicts = []
    for name in (dataset.name for dataset in datasets):
        if problem := found.problems.get(name):
            state = State.MISSING if problem.code == "missing-dataset" else State.REFUSED
            verdicts.append(Verdict(name, state, problems=(problem,)))
        else:
            verdicts.append(Verdict(name, State.WAITING, file=found.files[name]))
    return Report(tuple(verdicts), ignored=found.ignored)


def _public_inputs(submission: Submission) -> dict[str, str]:
    """The task's inputs by description. Those of a phase yet to open are secret, and left out."""
    datasets = Dataset.objects.filter(phase__task=submission.phase.task_id, phase__opens__lte=timezone.now())
    return {
        f"{d.name} of the phase {d.phase.name}"
        if d.phase_id != submission.phase_id
        else f"dataset {d.name}": d.input
        for d in sorted(
            datasets.exclude(input="").select_related("phase"),
            key=lambda d: d.phase_id != submission.phase_id,
        )
    }


def _assignment(submission: Submission, dataset: Dataset, file: str, others: dict[str, str]) -> Assignment:
    return Assignment(
        dataset=dataset.name,
        file=file,
        input=dataset.input,
        gold="" if submission.is_check else dataset.gold,
        formats=submission.track.accepted_formats,
        move_heads=submission.move_heads,
        limits=settings.FILE_LIMITS,
        others={name: digest for name, digest in others.items() if digest != dataset.input},
    )


def _examine_member(
    child: processes.Child, archive: Archive, assignment: Assignment, known: dict[str, Examined]
) -> Examined:
    try:
        data = archive.read(assignment.file)
    except Refused as refusal:
        return Examined(
            Verdict(assignment.dataset, State.REFUSED, assignment.file, problems=refusal.problems)
        )
    fingerprint = assignment.fingerprint(data)
    return known.get(fingerprint) or child.call(examine, assignment, data, fingerprint)


def _reusable(submission: Submission) -> dict[str, Examined]:
    """The system's last scored files by fingerprint: teams often change only some datasets."""
    earlier = Submission.objects.filter(phase=submission.phase, system=submission.system, run__isnull=False)
    last = earlier.select_related("run").first() if settings.REUSE_SCORES and submission.system else None
    if last is None or last.run is None:
        return {}
    verdicts = {verdict.dataset: verdict for verdict in last.report.verdicts}
    return {
        row.fingerprint: Examined(
            verdicts[row.dataset],
            Scored(bytes(row.counts), row.answer, row.fingerprint, row.annotation, row.restored),
        )
        for row in DatasetResult.objects.filter(result=last.run.result_id).defer("scores")
        if row.dataset in verdicts
    }
