"""Writing a backup while the site runs.

The rows come from one snapshot. A file is stored before any row names it and is never changed, so the
files listed after the snapshot include all that it needs.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from leaderboard.errors import Conflict, Invalid
from leaderboard.models import stored_files
from leaderboard.storage.local import failures_named, replacing
from submissions.backups import manifest, rows, schema
from submissions.backups.manifest import FILE, Manifest

# Sessions are signed with the site's secret, which a backup does not hold.
PASSING = {"sessions.session", "submissions.heartbeat"}


@dataclass(frozen=True, slots=True)
class Saved:
    manifest: Manifest
    # The digests of files that rows name, but that storage no longer holds intact.
    lost: tuple[str, ...]


def save(path: Path) -> Saved:
    _check_target(path)
    with replacing(path) as file, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        writer = _Writer(archive)
        created_at = timezone.now().isoformat()
        with _snapshot():
            migrations = writer.add_tables()
        with failures_named("Copying the stored files failed"):
            writer.add_files()
        written = Manifest(
            release=settings.VERSION,
            created_at=created_at,
            migrations=migrations,
            rows=writer.rows,
            members=writer.members,
        )
        written.write(archive)
    return Saved(written, tuple(sorted(writer.wanted)))


class _Writer:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self.members: dict[str, str] = {}
        self.wanted: set[str] = set()
        self.rows = 0

    def add_tables(self) -> dict[str, list[str]]:
        applied = schema.applied()
        if not applied:
            raise Conflict("There is no site here to back up. Check COREFBOARD_DATA and DATABASE_URL.")
        for label, model in schema.models_at(applied).items():
            found = () if label in PASSING else rows.read(model)
            self._add(f"tables/{label}.jsonl", self._lines(label, found), ZIP_DEFLATED)
        return {app: sorted(name for a, name in applied if a == app) for app, _ in sorted(applied)}

    def _lines(self, label: str, found: Iterable[dict[str, str]]) -> Iterator[bytes]:
        for row in found:
            self.rows += 1
            self.wanted |= stored_files.named_by(label, row)
            yield rows.encode(row)

    def add_files(self) -> None:
        for path in (*_stored("blobs"), *_stored("texts")):
            if match := FILE.fullmatch(f"files/{path}"):
                with default_storage.open(path) as file:
                    digest = self._add(match[0], file.chunks(2**20), ZIP_STORED)
                # A text is named after what it unpacks to.
                if digest == match[2] or path.startswith("texts"):
                    self.wanted.discard(match[2])

    def _add(self, name: str, chunks: Iterable[bytes], compression: int) -> str:
        entry, digest = ZipInfo(name), hashlib.sha256()
        entry.compress_type = compression
        with self._archive.open(entry, "w", force_zip64=True) as member:
            for chunk in chunks:
                digest.update(chunk)
                member.write(chunk)
        self.members[name] = digest.hexdigest()
        return self.members[name]


def _stored(kind: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        for folder in sorted(default_storage.listdir(kind)[0]):
            names = default_storage.listdir(f"{kind}/{folder}")[1]
            yield from (f"{kind}/{folder}/{name}" for name in sorted(names))


@contextmanager
def _snapshot() -> Iterator[None]:
    """Not `atomic`, which on SQLite would take the write lock and stall the site."""
    on_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if on_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _check_target(path: Path) -> None:
    if not path.parent.is_dir():
        raise Invalid(f"There is no folder {path.parent}.")
    if path.exists() and not _is_backup(path):
        raise Conflict(f"{path} exists and is not a backup, so it is left alone. Name another file.")


def _is_backup(path: Path) -> bool:
    with suppress(BadZipFile, Invalid):
        if path.is_file():
            with ZipFile(path) as archive:
                return bool(manifest.read(archive))
    return False
