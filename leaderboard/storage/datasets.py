"""A phase's stored data."""

from dataclasses import asdict
from functools import lru_cache
from typing import Any

from django.core.files import File

from leaderboard.models import Dataset, Download, Phase
from leaderboard.storage import corpora, files
from scoring.analysis.measurable import Measurable, measurable
from scoring.analysis.statistics import Statistics, corpus_statistics
from scoring.corpus.heads import fill_heads, lacks_heads
from scoring.inputs.file_names import dataset_name


@lru_cache(maxsize=256)
def _measured(gold: str) -> tuple[Statistics, Measurable]:
    corpus = corpora.load(gold)
    return corpus_statistics(corpus), measurable(corpus)


def statistics_of(gold: str) -> Statistics:
    """Slow the first time: call it before a transaction that stores the dataset."""
    return _measured(gold)[0]


@lru_cache(maxsize=256)
def measurable_of(gold: str, public_input: str) -> dict[str, Any]:
    """The value of `Dataset.measurable`. Slow the first time, like `statistics_of`."""
    found, corpus = asdict(_measured(gold)[1]), corpora.load(gold)
    if lacks_heads(corpus):
        # Other heads have other tags.
        found["with_derived_heads"] = asdict(measurable(fill_heads(corpus, corpora.load(public_input))))
    return found


def store_dataset(phase: Phase, file_name: str, *, gold: bytes, public_input: bytes) -> Dataset:
    """Add or replace a dataset whose files are already checked."""
    name = dataset_name(file_name)
    dataset = phase.datasets.filter(name=name).first() or Dataset(phase=phase, name=name, label=name)
    dataset.file_name = file_name
    dataset.gold, dataset.input = files.put_text(gold), files.put_text(public_input)
    dataset.statistics = statistics_of(dataset.gold).as_dict()
    dataset.measurable = measurable_of(dataset.gold, dataset.input)
    dataset.save()
    return dataset


def store_download(
    phase: Phase, slug: str, file: "File[bytes]", *, title: str, holds_gold: bool = False, position: int = 0
) -> Download:
    """Add or replace a download. One whose slug starts with `sample` is also linked from the upload page."""
    values = {"title": title, "holds_gold": holds_gold, "position": position}
    stored = {"file_name": file.name, "size": file.size, "blob": files.put_blob(file)}
    return phase.downloads.update_or_create(slug=slug, defaults=values | stored)[0]
