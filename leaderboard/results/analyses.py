"""Slow analyses: asked for here, made once by a worker, and kept."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction

from leaderboard import background
from leaderboard.models import Analysis, DatasetErrors, Result
from leaderboard.storage.explanations import Packed


def request(results: Iterable[Result]) -> dict[int, Analysis]:
    """The analyses of the computed results, by result id. Those that do not exist yet are queued."""
    computed = [result for result in results if not result.citation]
    analyses = {a.result_id: a for a in Analysis.objects.filter(result__in=computed)}
    for result in computed:
        if result.pk not in analyses:
            with transaction.atomic():
                analyses[result.pk], created = Analysis.objects.get_or_create(result=result)
                if created:
                    background.request("analyse", result=result)
    return analyses


@transaction.atomic
def store(result: Result, made: Mapping[str, tuple[dict[str, Any], Packed]] | None) -> None:
    """Keep what `corpora.analyse_answer` made of each dataset, or with None that it failed."""
    status = Analysis.Status.FAILED if made is None else Analysis.Status.READY
    datasets = {name: figures for name, (figures, _) in (made or {}).items()}
    analysis, _ = Analysis.objects.update_or_create(
        result=result, defaults={"status": status, "datasets": datasets}
    )
    analysis.errors.all().delete()
    DatasetErrors.objects.bulk_create(
        DatasetErrors(analysis=analysis, dataset=name, **errors._asdict())
        for name, (_, errors) in (made or {}).items()
    )
