"""Record what each gold has to measure, and correct the zero-anaphor averages that release 1 stored."""

import logging
from dataclasses import asdict
from math import fsum
from typing import Any

from django.db import migrations, models

from leaderboard.errors import Unavailable
from leaderboard.storage import files
from scoring.metrics.counts import Counts
from scoring.problems import Refused

logger = logging.getLogger(__name__)


def _measure(gold: str, public_input: str = "") -> dict[str, Any]:
    from django.conf import settings

    from scoring.analysis.measurable import measurable
    from scoring.corpus.heads import fill_heads, lacks_heads
    from scoring.formats.conllu.reader import read_corpus

    try:
        corpus = read_corpus(files.read_text(gold), gold, limits=settings.FILE_LIMITS)
        found = asdict(measurable(corpus))
        if public_input and lacks_heads(corpus):
            trees = read_corpus(files.read_text(public_input), public_input, limits=settings.FILE_LIMITS)
            found["with_derived_heads"] = asdict(measurable(fill_heads(corpus, trees)))
    except (Refused, Unavailable) as error:
        # One lost file must not keep the site from starting.
        logger.warning("gold %s cannot be read, so averages may still count it as 0: %s", gold, error)
        return {}
    return found


def correct(apps: Any, schema_editor: Any) -> None:
    datasets, results = (apps.get_model("leaderboard", name).objects for name in ("Dataset", "Result"))
    has_zeros = {}
    for gold, public_input in set(datasets.exclude(gold="").values_list("gold", "input")):
        measured = _measure(gold, public_input)
        datasets.filter(gold=gold, input=public_input).update(measurable=measured)
        if measured:
            has_zeros[gold] = measured["zero_anaphors"]

    for result in results.filter(citation="").iterator():
        golds = result.signed.get("gold", {})
        for name, gold in golds.items():
            if gold not in has_zeros:
                counts = result.datasets.filter(dataset=name).values_list("counts", flat=True).first()
                has_zeros[gold] = (
                    Counts.from_bytes(counts).has_zero_anaphors
                    if counts
                    else _measure(gold).get("zero_anaphors", True)
                )
        lacking = sorted(name for name, gold in golds.items() if not has_zeros[gold])
        if not lacking:
            continue
        each = list(result.datasets.exclude(dataset__in=lacking).values_list("scores", flat=True))
        size = max(len(golds) - len(lacking), 1)
        corrected = {
            setting: {m: fsum(scores[setting]["zero"][m] for scores in each) / size for m in figures["zero"]}
            for setting, figures in result.scores.items()
        }
        results.filter(pk=result.pk).update(without_zeros=lacking, corrected_zero=corrected)


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0003_result_traits")]

    operations = [
        migrations.AddField("dataset", "measurable", models.JSONField(default=dict, editable=False)),
        migrations.AddField("result", "without_zeros", models.JSONField(default=list)),
        migrations.AddField("result", "corrected_zero", models.JSONField(default=dict)),
        migrations.RunPython(correct, migrations.RunPython.noop),
    ]
