"""Doing the queued work. The embedded worker and the Celery task both call `work_once` and `sweep`."""

import logging
import socket
import time
from contextlib import suppress

from django.conf import settings
from django.db import InterfaceError, OperationalError

from leaderboard import audit, mail
from leaderboard.errors import Unavailable
from scoring.limits import MB
from submissions.models import Heartbeat, Job
from submissions.queue import leases, processes, turns
from submissions.queue.kind import kinds
from submissions.queue.leases import Hopeless, Lease, LeaseLost

logger = logging.getLogger(__name__)

MAX_TRIES = 4
# How long a job waits for file storage to come back: an hour, by default.
OUTAGE_LEASES = 120


def work_once(worker: str = "") -> bool:
    """Do the next job, if there is one."""
    lease = leases.claim(worker or socket.gethostname())
    if lease is None:
        return False
    logger.info("%s started, try %s", lease.job, lease.job.tries)
    started = time.monotonic()
    try:
        _run(lease)
        turns.charge(lease.job, seconds=time.monotonic() - started)
    except LeaseLost:
        logger.warning("%s went to another worker; nothing was written", lease.job)
    except (InterfaceError, OperationalError):
        logger.error("%s was cut off from the database; the sweep will put it back", lease.job)
        raise
    return True


def drain() -> None:
    while work_once():
        pass


def sweep() -> None:
    """Put back the jobs of workers that died."""
    for lease in leases.take_over_expired():
        try:
            with suppress(LeaseLost):
                _retry(lease, "The worker stopped responding", delay=0)
        except Exception:
            # One job must not hold up the rest. Its new lease runs out, and a later sweep tries again.
            logger.exception("%s could not be put back", lease.job)
    Heartbeat.objects.filter(seen_at__lt=leases.from_now(-24 * 3600)).delete()


def schedule() -> None:
    """Queue the recurring jobs that are due."""
    for name, kind in kinds().items():
        recent = Job.objects.filter(kind=name, created_at__gt=leases.from_now(-kind.every))
        if kind.every and kind.is_needed() and not recent:
            turns.enqueue(name, once=True)


def _attempt(lease: Lease) -> None:
    try:
        kinds()[lease.job.kind].run(lease)
    except BaseException:
        # They may still be busy with the job's other datasets.
        processes.stop_all()
        raise
    # A kind with no outcome to write need not end its job.
    lease.ours().update(status=Job.Status.DONE)


def _run(lease: Lease) -> None:
    try:
        try:
            _attempt(lease)
        except MemoryError:
            # Gold kept from other phases counts against the cap too, so only fresh processes can tell.
            _attempt(lease)
    except Hopeless as cause:
        _give_up(lease, str(cause))
    except Unavailable:
        _await_storage(lease)
    except MemoryError:
        _give_up(
            lease, f"The job needed more than the limit of {settings.JOB_MEMORY_BYTES // MB} MB of memory"
        )
    except (KeyboardInterrupt, SystemExit):
        # An orderly stop is not the job's fault.
        with suppress(LeaseLost, InterfaceError, OperationalError):
            _put_back(lease, tries=lease.job.tries - 1)
        raise
    except (LeaseLost, InterfaceError, OperationalError):
        # With the database away nothing can be recorded; the lease runs out and the sweep takes over.
        raise
    except Exception:
        logger.exception("%s broke", lease.job)
        _retry(lease, "The job kept breaking", delay=settings.LEASE_SECONDS / 6 * 2 ** (lease.job.tries - 1))
    else:
        logger.info("%s finished", lease.job)


def _retry(lease: Lease, cause: str, *, delay: float) -> None:
    if lease.job.tries >= MAX_TRIES:
        _give_up(lease, f"{cause} ({MAX_TRIES} tries)")
        return
    _put_back(lease, tries=lease.job.tries, delay=delay)


def _await_storage(lease: Lease) -> None:
    """An outage is not the job's fault either, but a file that is gone for good must end it."""
    long_ago = leases.from_now(-OUTAGE_LEASES * settings.LEASE_SECONDS)
    if Job.objects.filter(pk=lease.job.pk, outage_since__lt=long_ago).exists():
        _give_up(lease, "The site's file storage could not be used")
    else:
        since = lease.job.outage_since or leases.from_now(0)
        _put_back(lease, tries=lease.job.tries - 1, delay=settings.LEASE_SECONDS / 3, outage_since=since)


def _put_back(lease: Lease, *, tries: int, delay: float = 0, outage_since: object = None) -> None:
    not_before = leases.from_now(delay) if delay else None
    with lease.held(status=Job.Status.WAITING, tries=tries, not_before=not_before, outage_since=outage_since):
        # A job that a later release queued may be of a kind that this one lacks.
        if kind := kinds().get(lease.job.kind):
            kind.put_back(lease.job)
    logger.warning("%s will be tried again", lease.job)


def _give_up(lease: Lease, cause: str) -> None:
    job = lease.job
    with lease.held(status=Job.Status.FAILED, error=cause):
        if kind := kinds().get(job.kind):
            kind.failed(job, cause)
        if job.task:
            subject = f" of {str(job.submission).lower()}" if job.submission else ""
            summary = f"The {job.kind} job{subject} failed. {cause}."
            audit.record(job.task, None, "failure", summary, about=job.submission)
            path = (job.submission or job.task).get_absolute_url()
            mail.to_organizers(job.task, "A job failed", summary, path=path)
    logger.error("%s failed: %s", job, cause)
