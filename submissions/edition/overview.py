"""How an edition is going, and what needs an organizer. It shows every team's uploads: organizers only."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count, F

from leaderboard.models import DatasetResult, FormerMember, Phase, Run, System, Task, Team
from leaderboard.organizing.gold import inspection
from leaderboard.participants import former
from scoring.problems import Severity
from submissions.models import Job, Rescoring, Submission

STATES = (
    *(status.value for status in Submission.Status if status is not Submission.Status.CHECKED),
    Submission.NOT_SUBMITTED,
)
# Reports are large, and recent trouble is what an organizer can still act on.
RECENT_REJECTIONS = 500
STARTING_POINT = "the baseline starting point"


@dataclass(frozen=True, slots=True)
class Refusal:
    code: str
    uploads: int
    teams: int
    example: str
    latest: Submission


@dataclass(frozen=True, slots=True)
class Twins:
    """Owners whose answers to these datasets have the same spans in the same entities."""

    phase: Phase
    owners: tuple[str, ...]
    datasets: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Overview:
    # For each phase, a count for each of STATES.
    submissions: list[tuple[Phase, list[int]]]
    refusals: list[Refusal]
    failed_jobs: list[Job]
    awaiting_approval: list[Team]
    suspended: list[Team]
    with_deleted_accounts: list[Team]
    returned: list[FormerMember]
    without_run: list[Team]
    without_facts: list[System]
    twins: list[Twins]
    # Their answers cannot be compared with the starting point until a job has read their data.
    uninspected: list[Phase]


def overview(task: Task) -> Overview:
    phases = list(task.phases.all())
    entries = task.systems.filter(kind=System.Kind.ENTRY).exclude(team=None).select_related("team")
    with_run = Run.objects.filter(phase__task=task, standing=Run.Standing.VALID).exclude(system__team=None)
    return Overview(
        submissions=[(phase, _states(phase)) for phase in phases],
        refusals=_refusals(task),
        failed_jobs=_failed_jobs(task),
        awaiting_approval=list(task.teams.filter(approved=False, suspended=False)),
        suspended=list(task.teams.filter(suspended=True)),
        with_deleted_accounts=list(task.teams.filter(pk__in=former.deleted(task).values("team"))),
        returned=list(former.returned(task)),
        without_run=list(task.teams.filter(approved=True).exclude(pk__in=with_run.values("system__team"))),
        without_facts=[system for system in entries if not system.facts] if task.fact_fields.exists() else [],
        twins=[twins for phase in phases for twins in _twins(phase)],
        uninspected=[p for p in phases if with_run.filter(phase=p).exists() and inspection.ask_for(p)],
    )


def _states(phase: Phase) -> list[int]:
    uploads = phase.submissions.filter(is_check=False).order_by()
    counts = dict(uploads.exclude(Submission.AWAITING_ANSWER).values_list("status").annotate(Count("pk")))
    counts[Submission.NOT_SUBMITTED] = uploads.filter(Submission.AWAITING_ANSWER).count()
    return [counts.get(state, 0) for state in STATES]


def _refusals(task: Task) -> list[Refusal]:
    """An upload counts once for each kind of error in it."""
    rejected = Submission.objects.filter(phase__task=task, status=Submission.Status.REJECTED)
    rejected = rejected.exclude(Submission.AWAITING_ANSWER)
    uploads: Counter[str] = Counter()
    teams: dict[str, set[int | None]] = defaultdict(set)
    examples: dict[str, tuple[str, Submission]] = {}
    for submission in rejected[:RECENT_REJECTIONS].iterator(chunk_size=50):
        report = submission.report
        problems = [*report.problems, *(p for verdict in report.verdicts for p in verdict.problems)]
        errors = {p.code: p.message for p in reversed(problems) if p.severity is Severity.ERROR}
        for code, message in (errors or {"other": submission.reason}).items():
            uploads[code] += 1
            teams[code].add(submission.team_id)
            examples.setdefault(code, (message, submission))
    return [Refusal(code, n, len(teams[code]), *examples[code]) for code, n in uploads.most_common(10)]


def _failed_jobs(task: Task) -> list[Job]:
    """Those that a retry or a later rescoring has not made good."""
    failed = Job.objects.filter(task=task, status=Job.Status.FAILED)
    matter = (
        failed.filter(kind=Job.UPLOAD, submission__status=Submission.Status.FAILED)
        | failed.filter(rescoring__status=Rescoring.Status.OPEN)
        | failed.filter(rescoring=None).exclude(kind=Job.UPLOAD)
    )
    return list(matter.select_related("submission").order_by("-pk")[:50])


def _twins(phase: Phase) -> list[Twins]:
    current = DatasetResult.objects.filter(result__run__phase=phase, result__run__result=F("result"))
    rows = current.exclude(annotation="").values_list(
        "dataset", "annotation", "result__run__system__team__name", "result__run__system__name"
    )
    teams: dict[tuple[str, str], set[str]] = defaultdict(set)
    baselines: dict[tuple[str, str], set[str]] = defaultdict(set)
    for dataset, annotation, team, system in rows:
        if team is None:
            baselines[dataset, annotation].add(f"the baseline “{system}”")
        else:
            teams[dataset, annotation].add(team)
    for each in phase.datasets.all():
        baselines.setdefault((each.name, each.prepared.get("baseline_annotation", "")), {STARTING_POINT})
    datasets: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for key, names in teams.items():
        if len(owners := (*sorted(names), *sorted(baselines[key]))) > 1:
            datasets[owners].add(key[0])
    return [Twins(phase, owners, tuple(sorted(names))) for owners, names in sorted(datasets.items())]
