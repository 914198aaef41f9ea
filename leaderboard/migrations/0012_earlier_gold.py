"""Find the gold that release 1 replaced: results are signed with its digests, and it deleted no file."""

from typing import Any

from django.db import migrations

_KEPT_AS_IT_IS = ("label", "language", "file_name")


def seed(apps: Any, schema_editor: Any) -> None:
    phases, datasets, results = (
        apps.get_model("leaderboard", name).objects for name in ("Phase", "Dataset", "Result")
    )
    sizes = dict(datasets.exclude(gold="").values_list("gold", "statistics"))
    for phase in phases.all():
        rows = {row.name: row for row in phase.datasets.exclude(gold="")}
        seen = [{name: (row.gold, row.input) for name, row in rows.items()}]
        scored = results.filter(run__phase=phase, citation="").order_by("-created_at")
        for signed, scored_at in scored.values_list("signed", "created_at"):
            texts = {name: (gold, signed["input"][name]) for name, gold in signed.get("gold", {}).items()}
            if not texts or texts in seen:
                continue
            seen.append(texts)
            # Restoring derives the rest, and the downloads, from these two texts.
            earlier = {
                name: {"file_name": f"{name}.conllu", "gold": gold, "input": public_input, "prepared": {}}
                | {"statistics": sizes.get(gold, {})}
                | {key: getattr(rows[name], key) for key in _KEPT_AS_IT_IS if name in rows}
                for name, (gold, public_input) in texts.items()
            }
            ended_by = "A change before the site kept this history. The audit log has it."
            phase.earlier_data.create(contents={"datasets": earlier}, until=scored_at, ended_by=ended_by)


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0011_data_changes")]

    operations = [migrations.RunPython(seed, migrations.RunPython.noop)]
