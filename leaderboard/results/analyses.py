"""Slow analyses: asked for here, made once by a worker, and kept."""

from collections.abc import Iterable

from django.db import transaction

from leaderboard import background
from leaderboard.models import Analysis, Result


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
