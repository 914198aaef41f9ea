"""Putting work in the queue, fairly.

A kind's priority decides first. Within a priority, teams take turns: a new job joins the turn being served,
or takes the one after its team's last. The time that a job took then moves its team's turns back. So a burst
or a slow answer delays mostly the team that sent it.
"""

from typing import Any

from django.db import transaction
from django.db.models import F, Max, Q

from leaderboard.models import Result, Task
from submissions.models import Job, Rescoring, Submission
from submissions.queue.kind import kinds
from submissions.queue.waking import wake_soon


def enqueue(
    kind: str,
    *,
    task: Task | None = None,
    submission: Submission | None = None,
    result: Result | None = None,
    rescoring: Rescoring | None = None,
    arguments: dict[str, Any] | None = None,
    once: bool = False,
) -> Job:
    """Store a job, and wake a worker on commit. A result implies its submission, and that its task."""
    same = Job.objects.filter(kind=kind, arguments=arguments or {}, status__in=Job.UNFINISHED)
    if once and (earlier := same.first()):
        return earlier
    if result and not submission:
        submission = Submission.objects.filter(run=result.run_id).first()
    priority, team = kinds()[kind].priority, submission.team if submission else None
    turns = Job.objects.filter(priority=priority).aggregate(
        serving=Max("turn", filter=Q(tries__gt=0), default=0),
        own=Max("turn", filter=Q(team=team), default=-1),
    )
    job = Job.objects.create(
        kind=kind,
        arguments=arguments or {},
        task=submission.phase.task if submission else task,
        submission=submission,
        rescoring=rescoring,
        result=result,
        team=team,
        priority=priority,
        turn=max(turns["serving"], turns["own"] + 1),
    )
    transaction.on_commit(wake_soon)
    return job


def charge(job: Job, *, seconds: float) -> None:
    """Move the team's turns back by the time that its job took, a turn for each millisecond."""
    own = Job.objects.filter(
        Q(pk=job.pk) | Q(status=Job.Status.WAITING), team=job.team_id, priority=job.priority
    )
    own.update(turn=F("turn") + round(seconds * 1000))


def place_in_queue(submission: Submission) -> int | None:
    """1 for the upload that is next; None once it no longer waits."""
    if submission.status != Submission.Status.QUEUED:
        return None
    waiting = Job.objects.filter(status=Job.Status.WAITING, kind=Job.UPLOAD)
    job = waiting.filter(submission=submission).first()
    return waiting.filter(Q(turn__lt=job.turn) | Q(turn=job.turn, pk__lte=job.pk)).count() if job else None
