"""Signing and recording results."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass

from django.db.models import QuerySet

from leaderboard.models import Dataset, DatasetResult, Phase, Result, Run
from leaderboard.scored import Scored
from scoring.counts import Counts, macro_average
from scoring.settings import SCORER_VERSION, SETTINGS, ZeroMatch


@dataclass(frozen=True, slots=True)
class Signature:
    """What a result was computed with. Results compare only if their digests agree."""

    scorer: str
    settings: tuple[str, ...]
    zeros: str
    gold: dict[str, str]
    # Heads are derived from the input's trees, so it bears on scores too.
    input: dict[str, str]

    @classmethod
    def of(cls, datasets: Iterable[Dataset]) -> "Signature":
        scorable = [dataset for dataset in datasets if dataset.gold]
        return cls(
            scorer=SCORER_VERSION,
            settings=tuple(setting.name for setting in SETTINGS),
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
) -> Result:
    """Store a result of the run, without making it the current one. Call it in a transaction."""
    scores = {name: Counts.from_bytes(dataset.counts).scores() for name, dataset in scored.items()}
    average = macro_average([scores.get(name) for name in sorted(signature.gold)])
    result = Result.objects.create(
        run=run,
        scores={setting: figures.as_dict() for setting, figures in average.items()},
        conll_by_dataset={
            name: {setting: scores[name][setting].conll if name in scores else 0.0 for setting in average}
            for name in signature.gold
        },
        unscored=dict(unscored),
        heads_moved=heads_moved,
        signed=asdict(signature),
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


def stale_runs(phase: Phase) -> QuerySet[Run]:
    """The runs last scored with other data or another scorer than the phase's present ones."""
    current = Signature.of(phase.datasets.all()).digest
    return phase.runs.filter(result__citation="").exclude(result__signature=current)
