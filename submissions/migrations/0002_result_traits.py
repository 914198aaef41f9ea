"""Copy to the results of scorer 1 what their reports say of them, and forget its failed analyses."""

import gzip
from functools import cache
from pathlib import PurePosixPath
from typing import Any

from django.core.files.storage import default_storage
from django.db import migrations

import scoring


def add_traits(apps: Any, _: Any) -> None:
    """Only a run's current result has its report at hand. The traits of the others stay unknown."""
    lacks_heads = cache(_lacks_heads)
    scored = apps.get_model("submissions", "Submission").objects.filter(run__result__isnull=False)
    for submission in scored.select_related("run__result").iterator(chunk_size=100):
        result, report = submission.run.result, submission.report_data
        if result.traits is not None or not report.get("verdicts"):
            continue
        traits = _traits(report)
        accepted = [verdict for verdict in report["verdicts"] if verdict["state"] == "accepted"]
        derived = {verdict["dataset"] for verdict in accepted if result.heads_moved or verdict["restored"]}
        if any(lacks_heads(digest) for name, digest in result.signed["gold"].items() if name in derived):
            traits.add("one-sided-heads")
        result.traits = sorted(traits)
        result.save(update_fields=["traits"])


def mark_restored(apps: Any, _: Any) -> None:
    rows = apps.get_model("leaderboard", "DatasetResult").objects
    scored = apps.get_model("submissions", "Submission").objects.exclude(run=None)
    for run, report in scored.values_list("run", "report_data").iterator(chunk_size=100):
        if names := [verdict["dataset"] for verdict in report.get("verdicts", ()) if verdict["restored"]]:
            rows.filter(result__run=run, dataset__in=names).update(restored=True)


def forget_failed_analyses(apps: Any, _: Any) -> None:
    """Some failed on answers that had been scored. Each is made again when a table needs it."""
    apps.get_model("leaderboard", "Analysis").objects.filter(status="failed").delete()


def _traits(report: dict[str, Any]) -> set[str]:
    ignored = [PurePosixPath(name.casefold()) for name in report["ignored"]]
    traits = set()
    for verdict in report["verdicts"]:
        if verdict["format"]:
            traits.add(f"format:{verdict['format']}")
        if verdict["format"] == "text" and (verdict["repairs"] or verdict["state"] == "refused"):
            traits.add("repaired-text")
        if verdict["state"] == "refused":
            traits |= {f"refused:{p['code']}" for p in verdict["problems"] if p["severity"] == "error"}
        elif verdict["state"] == "missing":
            name = verdict["dataset"].casefold()
            traits |= {f"missing:{path.suffix}" for path in ignored if path.name.startswith(name)}
    return traits


def _lacks_heads(gold: str) -> bool:
    try:
        with default_storage.open(f"texts/{gold[:2]}/{gold}.gz") as file:
            corpus = scoring.read_corpus(gzip.decompress(file.read()), "gold")
    except Exception:  # Storage backends share no exception class. In doubt, the result is rescored.
        return True
    return any(problem.code in ("missing-heads", "bad-head") for problem in corpus.problems)


class Migration(migrations.Migration):
    dependencies = [("submissions", "0001_initial"), ("leaderboard", "0003_result_traits")]

    operations = [
        migrations.RunPython(add_traits, migrations.RunPython.noop),
        migrations.RunPython(mark_restored, migrations.RunPython.noop),
        migrations.RunPython(forget_failed_analyses, migrations.RunPython.noop),
    ]
