"""Scoring a phase's stale runs again: in the background, previewed, then switched all at once."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction

from leaderboard import audit
from leaderboard.access import ORGANIZER
from leaderboard.errors import Conflict
from leaderboard.locks import lock_unpublished
from leaderboard.models import Phase, Result
from leaderboard.organizing.wording import counted
from leaderboard.results import ranking, recording
from submissions.models import Job, Rescoring, Submission
from submissions.queue import turns


@dataclass(frozen=True, slots=True)
class Progress:
    done: int
    failed: int
    total: int

    @property
    def is_complete(self) -> bool:
        return self.done == self.total


@dataclass(frozen=True, slots=True)
class Change:
    before: ranking.Standing
    after: ranking.Standing


@transaction.atomic
def start(phase: Phase, *, actor: User | None) -> Rescoring:
    """Queue every stale run, in place of any rescoring under way."""
    phase = lock_unpublished(phase)
    stale = (
        Submission.objects.filter(run__in=recording.stale_runs(phase)).select_related("team").order_by("pk")
    )
    if not stale:
        raise Conflict(
            f"No result of {phase.name} is stale: all were scored with its present data and scorer."
        )
    for earlier in phase.rescorings.filter(status=Rescoring.Status.OPEN):
        discard(earlier, actor=actor)
    rescoring = phase.rescorings.create(signature=recording.Signature.of(phase.datasets.all()).digest)
    for submission in stale:
        turns.enqueue("rescore", submission=submission, rescoring=rescoring)
    audit.record(
        phase.task, actor, "rescore", f"Rescoring of {counted(len(stale), 'run')} in {phase.name} began."
    )
    return rescoring


def progress(rescoring: Rescoring) -> Progress:
    statuses = list(rescoring.jobs.values_list("status", flat=True))
    return Progress(statuses.count(Job.Status.DONE), statuses.count(Job.Status.FAILED), len(statuses))


def preview(rescoring: Rescoring) -> list[Change]:
    """Each system's row now and after the switch, in the new order."""
    new = Result.objects.filter(pk__in=rescoring.jobs.values("result"))
    before = {row.system.pk: row for row in ranking.standings(rescoring.phase, ORGANIZER)}
    after = ranking.standings(rescoring.phase, ORGANIZER, replacing={result.run_id: result for result in new})
    return [Change(before[row.system.pk], row) for row in after if row.system.pk in before]


@transaction.atomic
def apply(rescoring: Rescoring, *, actor: User | None) -> None:
    phase = lock_unpublished(rescoring.phase)
    _require_open(rescoring)
    state = progress(rescoring)
    if not state.is_complete:
        advice = "Start the rescoring again." if state.failed else "Wait for the rest."
        raise Conflict(f"{state.done} of {state.total} runs are rescored and {state.failed} failed. {advice}")
    for job in rescoring.jobs.select_related("result__run__phase"):
        assert job.result
        recording.make_current(job.result)
        Submission.objects.filter(jobs=job).update(report_data=job.report_data)
    if recording.stale_runs(phase).exists():
        raise Conflict("The phase's data or runs changed during the rescoring. Start it again.")
    rescoring.status = Rescoring.Status.APPLIED
    rescoring.save()
    audit.record(
        phase.task, actor, "rescored", f"{phase.name} switched to {counted(state.total, 'rescored result')}."
    )


@transaction.atomic
def discard(rescoring: Rescoring, *, actor: User | None) -> None:
    lock_unpublished(rescoring.phase)
    _require_open(rescoring)
    rescoring.jobs.filter(status__in=Job.UNFINISHED).delete()
    rescoring.status = Rescoring.Status.DISCARDED
    rescoring.save()
    audit.record(rescoring.phase.task, actor, "rescore-discarded", f"{rescoring} was discarded.")


def _require_open(rescoring: Rescoring) -> None:
    rescoring.refresh_from_db()
    if rescoring.status != Rescoring.Status.OPEN:
        raise Conflict(f"This rescoring was already {rescoring.status}.")
