"""A task's revision: it changes whenever a table could, which makes it safe to cache by."""

import uuid
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any

from django.db import transaction
from django.db.models import Model
from django.db.models.signals import post_save, pre_delete

from leaderboard.models import (
    Analysis,
    Dataset,
    DatasetGroup,
    Edition,
    FactField,
    Page,
    Phase,
    Run,
    System,
    Task,
    Team,
    Track,
)

TASK_OF: dict[type[Model], Callable[[Any], int]] = {
    Task: attrgetter("pk"),
    **dict.fromkeys(
        (Track, Page, FactField, DatasetGroup, Edition, Phase, Team, System), attrgetter("task_id")
    ),
    **dict.fromkeys((Dataset, Run), attrgetter("phase.task_id")),
    Analysis: attrgetter("result.run.phase.task_id"),
}


def touch(task_id: int) -> None:
    """Saving a model does this; call it yourself after a bulk update."""
    Task.objects.filter(pk=task_id).update(revision=uuid.uuid4())


def watch() -> None:
    for model in TASK_OF:
        post_save.connect(_changed, model)
        pre_delete.connect(_changed, model)


def _changed(sender: type[Model], instance: Model, raw: bool = False, **_: Any) -> None:
    if raw:
        return
    task_id = TASK_OF[sender](instance)
    touch(task_id)
    if sender in (Task, Phase):
        # Other tasks may show its published results, which change only with publishing and listing.
        for citing in set(Edition.objects.filter(phase__task=task_id).values_list("task_id", flat=True)):
            transaction.on_commit(partial(touch, citing))
