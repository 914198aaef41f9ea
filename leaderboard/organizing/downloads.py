"""The zips that a phase offers: made from its data, or added by an organizer."""

import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Max

from leaderboard import audit
from leaderboard.errors import Invalid
from leaderboard.models import Dataset, Download, Phase
from leaderboard.models.validation import unused_slug
from leaderboard.organizing.gold_files import Ready, Source, make_ready
from leaderboard.storage import datasets, files
from leaderboard.storage.scored import annotation_digest
from scoring.formats.conllu.reader import read_corpus
from scoring.inputs.file_names import dataset_name


@dataclass(frozen=True, slots=True)
class Kind:
    slug: str
    title: str
    # The attribute of Ready that holds a dataset's file.
    part: str
    extension: str = ".conllu"

    def member(self, file_name: str) -> str:
        return file_name.rpartition(".")[0] + self.extension


BASELINE = Kind("baseline", "Starting point: the rule-based baseline's zeros and coreference", "baseline")
KINDS = (
    Kind("input", "Input in CoNLL-U: predict zeros and coreference from scratch", "input"),
    Kind("input-text", "Input in plaintext", "text", ".txt"),
    Kind("input-json", "Input in JSON", "json", ".json"),
    Kind("baseline-zeros", "Starting point: the rule-based baseline's zeros", "baseline_zeros"),
    BASELINE,
    Kind("gold", "Gold in CoNLL-U", "gold"),
)
GENERATED = tuple(kind.slug for kind in KINDS)


def pack(ready: Sequence[Ready]) -> dict[Kind, bytes]:
    ordered = sorted(ready, key=lambda dataset: dataset.name)
    return {
        kind: files.zipped((kind.member(each.file_name), getattr(each, kind.part)) for each in ordered)
        for kind in (KINDS if ready else ())
    }


def offer(phase: Phase, zips: Mapping[Kind, bytes]) -> None:
    """Replace the phase's generated downloads."""
    phase.downloads.filter(slug__in=GENERATED).exclude(slug__in=[kind.slug for kind in zips]).delete()
    for position, (kind, data) in enumerate(zips.items()):
        file = ContentFile(data, name=f"{phase.task.slug}-{phase.slug}-{kind.slug}.zip")
        holds_gold = kind.part == "gold"
        datasets.store_download(
            phase, kind.slug, file, title=kind.title, holds_gold=holds_gold, position=position
        )


def as_offered(phase: Phase, dataset: Dataset) -> Ready:
    """A stored dataset's files. Those in the present downloads are not derived again, which is slow."""
    gold, public_input = files.read_text(dataset.gold), files.read_text(dataset.input)
    blobs = dict(phase.downloads.values_list("slug", "blob"))
    parts = {}
    for kind in KINDS:
        if kind.slug in blobs:
            with files.open_blob(blobs[kind.slug]) as file, zipfile.ZipFile(file) as archive:
                if (member := kind.member(dataset.file_name)) in archive.namelist():
                    parts[kind.part] = archive.read(member)
    if len(parts) == len(KINDS) and (parts["gold"], parts["input"]) == (gold, public_input):
        return Ready(dataset.file_name, warnings=(), **parts)
    return make_ready(Source(dataset.file_name, gold, public_input))


def baseline_digests(phase: Phase) -> list[tuple[str, str]]:
    """Each dataset with the digest of its starting point's annotation."""
    download = phase.downloads.filter(slug=BASELINE.slug).first()
    return _annotation_digests(download.blob) if download else []


@lru_cache(maxsize=16)
def _annotation_digests(blob: str) -> list[tuple[str, str]]:
    with files.open_blob(blob) as file, zipfile.ZipFile(file) as archive:
        read = (read_corpus(archive.read(n), n, limits=settings.FILE_LIMITS) for n in archive.namelist())
        return [(dataset_name(corpus.name), annotation_digest(corpus)) for corpus in read]


def add_download(
    phase: Phase, file: "File[bytes]", *, title: str, holds_gold: bool, actor: User | None
) -> Download:
    """Offer a file, such as training data. One with the same title is replaced."""
    files.put_blob(file)
    with transaction.atomic():
        earlier = phase.downloads.filter(title=title).first()
        if earlier and earlier.slug in GENERATED:
            raise Invalid("The site makes that download itself. Choose another title.", field="title")
        last = phase.downloads.aggregate(last=Max("position", default=0))["last"]
        taken = {*GENERATED, *phase.downloads.values_list("slug", flat=True)}
        slug = earlier.slug if earlier else unused_slug(title, taken, fallback="file")
        position = earlier.position if earlier else max(last + 1, len(KINDS))
        download = datasets.store_download(
            phase, slug, file, title=title, holds_gold=holds_gold, position=position
        )
        verb = "replaced" if earlier else "added"
        audit.record(phase.task, actor, "download", f"The download “{title}” of {phase.name} was {verb}.")
    return download


@transaction.atomic
def remove_download(download: Download, *, actor: User | None) -> None:
    phase = download.phase
    audit.record(phase.task, actor, "download", f"The download “{download}” of {phase.name} was removed.")
    download.delete()
