"""The Celery app: `celery -A leaderboard.config worker` and `… beat`.

A message only wakes a worker. The database says what there is to do, so losing or repeating one is harmless.
"""

import os
import sys
from typing import Any

from celery import Celery, signals
from django.conf import settings

from leaderboard.config.environment import verifying

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaderboard.config.settings")
# Django's checks would load every view into each worker.
os.environ.setdefault("CELERY_SKIP_CHECKS", "yes")

SWEEP_SECONDS = settings.LEASE_SECONDS / 3

app = Celery("corefboard", include=["submissions.queue.celery"])
app.conf.update(
    broker_url=verifying(settings.REDIS_URL) or "memory://",
    # With a result backend or publish retries, sending blocks for many seconds while Redis is away.
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_timeout=2,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={
        "socket_timeout": 2,
        "socket_connect_timeout": 2,
        # If Redis misses an acknowledgement, kombu keeps the worker's one place taken for good. With this,
        # it sends none: the sweep makes up for a lost message anyway.
        "ack_emulation": False,
    },
    task_acks_late=True,
    # A job already spreads over JOB_PROCESSES cores.
    worker_concurrency=1,
    worker_prefetch_multiplier=1,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    # A backstop: the worker enforces JOB_SECONDS itself.
    task_time_limit=settings.JOB_SECONDS + 120,
    worker_hijack_root_logger=False,
    beat_schedule_filename=str(settings.DATA_FOLDER / "beat-schedule"),
    # The file's age is beat's health check.
    beat_sync_every=1,
    beat_schedule={
        "sweep": {
            "task": "corefboard.sweep",
            "schedule": SWEEP_SECONDS,
            "options": {"expires": SWEEP_SECONDS},
        }
    },
)


@signals.celeryd_init.connect  # type: ignore[untyped-decorator]
@signals.beat_init.connect  # type: ignore[untyped-decorator]
def _require_redis(**_: Any) -> None:
    """Without a broker that others reach, the process would look healthy and never do a job."""
    if not settings.REDIS_URL:
        # Celery logs and ignores any other exception from a signal, and has taken over sys.stderr.
        print("corefboard: Celery needs REDIS_URL, with the same value as `serve`.", file=sys.__stderr__)
        raise SystemExit(2)
