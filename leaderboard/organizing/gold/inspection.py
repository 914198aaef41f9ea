"""Datasets whose `prepared` is empty, as release 1 left them. A job fills it when it is first needed."""

from typing import Any

from django.db.models import QuerySet

from leaderboard import background
from leaderboard.models import Dataset, Phase


def uninspected(phase: Phase) -> QuerySet[Dataset]:
    return phase.datasets.exclude(gold="").filter(prepared={})


def ask_for(phase: Phase) -> list[str]:
    """The names of the datasets that are not inspected yet. If there are any, their job is queued."""
    names = list(uninspected(phase).values_list("name", flat=True))
    if names:
        background.request("inspect", task=phase.task, once=True, phase=phase.pk)
    return names


def note(dataset: Dataset, prepared: dict[str, Any]) -> None:
    """Store what was found, in every phase that has these very texts and knows nothing of them."""
    Dataset.objects.filter(gold=dataset.gold, input=dataset.input, prepared={}).update(prepared=prepared)
