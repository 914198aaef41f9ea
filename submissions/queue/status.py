"""The state of the queue and its workers, for operators."""

import socket
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.db.models import Count, Min, Q
from django.db.models.functions import Now
from django.utils import timezone

from submissions.models import Heartbeat, Job


@dataclass(frozen=True, slots=True)
class Worker:
    name: str
    last_heartbeat: datetime
    alive: bool


@dataclass(frozen=True, slots=True)
class QueueStatus:
    waiting: int
    waiting_uploads: int
    running: int
    # Of the waiting uploads: rescoring is meant to wait.
    oldest_wait_seconds: float
    workers: tuple[Worker, ...]


def queue_status() -> QueueStatus:
    waiting = Q(status=Job.Status.WAITING)
    uploads = waiting & Q(kind=Job.UPLOAD)
    counts = Job.objects.filter(status__in=Job.UNFINISHED).aggregate(
        waiting=Count("pk", filter=waiting),
        waiting_uploads=Count("pk", filter=uploads),
        running=Count("pk", filter=~waiting),
        oldest=Min("created_at", filter=uploads),
    )
    oldest = counts.pop("oldest")
    return QueueStatus(
        **counts,
        oldest_wait_seconds=round((timezone.now() - oldest).total_seconds(), 1) if oldest else 0.0,
        workers=workers(),
    )


def workers() -> tuple[Worker, ...]:
    beats = Heartbeat.objects.annotate(now=Now()).order_by("worker").values_list("worker", "seen_at", "now")
    return tuple(
        Worker(name, seen_at, alive=(now - seen_at).total_seconds() < settings.LEASE_SECONDS)
        for name, seen_at, now in beats
    )


def embedded_name() -> str:
    """The name of the worker that `serve` starts."""
    return f"embedded@{socket.gethostname()}"
