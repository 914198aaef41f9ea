"""Asking for work that is too slow for a request. The queue lives a layer above: the settings name it."""

from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

from leaderboard.models import Result, Task

# Any visible run can be asked for, so a reader's wish is put off while this many of its kind wait.
MOST_WAITING = 16


def places(*, signed_in: bool) -> int:
    """Anonymous readers can take only half of them."""
    return MOST_WAITING if signed_in else MOST_WAITING // 2


def request(
    kind: str, *, task: Task | None = None, result: Result | None = None, once: bool = False, **arguments: Any
) -> None:
    """Queue a job, as part of the caller's transaction. `arguments` are small JSON values, such as ids.

    The job is deleted with its `task` or `result`, and that task's organizers are told if it fails.
    With `once`, nothing is queued while the same job waits or runs.
    """
    import_string(settings.JOB_ENQUEUE)(kind, task=task, result=result, arguments=arguments, once=once)
