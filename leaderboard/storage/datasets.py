"""A phase's stored data."""

from functools import lru_cache
from typing import Any

from django.core.files import File

from leaderboard.models import Dataset, Download, Phase
from leaderboard.storage import corpora, files
from leaderboard.storage.measures import measures
from scoring.inputs.file_names import dataset_name


@lru_cache(maxsize=256)
def _measured(gold: str, public_input: str) -> dict[str, Any]:
    return measures(corpora.load(gold), corpora.load(public_input))


def store_dataset(phase: Phase, file_name: str, *, gold: bytes, public_input: bytes) -> Dataset:
    """Add or replace a dataset whose files are already checked. It parses them, so no request may call it."""
    name = dataset_name(file_name)
    dataset = phase.datasets.filter(name=name).first() or Dataset(phase=phase, name=name, label=name)
    dataset.file_name = file_name
    dataset.gold, dataset.input = files.put_text(gold), files.put_text(public_input)
    measured = _measured(dataset.gold, dataset.input)
    dataset.statistics, dataset.measurable = measured["statistics"], measured["measurable"]
    dataset.prepared = {}
    dataset.save()
    return dataset


def store_download(
    phase: Phase, slug: str, file: "File[bytes]", *, title: str, holds_gold: bool = False, position: int = 0
) -> Download:
    """Add or replace a download. One whose slug starts with `sample` is also linked from the upload page."""
    values = {"title": title, "holds_gold": holds_gold, "position": position}
    stored = {"file_name": file.name, "size": file.size, "blob": files.put_blob(file)}
    return phase.downloads.update_or_create(slug=slug, defaults=values | stored)[0]
