"""Putting work in the queue, fairly.

Uploads go before analyses, and those before rescoring. Within a kind, teams take turns: a new job joins
the turn being served, or takes the one after its team's last. So a burst delays only the team that sent
it, and since no team is in a turn twice, every turn ends.
"""

from typing import Any

from django.db import transaction
from django.db.models import Max, Q

from leaderboard.models import Analysis, Result
from submissions.models import Job, Rescoring, Submission
from submissions.queue.waking import wake_soon

PRIORITY = {Job.Kind.UPLOAD: 0, Job.Kind.ANALYSE: 1, Job.Kind.RESCORE: 2}


def enqueue_upload(submission: Submission) -> Job:
    return _enqueue(Job.Kind.UPLOAD, submission)


def enqueue_rescore(submission: Submission, rescoring: Rescoring) -> Job:
    return _enqueue(Job.Kind.RESCORE, submission, rescoring=rescoring)


def enqueue_analysis(analysis: Analysis, **_: Any) -> Job:
    return _enqueue(Job.Kind.ANALYSE, analysis.result.run.submission, result=analysis.result)


def _enqueue(
    kind: Job.Kind,
    submission: Submission,
    *,
    rescoring: Rescoring | None = None,
    result: Result | None = None,
) -> Job:
    turns = Job.objects.filter(priority=PRIORITY[kind]).aggregate(
        serving=Max("turn", filter=Q(tries__gt=0), default=0),
        own=Max("turn", filter=Q(team=submission.team), default=-1),
    )
    transaction.on_commit(wake_soon)
    return Job.objects.create(
        kind=kind,
        submission=submission,
        rescoring=rescoring,
        result=result,
        team=submission.team,
        priority=PRIORITY[kind],
        turn=max(turns["serving"], turns["own"] + 1),
    )


def place_in_queue(submission: Submission) -> int | None:
    """1 for the upload that is next; None once it no longer waits."""
    if submission.status != Submission.Status.QUEUED:
        return None
    waiting = Job.objects.filter(status=Job.Status.WAITING, kind=Job.Kind.UPLOAD)
    job = waiting.filter(submission=submission).first()
    return waiting.filter(Q(turn__lt=job.turn) | Q(turn=job.turn, pk__lte=job.pk)).count() if job else None
