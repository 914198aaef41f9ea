"""Asking for work that is too slow for a request. The queue lives a layer above: the settings name it."""

from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

from leaderboard.models import Result, Task


def request(
    kind: str, *, task: Task | None = None, result: Result | None = None, once: bool = False, **arguments: Any
) -> None:
    """Queue a job, as part of the caller's transaction. `arguments` are small JSON values, such as ids.

    The job is deleted with its `task` or `result`, and that task's organizers are told if it fails.
    With `once`, nothing is queued while the same job waits or runs.
    """
    import_string(settings.JOB_ENQUEUE)(kind, task=task, result=result, arguments=arguments, once=once)
