"""Give the figures that release 1 imported their decimals, and CRAC 2025's rows what Table 6 says of them."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from django.db import migrations, models

OTHERS = ("partial", "exact", "head+singletons")
# In the archive's description.
CLAIMS = {
    "Every figure is copied": "The scores and their differences are copied",
    "Nothing was computed on this site.": "Ranks, and whatever is labelled as derived here, are worked out "
    "on this site from those rounded figures.",
}


def _figures(result: Any) -> Iterator[tuple[tuple[str, str, str, str], float]]:
    for dataset, by_setting in [("", result.scores), *result.datasets.values_list("dataset", "scores")]:
        for setting, by_metric in by_setting.items():
            for metric, found in by_metric.items():
                for measure, figure in found.items() if isinstance(found, dict) else [("", found)]:
                    yield (dataset, setting, metric, measure), figure


def _digits(result: Any) -> dict[str, int]:
    """Trailing zeros were not kept, so a figure gets the most decimals among those of its sheet's shape."""
    averaged = ("", result.run.phase.task.primary, "conll", "") if result.signed.get("averaged") else None
    shapes: defaultdict[object, dict[str, int]] = defaultdict(dict)
    for address, figure in _figures(result):
        if address != averaged:
            decimals = next((n for n in range(15) if round(figure, n) == figure), 15)
            shapes[bool(address[0]), address[2] == "conll"]["|".join(address)] = decimals
    return {key: max(shape.values()) for shape in shapes.values() for key in shape}


def complete(apps: Any, schema_editor: Any) -> None:
    tasks, results = (apps.get_model("leaderboard", name).objects for name in ("Task", "Result"))
    sheet = (files("leaderboard.published") / "crac2025" / "main.csv").read_text("utf-8")
    table_6 = {row["system"]: row for row in csv.DictReader(sheet.splitlines())}
    for result in results.exclude(citation="").select_related("run__system", "run__phase__task").iterator():
        digits, differences, other_data = _digits(result), {}, ""
        row = table_6.get(result.run.system.name.removesuffix(" (published)"))
        # A row is the paper's if it has the paper's name and all four of its scores.
        if row and all(result.scores.get(s, {}).get("conll") == float(row[s]) for s in ("head", *OTHERS)):
            differences = {setting: {"head": float(row[f"{setting} difference"])} for setting in OTHERS}
            digits |= {f"|{setting}|difference|head": 2 for setting in OTHERS}
            other_data = row["other data"]
        printed = {"digits": digits, "differences": differences}
        results.filter(pk=result.pk).update(as_printed=printed, other_data=other_data)
    for task in tasks.filter(slug="crac-2025", archived=True):
        for claim, truth in CLAIMS.items():
            task.description = task.description.replace(claim, truth)
        task.save(update_fields=["description"])


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0004_zero_average")]

    operations = [
        migrations.AddField(
            "result",
            "other_data",
            models.CharField(blank=True, default="", max_length=100),
            preserve_default=False,
        ),
        migrations.AddField("result", "as_printed", models.JSONField(default=dict)),
        migrations.RunPython(complete, migrations.RunPython.noop),
    ]
