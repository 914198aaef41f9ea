"""Datasets whose `statistics` lack the range, as release 1 stored them. Workers measure them unasked."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from leaderboard.models import Dataset


def unmeasured() -> QuerySet[Dataset]:
    return Dataset.objects.exclude(gold="").exclude(statistics__has_key="range_p95")


def golds(datasets: QuerySet[Dataset]) -> list[str]:
    """Their digests. The smallest come first, so that one which is too large holds up no other."""
    return list(dict.fromkeys(d.gold for d in sorted(datasets, key=lambda d: d.statistics.get("words", 0))))


def note(gold: str, statistics: Mapping[str, Any] | None) -> None:
    """Store what `corpora.measure` found, wherever this gold still lacks it. Call it in a transaction."""
    for dataset in unmeasured().filter(gold=gold).select_for_update():
        dataset.statistics = statistics or dataset.statistics | {"range_p95": None}
        dataset.save(update_fields=["statistics"])
