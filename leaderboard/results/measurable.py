"""Which datasets a narrow score leaves out of its average, because their gold has nothing for it."""

from collections.abc import Mapping

from leaderboard.models import Dataset
from scoring.metrics.counts import Scores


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
