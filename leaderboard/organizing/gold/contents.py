"""A phase's data as one value, which can be prepared aside, put in force, and kept to be restored."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, TypedDict

from django.utils import timezone

from leaderboard.models import Dataset, DatasetResult, Phase
from leaderboard.organizing import labels
from leaderboard.organizing.download_kinds import GENERATED

# How many earlier versions of a phase's data are kept.
KEPT = 10

# What organizers write of a dataset. Other gold does not change it.
_WRITTEN = ("label", "language", "licence", "citation")
_DATASET = (*_WRITTEN, "file_name", "gold", "input", "statistics", "measurable", "prepared")
_DOWNLOAD = ("slug", "title", "file_name", "blob", "size", "holds_gold", "position")

Datasets = dict[str, dict[str, Any]]


class Contents(TypedDict):
    """The values of rows' fields: of each dataset by its name, and of the generated downloads."""

    datasets: Datasets
    downloads: list[dict[str, Any]]


def contents_of(phase: Phase) -> Contents:
    rows = phase.datasets.exclude(gold="")
    return Contents(
        datasets={row.name: {name: getattr(row, name) for name in _DATASET} for row in rows},
        downloads=[dict(row) for row in phase.downloads.filter(slug__in=GENERATED).values(*_DOWNLOAD)],
    )


def texts(datasets: Datasets) -> dict[str, tuple[str, str]]:
    """Each dataset's gold and input. All else derives from them."""
    return {name: (fields["gold"], fields["input"]) for name, fields in datasets.items()}


def version(phase: Phase) -> str:
    """A digest that changes with the phase's datasets, their gold and their input."""
    rows = sorted(phase.datasets.exclude(gold="").values_list("name", "gold", "input"))
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()


def install(phase: Phase, contents: Contents) -> None:
    """Make the rows those of `contents`. A dataset that stays keeps what organizers wrote of it."""
    for gone in phase.datasets.exclude(gold="").exclude(name__in=contents["datasets"]):
        _remove(gone)
    for name, fields in contents["datasets"].items():
        row = phase.datasets.filter(name=name).first() or _new_dataset(phase, name, fields)
        for key in fields.keys() - set(_WRITTEN):
            setattr(row, key, fields[key])
        row.save()
    offered = [download["slug"] for download in contents["downloads"]]
    phase.downloads.filter(slug__in=GENERATED).exclude(slug__in=offered).delete()
    for download in contents["downloads"]:
        named = {"file_name": f"{phase.task.slug}-{phase.slug}-{download['slug']}.zip"}
        phase.downloads.update_or_create(slug=download["slug"], defaults=named | download)


def remember(phase: Phase, old: Contents, new: Contents, ended_by: str) -> None:
    """Keep `old` to be restored. The history holds no version twice, and not the one in force."""
    before, after = texts(old["datasets"]), texts(new["datasets"])
    if before == after:
        return
    for earlier in phase.earlier_data.all():
        if texts(earlier.contents["datasets"]) in (before, after):
            earlier.delete()
    if before:
        phase.earlier_data.create(contents=old, until=timezone.now(), ended_by=ended_by)
    for earlier in phase.earlier_data.all()[KEPT:]:
        earlier.delete()


def _new_dataset(phase: Phase, name: str, fields: dict[str, Any]) -> Dataset:
    """It is described as it was before, or as in another phase, or else by guesses from its name."""
    known: list[Mapping[str, Any]] = [
        fields,
        *(earlier.contents["datasets"].get(name, {}) for earlier in phase.earlier_data.all()),
        *Dataset.objects.filter(phase__task=phase.task, name=name).values(*_WRITTEN),
        {"label": labels.guess_label(name), "language": labels.guess_language(name)},
    ]
    written = {key: next((each[key] for each in known if key in each), "") for key in _WRITTEN}
    return Dataset(phase=phase, name=name, **written)


def _remove(dataset: Dataset) -> None:
    figures = DatasetResult.objects.filter(result__run__phase=dataset.phase, dataset=dataset.name)
    if not figures.exclude(result__citation="").exists():
        dataset.delete()
        return
    # Published figures still need the row.
    dataset.file_name = dataset.gold = dataset.input = ""
    dataset.statistics, dataset.measurable, dataset.prepared = {}, {}, {}
    dataset.save()
