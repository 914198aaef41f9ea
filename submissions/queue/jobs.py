"""Putting work in the queue, fairly.

Uploads go before rescoring and analyses. Among uploads, teams take turns: a team's new job gets the turn
after its own last one, and a team with nothing waiting joins the turn being served. So a burst delays
only the team that sent it.
"""

from typing import Any

from django.db import transaction
from django.db.models import Max, Min, Q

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
    turns = Job.objects.filter(status__in=Job.UNFINISHED, priority=PRIORITY[kind]).aggregate(
        serving=Min("turn", default=0), own=Max("turn", filter=Q(team=submission.team), default=-1)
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
