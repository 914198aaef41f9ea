"""What storage holds, what the database needs of it, and whether a file is still what its name says."""

import gzip
import hashlib
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import connection

from leaderboard.models.stored_files import NamesFiles
from leaderboard.storage.files import blob_path, text_path

STORED = re.compile(r"(?:blobs|texts)/[0-9a-f]{2}/([0-9a-f]{64})(?:\.gz)?")


@dataclass(frozen=True, slots=True)
class Fault:
    path: str
    state: str  # "missing" or "damaged"
    named_by: tuple[str, ...]


def stored_paths() -> Iterator[str]:
    """Everything in the folders of blobs and texts, also drafts that a killed process left."""
    for kind in ("blobs", "texts"):
        with suppress(FileNotFoundError):
            for folder in sorted(default_storage.listdir(kind)[0]):
                names = default_storage.listdir(f"{kind}/{folder}")[1]
                yield from (f"{kind}/{folder}/{name}" for name in sorted(names))


def digest_in(path: str) -> str:
    """Empty for a path that is no stored file's."""
    return match[1] if (match := STORED.fullmatch(path)) else ""


def is_intact(path: str, file: IO[bytes]) -> bool:
    """A blob is named after its bytes, and a text after what it unpacks to."""
    content = gzip.GzipFile(fileobj=file, mode="rb") if path.endswith(".gz") else file
    sha = hashlib.sha256()
    try:
        while chunk := content.read(2**20):
            sha.update(chunk)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False
    return sha.hexdigest() == digest_in(path)


def needed() -> dict[str, list[str]]:
    """The paths that rows name, each with those rows, such as "dataset 3 (gold)"."""
    named: dict[str, list[str]] = defaultdict(list)
    for model in apps.get_models():
        for field in model._meta.fields:
            if isinstance(field, NamesFiles):
                for pk, value in model._base_manager.values_list("pk", field.name).iterator(200):
                    for path in _paths(field, value):
                        named[path].append(f"{model._meta.verbose_name} {pk} ({field.name})")
    return named


def named_by(label: str, row: dict[str, Any]) -> set[str]:
    """The paths that a row of the model with this label names. The row may be from an older schema."""
    try:
        fields = apps.get_model(label)._meta.fields
    except LookupError:
        return set()
    naming = (field for field in fields if isinstance(field, NamesFiles) and field.name in row)
    return {path for field in naming for path in _paths(field, row[field.name])}


def _paths(field: NamesFiles, value: Any) -> Iterator[str]:
    yield from map(blob_path, filter(None, field.blobs(value)))
    yield from map(text_path, filter(None, field.texts(value)))


def verify() -> tuple[int, list[Fault]]:
    """The number of files that the site needs, and those of them that are missing or damaged."""
    with snapshot():
        wanted = needed()
    states = dict.fromkeys(wanted, "missing")
    for path in filter(wanted.__contains__, stored_paths()):
        with suppress(FileNotFoundError), default_storage.open(path) as file:
            states[path] = "" if is_intact(path, file) else "damaged"
    if any(states.values()):
        # A row may have been deleted meanwhile, and its file pruned.
        wanted = needed()
    faults = [Fault(p, state, tuple(wanted[p])) for p, state in states.items() if state and p in wanted]
    return len(states), faults


@contextmanager
def snapshot() -> Iterator[None]:
    """All reads see one moment. Not `atomic`, which on SQLite would take the write lock."""
    on_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if on_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
