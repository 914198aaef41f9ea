"""From a stored zip to a verdict and counts for each dataset."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

from django.conf import settings
from django.core.files import File
from django.utils import timezone

from leaderboard.models import Dataset, DatasetResult, Result
from leaderboard.results import recording
from leaderboard.results.recording import Signature
from leaderboard.storage import files
from leaderboard.storage.scored import Scored
from submissions.examining.answers import Assignment, Examined, examine
from submissions.examining.archive import StoredZip, survey
from submissions.examining.traits import traits_of
from submissions.models import Submission
from submissions.queue import processes
from submissions.queue.leases import Hopeless, Lease
from submissions.verdicts import Report, State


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
    archive = StoredZip(submission.blob, submission.file_name, settings.FILE_LIMITS)
    report, hashes = _survey(archive, {d.name: d.statistics.get("words") for d in datasets}, lease)
    if report.problems:
        return Outcome(report, {}, signature)
    progress(report)
    known, others = _reusable(submission), _public_inputs(submission)
    reused, pending = [], []
    for number, (dataset, verdict) in enumerate(zip(datasets, report.verdicts, strict=True)):
        if verdict.state is not State.WAITING:
            continue
        assignment = Assignment(
            dataset=dataset.name,
            archive=archive,
            file=verdict.file,
            file_hash=hashes[dataset.name],
            input=dataset.input,
            gold="" if submission.is_check else dataset.gold,
            formats=submission.track.accepted_formats,
            move_heads=submission.move_heads,
            others={name: digest for name, digest in others.items() if digest != dataset.input},
        )
        if assignment.fingerprint in known:
            reused.append(known[assignment.fingerprint])
        else:
            child = processes.child(number)
            pending.append(child.later(child.call, examine, assignment))
    scored = {}
    for examined in chain(reused, lease.wait(pending)):
        if examined.scored:
            scored[examined.verdict.dataset] = examined.scored
        report = report.with_verdict(examined.verdict)
        progress(report)
    return Outcome(report, scored, signature)


def add_result(submission: Submission, outcome: Outcome) -> Result:
    """Store the outcome as a result of the submission's run, without making it the current one."""
    assert submission.run
    unscored = {
        name: outcome.report.unscored.get(name, State.REFUSED.value)
        for name in outcome.signature.gold
        if name not in outcome.scored
    }
    return recording.add_result(
        submission.run,
        outcome.signature,
        outcome.scored,
        unscored=unscored,
        heads_moved=submission.move_heads,
        traits=traits_of(outcome.report),
    )


def _survey(
    archive: StoredZip, datasets: dict[str, int | None], lease: Lease
) -> tuple[Report, dict[str, str]]:
    def attempt(blame: bool) -> tuple[Report, dict[str, str]]:
        child = processes.child(0)
        return next(lease.wait([child.later(lambda: child.call(survey, archive, datasets, blame))]))

    # On a thread, so that the lease is renewed while a large file is fetched.
    list(lease.wait([processes.child(0).later(_check_copy, archive.blob)]))
    try:
        return attempt(blame=False)
    except MemoryError:
        # A new process takes over. The zip is to blame only if the cap has room for any file within the
        # limits, of which reading makes a few copies.
        return attempt(blame=8 * archive.limits.max_file_bytes <= settings.JOB_MEMORY_BYTES)


def _check_copy(blob: str) -> None:
    """Or else the team would be told that it sent a damaged zip."""
    with files.open_blob(blob) as file:
        if files.digest_of(File(file)) != blob:
            raise Hopeless("The site's copy of the upload is damaged")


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
