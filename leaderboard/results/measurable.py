"""What gold cannot measure: settings that need heads, and narrow scores for which it has nothing."""

from collections.abc import Mapping

from leaderboard.errors import Invalid
from leaderboard.models import Dataset, Phase
from leaderboard.models.tasks import why_not_allowed
from scoring.metrics.counts import Scores


def check_setting(phase: Phase, setting: str) -> None:
    """Raises Invalid. The primary setting always fits, so the usual request needs no query."""
    if setting != phase.task.primary and (reason := why_not_allowed(setting, phase.rules, phase.name)):
        raise Invalid(reason, field="setting")


def without_zeros(gold: Mapping[str, str], scores: Mapping[str, Mapping[str, Scores]]) -> list[str]:
    """Of the datasets in `gold` (digests by name), those with no zero anaphors, scored or not."""
    unscored = [digest for name, digest in gold.items() if name not in scores]
    known = dict(Dataset.objects.filter(gold__in=unscored).values_list("gold", "measurable"))

    def has_any(name: str) -> bool:
        if name in scores:
            return any(found.has_zero_anaphors for found in scores[name].values())
        # Unknown only if gold was replaced meanwhile, which makes the result stale.
        return bool(known.get(gold[name], {}).get("zero_anaphors", True))

    return [name for name in sorted(gold) if not has_any(name)]
