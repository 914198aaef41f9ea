"""The Celery tasks. They take no arguments: the database says what to do."""

from celery import Task

from leaderboard.config.celery import app
from submissions.queue import leases, worker
from submissions.queue.waking import wake

# Enough to rouse every worker; each wakes another while work remains.
MAX_WAKES = 20


@app.task(name="corefboard.work", bind=True)  # type: ignore[untyped-decorator]
def work(task: Task) -> None:
    leases.beat(task.request.hostname)
    if worker.work_once(task.request.hostname) and leases.ready().exists():
        wake()


@app.task(name="corefboard.sweep", bind=True)  # type: ignore[untyped-decorator]
def sweep(task: Task) -> None:
    leases.beat(task.request.hostname)
    worker.sweep()
    for _ in leases.ready().values("pk")[:MAX_WAKES]:
        wake()
