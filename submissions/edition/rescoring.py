"""Scoring a phase's stale runs again: in the background, previewed, then switched all at once."""

from collections import Counter
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction

from leaderboard import audit, mail, preconditions
from leaderboard.access import ORGANIZER
from leaderboard.errors import Conflict
from leaderboard.locks import lock_unpublished
from leaderboard.models import Phase, Result
from leaderboard.organizing.wording import counted
from leaderboard.preconditions import Seen
from leaderboard.results import ranking, recording
from submissions.edition.publishing import figures, row_name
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

    def by_dataset(self, setting: str) -> list[tuple[str, float | None, float | None]]:
        """The datasets whose CoNLL F1 differs, with the old and the new. None where it is not scored."""
        old, new = (
            {name: scores.get(setting) for name, scores in row.result.conll_by_dataset.items()}
            for row in (self.before, self.after)
        )
        return [(n, old.get(n), new.get(n)) for n in sorted(old | new) if old.get(n) != new.get(n)]


@dataclass(frozen=True, slots=True)
class ChangedDataset:
    name: str
    how: str
    # How many stale results this holds for. They may have been scored at different times.
    results: int


def changed_datasets(phase: Phase) -> list[ChangedDataset]:
    """How the present data differs from what the stale results were scored with."""
    present = recording.Signature.of(phase.datasets.all())
    found: Counter[tuple[str, str]] = Counter()
    for signed in recording.stale_runs(phase).values_list("result__signed", flat=True):
        gold, inputs = signed.get("gold", {}), signed.get("input", {})
        found.update((name, "removed") for name in gold.keys() - present.gold.keys())
        for name in present.gold:
            parts = {
                "gold": gold.get(name) != present.gold[name],
                "input": inputs.get(name) != present.input[name],
            }
            if other := " and ".join(part for part, differs in parts.items() if differs):
                found[name, f"other {other}" if name in gold else "added"] += 1
    return [ChangedDataset(name, how, results) for (name, how), results in sorted(found.items())]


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
    summary = f"Rescoring of {counted(len(stale), 'run')} in {phase.name} began."
    audit.record(phase.task, actor, "rescore", summary, about=phase)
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


def shown(phase: Phase) -> dict[str, object]:
    """The rescoring under way, and once it is complete the rows that an organizer reviews."""
    current = phase.rescorings.filter(status=Rescoring.Status.OPEN).first()
    rows = [change.after for change in preview(current)] if current and progress(current).is_complete else []
    return {"Under way": current, **{f"{row_name(row)}, rescored": figures(row) for row in rows}}


@transaction.atomic
def apply(rescoring: Rescoring, *, actor: User | None, seen: Seen | None = None) -> None:
    phase = lock_unpublished(rescoring.phase)
    _require_open(rescoring)
    preconditions.check(seen, shown(phase))
    state = progress(rescoring)
    if not state.is_complete:
        advice = "Start the rescoring again." if state.failed else "Wait for the rest."
        raise Conflict(f"{state.done} of {state.total} runs are rescored and {state.failed} failed. {advice}")
    changes = [
        audit.Change(row_name(change.after), figures(change.before), figures(change.after))
        for change in preview(rescoring)
    ]
    for job in rescoring.jobs.select_related("result__run__phase"):
        assert job.result
        recording.make_current(job.result)
        Submission.objects.filter(jobs=job).update(report_data=job.report_data)
    if recording.stale_runs(phase).exists():
        raise Conflict("The phase's data or runs changed during the rescoring. Start it again.")
    rescoring.status = Rescoring.Status.APPLIED
    rescoring.save()
    summary = f"{phase.name} switched to {counted(state.total, 'rescored result')}."
    audit.record(phase.task, actor, "rescored", summary, about=phase, changes=changes)
    notice = f"Runs in {phase} were scored again, as its data or the scorer had changed. No attempt was used."
    mail.to_all_teams(phase.task, "Runs were rescored", notice)


@transaction.atomic
def discard(rescoring: Rescoring, *, actor: User | None) -> None:
    lock_unpublished(rescoring.phase)
    _require_open(rescoring)
    rescoring.jobs.filter(status__in=Job.UNFINISHED).delete()
    rescoring.status = Rescoring.Status.DISCARDED
    rescoring.save()
    summary = f"The rescoring of {rescoring.phase.name} was discarded."
    audit.record(rescoring.phase.task, actor, "rescore-discarded", summary, about=rescoring.phase)


def _require_open(rescoring: Rescoring) -> None:
    rescoring.refresh_from_db()
    if rescoring.status != Rescoring.Status.OPEN:
        raise Conflict(f"This rescoring was already {rescoring.status}.")
