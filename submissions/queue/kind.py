"""What the queue needs to know about a kind of job."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from django.conf import settings
from django.utils.module_loading import import_string

from submissions.models import Job
from submissions.queue.leases import Lease


@dataclass(frozen=True, slots=True, kw_only=True)
class Kind:
    # Lower goes first.
    priority: int
    # It may run twice, so it writes its outcome in one `lease.held(status=Job.Status.DONE)`.
    run: Callable[[Lease], None]
    # If set, workers queue one by themselves, once in this many seconds, while it is needed.
    every: int = 0
    is_needed: Callable[[], bool] = lambda: True
    # These run in the transaction that puts the job back, or gives it up for the given cause.
    put_back: Callable[[Job], None] = lambda job: None
    failed: Callable[[Job, str], None] = lambda job, cause: None


def kinds() -> Mapping[str, Kind]:
    table: Mapping[str, Kind] = import_string(settings.JOB_KINDS)
    return table
