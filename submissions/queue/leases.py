"""A worker's hold on a job. Times come from the database's clock, which all hosts share."""

import os
import time
import uuid
from collections.abc import Iterable, Iterator
from concurrent import futures
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from submissions.models import Heartbeat, Job

T = TypeVar("T")


class LeaseLost(Exception):
    """The job has gone to another worker, so this one must write nothing."""


class Hopeless(Exception):
    """Another try would end the same way. The message is the cause, for users."""


class Lease:
    def __init__(self, job: Job) -> None:
        self.job = job
        self._deadline = time.monotonic() + settings.JOB_SECONDS

    def ours(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, status=Job.Status.RUNNING, lease=self.job.lease)

    @contextmanager
    def held(self, **changes: Any) -> Iterator[None]:
        """A transaction that happens only if the job is still ours. Renews the lease, applies `changes`."""
        with transaction.atomic():
            _bound_transaction()
            if not self.ours().update(leased_until=from_now(settings.LEASE_SECONDS), **changes):
                raise LeaseLost
            yield

    def wait(self, pending: Iterable["futures.Future[T]"]) -> Iterator[T]:
        """The results as they come, with the lease renewed meanwhile."""
        left = set(pending)
        while left:
            done, left = futures.wait(left, settings.LEASE_SECONDS / 6, futures.FIRST_COMPLETED)
            with self.held():
                beat(self.job.worker)
            yield from (future.result() for future in done)
            if left and time.monotonic() > self._deadline:
                raise Hopeless(f"The job took longer than the limit of {settings.JOB_SECONDS} seconds")


def _bound_transaction() -> None:
    """A worker that freezes or drops off the network here would keep its locks, and so stop the others."""
    # Inside a caller's transaction, the limit would outlive ours.
    if connection.vendor == "postgresql" and not connection.savepoint_ids:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT set_config('idle_in_transaction_session_timeout', %s, true)",
                [f"{settings.LEASE_SECONDS}s"],
            )


def from_now(seconds: float) -> Any:
    return Now() + timedelta(seconds=seconds)


def ready() -> QuerySet[Job]:
    return Job.objects.filter(Q(not_before=None) | Q(not_before__lte=Now()), status=Job.Status.WAITING)


def claim(worker: str) -> Lease | None:
    """The next job. Of workers that race for one, the conditional UPDATE lets exactly one through."""
    while (pk := ready().values_list("pk", flat=True).first()) is not None:
        token = uuid.uuid4()
        won = (
            ready()
            .filter(pk=pk)
            .update(
                status=Job.Status.RUNNING,
                tries=F("tries") + 1,
                lease=token,
                leased_until=from_now(settings.LEASE_SECONDS),
                worker=worker,
            )
        )
        if won and (job := Job.objects.filter(pk=pk, lease=token).first()):
            return Lease(job)
    return None


def take_over_expired() -> Iterator[Lease]:
    """The jobs whose workers fell silent, each under a new lease that shuts the old worker out."""
    expired = Job.objects.filter(status=Job.Status.RUNNING, leased_until__lt=Now())
    for job in list(expired):
        old, job.lease = job.lease, uuid.uuid4()
        if expired.filter(pk=job.pk, lease=old).update(
            lease=job.lease, leased_until=from_now(settings.LEASE_SECONDS)
        ):
            yield Lease(job)


def beat(worker: str) -> None:
    values = {"seen_at": Now(), "pid": os.getpid()}
    if not Heartbeat.objects.filter(worker=worker).update(**values):
        Heartbeat.objects.bulk_create([Heartbeat(worker=worker, **values)], ignore_conflicts=True)
