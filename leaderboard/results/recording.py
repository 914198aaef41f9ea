"""Signing and recording results."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace

from django.db.models import QuerySet

from leaderboard.models import Dataset, DatasetResult, Phase, Result, Run
from leaderboard.results import signatures, staleness
from leaderboard.results.measurable import without_zeros
from leaderboard.storage.scored import Scored, StoredAnswer
from scoring.metrics.counts import Counts, macro_average
from scoring.settings import ALLOWED_SETTINGS, SCORER_VERSION, Method, Rules, ZeroMatch


@dataclass(frozen=True, slots=True)
class Signature:
    """What a result was computed with. Results with the same digest compare; see also `is_stale`."""

    scorer: str
    settings: tuple[str, ...]
    zeros: str
    gold: dict[str, str]
    # Heads are derived from the input's trees, so it bears on scores too.
    input: dict[str, str]

    @classmethod
    def of(cls, datasets: Iterable[Dataset]) -> "Signature":
        scorable = [dataset for dataset in datasets if dataset.gold]
        rules = scorable[0].rules if scorable else Rules.COREFUD
        return cls(
            scorer=SCORER_VERSION,
            settings=tuple(setting.name for setting in ALLOWED_SETTINGS[rules]),
            zeros=ZeroMatch.DEPENDENT.value,
            gold={dataset.name: dataset.gold for dataset in scorable},
            input={dataset.name: dataset.input for dataset in scorable},
        )

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()[:16]


def add_result(
    run: Run,
    signature: Signature,
    scored: Mapping[str, Scored],
    *,
    unscored: Mapping[str, str],
    heads_moved: bool,
    traits: list[str] | None = None,
) -> Result:
    """Store a result of the run, without making it the current one. Call it in a transaction."""
    counts = {name: Counts.from_bytes(dataset.counts) for name, dataset in scored.items()}
    scores = {name: each.scores() for name, each in counts.items()}
    names, lacking = sorted(signature.gold), without_zeros(signature.gold, scores)
    average = macro_average([scores.get(n) for n in names], zero_anaphors=[n not in lacking for n in names])
    # With no dataset scored, no count tells the settings or the rules.
    average = {setting: figures for setting, figures in average.items() if setting in signature.settings}
    methods = [each.method for each in counts.values()] or [Method(run.phase.rules)]
    result = Result.objects.create(
        run=run,
        scores={setting: figures.as_dict() for setting, figures in average.items()},
        conll_by_dataset={
            name: {setting: scores[name][setting].conll if name in scores else 0.0 for setting in average}
            for name in signature.gold
        },
        unscored=dict(unscored),
        without_zeros=lacking,
        heads_moved=heads_moved,
        traits=traits,
        signed=asdict(signature) | signatures.to_store(methods),
        signature=signature.digest,
    )
    DatasetResult.objects.bulk_create(
        DatasetResult(
            result=result,
            dataset=name,
            scores={setting: figures.as_dict() for setting, figures in scores[name].items()},
            **asdict(dataset),
        )
        for name, dataset in scored.items()
    )
    return result


def make_current(result: Result) -> None:
    result.run.result = result
    result.run.save(update_fields=["result"])


def stored_answers(result: Result) -> dict[str, StoredAnswer]:
    """What was scored, by dataset. Published figures have no answers."""
    rows = result.datasets.exclude(answer="").values_list("dataset", "answer", "restored")
    return {
        name: StoredAnswer(
            text=answer,
            gold=result.signed["gold"][name],
            input=result.signed["input"][name],
            restored=restored,
            move_heads=result.heads_moved,
            scorer=result.signed["scorer"],
        )
        for name, answer, restored in rows
    }


def is_stale(result: Result, present: Signature) -> bool:
    """Whether it was scored with other data than the present, or the scorer has since changed for it."""
    if result.citation or result.signature == present.digest:
        return False
    scorer = result.signed.get("scorer", "")
    if result.signature != replace(present, scorer=scorer).digest:
        return True
    return staleness.is_affected(result.traits, scored_by=scorer, present=present.scorer)


def stale_runs(phase: Phase) -> QuerySet[Run]:
    """The runs whose current results are stale."""
    present = Signature.of(phase.datasets.all())
    others = Result.objects.filter(current_for__phase=phase).exclude(signature=present.digest)
    stale = [r.pk for r in others.defer("scores", "conll_by_dataset") if is_stale(r, present)]
    return phase.runs.filter(result__in=stale)
