"""What one reader may see of a phase, read once for all its tables and charts."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from django.db.models.fields.json import KeyTransform

from leaderboard.access import Sight
from leaderboard.errors import Invalid
from leaderboard.models import Dataset, DatasetResult, Phase, Result, Run, Track
from leaderboard.participants import systems
from leaderboard.results import groups, ranking
from leaderboard.results.groups import Group
from leaderboard.results.measurable import check_setting
from leaderboard.results.ranking import Standing
from leaderboard.results.recording import Signature, is_stale
from scoring.metrics import METRICS
from scoring.settings import ALLOWED_SETTINGS, SETTINGS, Rules, Setting

METRIC_LABELS = {"conll": "CoNLL"} | {name: metric.label for name, metric in METRICS.items()}
MEASURE_LABELS = {"recall": "recall", "precision": "precision", "f1": "F1"}
SPANS_ONLY = "This phase's gold is in CoNLL-2012 or JSON, which have no heads, trees or zeros."


SETTING_LABELS = {setting.name: setting.label for setting in SETTINGS}


@dataclass(frozen=True)
class Board:
    phase: Phase
    sight: Sight
    setting: str
    track: Track | None = None
    metric: str = "conll"
    measure: str = "f1"
    group: Group | None = None

    @classmethod
    def of(cls, phase: Phase, sight: Sight, options: Mapping[str, str] | None = None) -> Self:
        """`options` are a reader's choices of track, setting, group, metric and measure. Raises Invalid."""
        options = options or {}
        # In an address typed by hand, the plus of "head+singletons" arrives as a space.
        setting = options.get("setting", "").replace(" ", "+") or phase.task.primary
        metric = _one_of("metric", options.get("metric") or "conll", METRIC_LABELS)
        measure = _one_of("measure", options.get("measure") or "f1", MEASURE_LABELS)
        check_setting(phase, setting)
        if metric == "zero" and phase.rules is not Rules.COREFUD:
            raise Invalid(f"{SPANS_ONLY} Choose another metric.", field="metric")
        return cls(
            phase,
            sight,
            _one_of("setting", setting, SETTING_LABELS),
            systems.get_track(phase.task, options["track"]) if options.get("track") else None,
            metric,
            "f1" if metric == "conll" else measure,
            groups.get(phase, sight, options["group"]) if options.get("group") else None,
        )

    @property
    def options(self) -> dict[str, str]:
        """The choices that differ from the defaults."""
        chosen = {
            "track": (self.track.slug if self.track else "", ""),
            "setting": (self.setting, self.phase.task.primary),
            "group": (self.group.slug if self.group else "", ""),
            "metric": (self.metric, "conll"),
            "measure": (self.measure, "f1"),
        }
        return {name: value for name, (value, default) in chosen.items() if value != default}

    def key(self, *what: str) -> tuple[object, ...]:
        return (*what, *self.options.items())

    @property
    def setting_label(self) -> str:
        return SETTING_LABELS[self.setting]

    @cached_property
    def rules(self) -> Rules:
        return next((dataset.rules for dataset in self._all_datasets if dataset.gold), Rules.COREFUD)

    @property
    def why_spans_only(self) -> str:
        """Why all that needs heads, trees or zeros is left out, or "" if it is not."""
        return "" if self.rules is Rules.COREFUD else SPANS_ONLY

    @property
    def settings(self) -> tuple[Setting, ...]:
        """Those that gold allows."""
        return ALLOWED_SETTINGS[self.rules]

    @property
    def shows_gold(self) -> bool:
        """Whether gold's statistics may be shown. Its text needs `sight.gold`."""
        return self.sight.gold_is_out or (self.phase.is_published and self.sight.data)

    @property
    def why_empty(self) -> str:
        if self.sight.all_scores:
            return f"No results in {'this track' if self.track else 'this phase'} yet."
        if self.sight.any_scores:
            return "Your team has no results here yet. Other teams' scores are hidden until publication."
        if self.phase.is_withheld:
            return self.phase.why_withheld
        if self.phase.visibility == Phase.Visibility.OWN:
            return "Until the results are published, each team sees only its own scores, when signed in."
        return "This phase is blind: all scores are hidden until the organizers publish the results."

    @property
    def why_none_computed(self) -> str:
        needs = "This needs the systems' answers, and only published figures are here."
        return needs if self.standings else self.why_empty

    @cached_property
    def standings(self) -> list[Standing]:
        return ranking.standings(
            self.phase, self.sight, track=self.track, setting=self.setting, group=self.group
        )

    def standing_of(self, run: Run, result: Result) -> Standing:
        """An unranked row for any visible run, counted or not."""
        shown = groups.narrowed(result, self.group) if self.group else result
        return Standing(None, run.system, run, shown, ranking.conll(shown, self.setting))

    @property
    def computed(self) -> list[Standing]:
        return [standing for standing in self.standings if not standing.result.citation]

    @cached_property
    def _all_datasets(self) -> list[Dataset]:
        return list(self.phase.datasets.all())

    @cached_property
    def groups(self) -> dict[str, Group]:
        return groups.of_phase(self.phase, self.sight, self._all_datasets)

    def has(self, dataset: str) -> bool:
        """Whether a dataset is within the chosen group, if any."""
        return not self.group or dataset in self.group.datasets

    @property
    def group_note(self) -> list[str]:
        if not self.group or not self.group.datasets:
            return []
        names = ", ".join(self.group.datasets)
        return [f"Only the group “{self.group.name}”: {names}. The same runs count as overall."]

    @cached_property
    def datasets(self) -> list[Dataset]:
        return [dataset for dataset in self._all_datasets if self.has(dataset.name)]

    @property
    def with_gold(self) -> list[str]:
        return sorted(dataset.name for dataset in self.datasets if dataset.gold)

    @cached_property
    def dataset_names(self) -> list[str]:
        return [dataset.name for dataset in self.datasets]

    @cached_property
    def signature(self) -> Signature:
        return Signature.of(self._all_datasets)

    def is_stale(self, standing: Standing) -> bool:
        return is_stale(standing.result, self.signature) and not self.is_frozen_earlier(standing)

    def is_frozen_earlier(self, standing: Standing) -> bool:
        """Whether a later scorer might change this published result. It stays in every table and test."""
        result = standing.result
        if not self.phase.is_published or not is_stale(result, self.signature):
            return False
        return not is_stale(result, replace(self.signature, scorer=result.signed.get("scorer", "")))

    @property
    def headless_note(self) -> list[str]:
        """For figures that depend on gold's heads, where it names none."""
        names = ", ".join(d.name for d in self.datasets if "with_derived_heads" in d.measurable)
        note = (
            f"Gold leaves heads unnamed in {names}. Such a mention's head is its first word, "
            "except in the scores of an answer whose own heads were derived."
        )
        return [note] if names else []

    @cached_property
    def _names(self) -> Counter[str]:
        return Counter(standing.system.name for standing in self.standings)

    def label(self, standing: Standing) -> str:
        """The system's name, and its team's where two systems share a name."""
        system = standing.system
        return (
            f"{system.name} ({system.team})" if system.team and self._names[system.name] > 1 else system.name
        )

    def average(self, standing: Standing, metric: str, measure: str = "f1") -> float | None:
        """None where it is not known, and for zero anaphors where no dataset has any."""
        if metric == "zero" and not standing.result.has_zero_anaphors:
            return None
        if self.group and metric != "conll":
            names = [
                n for n in self.group.datasets if metric != "zero" or n not in standing.result.without_zeros
            ]
            return groups.mean([self.score(standing, name, metric, measure) for name in names])
        return _figure(standing.result.averages.get(self.setting), metric, measure)

    def score(
        self, standing: Standing, dataset: str, metric: str = "conll", measure: str = "f1"
    ) -> float | None:
        """What one dataset adds to the average, so 0 if it is missing or refused.

        None in a gap of published figures, and for zero anaphors where gold has none.
        """
        result = standing.result
        if metric == "zero" and dataset in result.without_zeros:
            return None
        if dataset in result.unscored:
            return 0.0
        if metric == "conll":
            score: float | None = result.conll_by_dataset.get(dataset, {}).get(self.setting)
            return score
        if result.pk not in self._dataset_scores:
            self._dataset_scores.update(self._read_scores([result]))
        return _figure(self._dataset_scores[result.pk].get(dataset), metric, measure)

    @cached_property
    def _dataset_scores(self) -> dict[int, dict[str, Any]]:
        return self._read_scores([standing.result for standing in self.standings])

    def _read_scores(self, results: list[Result]) -> dict[int, dict[str, Any]]:
        found: dict[int, dict[str, Any]] = {result.pk: {} for result in results}
        rows = DatasetResult.objects.filter(result__in=results)
        for result, name, scores in rows.values_list(
            "result_id", "dataset", KeyTransform(self.setting, "scores")
        ):
            found[result][name] = scores
        return found


def _figure(scores: Mapping[str, Any] | None, metric: str, measure: str) -> float | None:
    found = (scores or {}).get(metric)
    figure: float | None = found.get(measure) if isinstance(found, dict) else found
    return figure


def _one_of(option: str, value: str, known: Mapping[str, str]) -> str:
    if value not in known:
        raise Invalid(f"There is no {option} {value[:50]!r}. Choose from: {', '.join(known)}.", field=option)
    return value
