"""The daily removal of files that nothing refers to."""

import logging
import time

from django.conf import settings

from leaderboard.storage.pruning import prune
from submissions.models import Job
from submissions.queue import leases
from submissions.queue.leases import Lease

logger = logging.getLogger(__name__)


def run(lease: Lease) -> None:
    renewed = time.monotonic()

    def renew() -> None:
        nonlocal renewed
        if time.monotonic() - renewed > settings.LEASE_SECONDS / 6:
            with lease.held():
                leases.beat(lease.job.worker)
            renewed = time.monotonic()

    pruned = prune(progress=renew)
    Job.objects.filter(kind=lease.job.kind, pk__lt=lease.job.pk).exclude(status__in=Job.UNFINISHED).delete()
    logger.info("pruned %s files and %s logins", len(pruned.sizes), pruned.logins)
