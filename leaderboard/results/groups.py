"""Groups of a phase's datasets, and a result as it stands on one group."""

from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import dataclass
from math import fsum

from django.db.models.fields.json import KeyTransform

from leaderboard.access import Sight
from leaderboard.errors import Invalid
from leaderboard.models import Dataset, DatasetResult, Phase, Result

ZEROS, LONG_RANGE = "zeros", "long-range"
# A dataset is long-range if its `range_p95` is over this many nodes.
LONG = 1500
# In `Result.signed`: the primary average was taken here, from the published figures for the datasets.
AVERAGED = "averaged"
_BUILT_IN = {ZEROS: "With zeros", LONG_RANGE: "Long range"}


@dataclass(frozen=True, slots=True)
class Group:
    slug: str
    name: str
    datasets: tuple[str, ...]


def of_phase(phase: Phase, sight: Sight, datasets: Sequence[Dataset]) -> dict[str, Group]:
    """The groups that have any of these datasets, by slug."""
    names = [dataset.name for dataset in datasets]
    found = {
        row.slug: Group(row.slug, row.name, tuple(name for name in names if name in row.datasets))
        for row in phase.task.dataset_groups.all()
    }
    if _knows_built_in(sight):
        members = {
            ZEROS: _with_zeros(phase, datasets),
            LONG_RANGE: [d.name for d in datasets if (d.statistics.get("range_p95") or 0) > LONG],
        }
        for slug, name in _BUILT_IN.items():
            found.setdefault(slug, Group(slug, name, tuple(members[slug])))
    return {slug: group for slug, group in found.items() if group.datasets}


def get(phase: Phase, sight: Sight, slug: str) -> Group:
    """Raises Invalid."""
    known = of_phase(phase, sight, list(phase.datasets.all()))
    if slug in known:
        return known[slug]
    if slug in _BUILT_IN and not _knows_built_in(sight):
        return Group(slug, _BUILT_IN[slug], ())
    advice = f"Choose from: {', '.join(known)}." if known else "It has no groups."
    raise Invalid(f"This phase has no datasets in a group {slug[:50]!r}. {advice}", field="group")


def _knows_built_in(sight: Sight) -> bool:
    """They say something of gold, so they wait until there is a score to go with them."""
    return sight.any_scores or sight.gold_is_out


def _with_zeros(phase: Phase, datasets: Sequence[Dataset]) -> list[str]:
    having = {dataset.name for dataset in datasets if dataset.measurable.get("zero_anaphors")}
    if published := [dataset.name for dataset in datasets if not dataset.gold]:
        figures = DatasetResult.objects.filter(result__current_for__phase=phase, dataset__in=published)
        figures = figures.annotate(primary=KeyTransform(phase.task.primary, "scores"))
        having.update(figures.filter(primary__has_key="zero").values_list("dataset", flat=True))
    return [dataset.name for dataset in datasets if dataset.name in having]


def mean(figures: Collection[float | None]) -> float | None:
    """As the scorer takes it. None unless every figure is known."""
    known = [figure for figure in figures if figure is not None]
    return fsum(known) / len(known) if known and len(known) == len(figures) else None


def narrowed(result: Result, group: Group) -> Result:
    """A copy, for showing only, whose CoNLL F1 and absences are those of the group's datasets."""
    names, part = group.datasets, copy(result)
    by_dataset = [result.conll_by_dataset.get(name, {}) for name in names]
    part.scores = {s: {"conll": mean([each.get(s) for each in by_dataset])} for s in result.scores}
    part.conll_by_dataset = {name: each for name, each in result.conll_by_dataset.items() if name in names}
    part.unscored = {name: why for name, why in result.unscored.items() if name in names}
    part.without_zeros = [name for name in result.without_zeros if name in names]
    part.corrected_zero = {}
    if result.citation:
        # What was printed of the average over all datasets says nothing of this one.
        digits = result.as_printed.get("digits", {})
        part.as_printed = {"digits": {key: n for key, n in digits.items() if key.split("|")[0] in names}}
        part.signed = result.signed | {AVERAGED: any(by_dataset)}
    return part
