"""Slow analyses: asked for here, made once by a worker, and kept."""

from collections.abc import Iterable

from django.db import transaction
from django.dispatch import Signal

from leaderboard.models import Analysis, Result

# Sent with `analysis=`. The queue lives a layer above, and listens.
wanted = Signal()


def request(results: Iterable[Result]) -> dict[int, Analysis]:
    """The analyses of the computed results, by result id. Those that do not exist yet are queued."""
    computed = [result for result in results if not result.citation]
    analyses = {a.result_id: a for a in Analysis.objects.filter(result__in=computed)}
    for result in computed:
        if result.pk not in analyses:
            with transaction.atomic():
                analyses[result.pk], created = Analysis.objects.get_or_create(result=result)
                if created:
                    wanted.send(Analysis, analysis=analyses[result.pk])
    return analyses
