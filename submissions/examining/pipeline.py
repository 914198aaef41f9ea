"""From a stored zip to a verdict and counts for each dataset."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

from django.conf import settings
from django.utils import timezone

from leaderboard.models import Dataset, DatasetResult, Result
from leaderboard.results import recording
from leaderboard.results.recording import Signature
from leaderboard.storage.scored import Scored
from submissions.examining.answers import Assignment, Examined, examine
from submissions.examining.gathering import gather
from submissions.examining.traits import traits_of
from submissions.models import Submission
from submissions.queue import processes
from submissions.queue.leases import Lease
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
    report, sources = gather(submission, {d.name: d.statistics.get("words") for d in datasets}, lease)
    if report.problems:
        return Outcome(report, {}, signature)
    progress(report)
    known, others = _reusable(submission), _public_inputs(submission)
    reused, pending = [], []
    waiting = [
        (n, datasets[n]) for n, verdict in enumerate(report.verdicts) if verdict.state is State.WAITING
    ]
    # Zip by zip, since a job process keeps one open.
    for number, dataset in sorted(waiting, key=lambda pair: sources[pair[1].name].archive.blob):
        source = sources[dataset.name]
        assignment = Assignment(
            dataset=dataset.name,
            archive=source.archive,
            file=source.verdict.file,
            file_hash=source.file_hash,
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
        report = report.with_verdict(sources[examined.verdict.dataset].label(examined.verdict))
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
    """The files of the system's last run and of the base, by fingerprint: teams often change only some."""
    if not (settings.REUSE_SCORES and submission.system):
        return {}
    scored = Submission.objects.filter(phase=submission.phase, run__isnull=False).select_related("run")
    earlier = {
        scored.filter(system=submission.system).first(),
        scored.filter(pk=submission.base or 0).first(),
    }
    return {key: examined for each in earlier if each for key, examined in _examined_in(each).items()}


def _examined_in(scored: Submission) -> dict[str, Examined]:
    assert scored.run
    verdicts = {verdict.dataset: verdict for verdict in scored.report.verdicts}
    return {
        row.fingerprint: Examined(
            verdicts[row.dataset],
            Scored(bytes(row.counts), row.answer, row.fingerprint, row.annotation, row.restored),
        )
        for row in DatasetResult.objects.filter(result=scored.run.result_id).defer("scores")
        if row.dataset in verdicts
    }
