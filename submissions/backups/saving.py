"""Writing a backup while the site runs.

The rows come from one snapshot. A file is stored before any row names it and is never changed, so the
files listed after the snapshot include all that it needs, unless they were pruned with their rows since.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone

from leaderboard.errors import Conflict, Invalid
from leaderboard.organizing.wording import counted
from leaderboard.storage import inventory
from leaderboard.storage.local import failures_named, replacing
from submissions.backups import manifest, rows, schema
from submissions.backups.manifest import Manifest

# Sessions are signed with the site's secret, which a backup does not hold.
# Mail may hold links that open accounts, and a restored site must not send it again.
PASSING = {"leaderboard.mail", "sessions.session", "submissions.heartbeat"}
# The viewer's pages are made again when someone asks for them.
PASSING |= {"leaderboard.viewerset", "leaderboard.viewerpage"}


@dataclass(frozen=True, slots=True)
class Saved:
    manifest: Manifest
    # The paths of files that rows name, but that storage no longer holds intact.
    lost: frozenset[str]


class _Lacking(Exception):
    def __init__(self, lost: frozenset[str]) -> None:
        self.lost = lost


def save(path: Path, *, incomplete: bool = False) -> Saved:
    """Write a whole backup or nothing. An `incomplete` one may lack files, and so replaces no other."""
    _check_target(path, replace=not incomplete)
    lost: frozenset[str] = frozenset()
    while True:
        try:
            return _write(path, incomplete)
        except _Lacking as lacking:
            # A pruned file's row is not in the next snapshot. A lost file's is.
            if lost & lacking.lost:
                raise Conflict(
                    f"Nothing was written: {counted(len(lacking.lost), 'file')} missing or damaged in "
                    f"storage, such as {min(lacking.lost)}. Check COREFBOARD_DATA and COREFBOARD_S3_BUCKET. "
                    "`corefboard verify` lists the files, and --incomplete saves the rest."
                ) from None
            lost = lacking.lost


def _write(path: Path, incomplete: bool) -> Saved:
    with replacing(path) as file, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        writer = _Writer(archive)
        created_at = timezone.now().isoformat()
        with inventory.snapshot():
            migrations = writer.add_tables()
        with failures_named("Copying the stored files failed"):
            lost = writer.add_files()
        if lost and not incomplete:
            raise _Lacking(lost)
        written = Manifest(
            release=settings.VERSION,
            created_at=created_at,
            migrations=migrations,
            rows=writer.rows,
            members=writer.members,
        )
        written.write(archive)
    return Saved(written, lost)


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
            self.wanted |= inventory.named_by(label, row)
            yield rows.encode(row)

    def add_files(self) -> frozenset[str]:
        """Add the intact files, and return the paths of the wanted ones that are not among them."""
        added = set()
        for path in filter(inventory.digest_in, inventory.stored_paths()):
            with suppress(FileNotFoundError), default_storage.open(path) as file:
                if inventory.is_intact(path, file):
                    self._add(f"files/{path}", file.chunks(2**20), ZIP_STORED)
                    added.add(path)
        return frozenset(self.wanted - added)

    def _add(self, name: str, chunks: Iterable[bytes], compression: int) -> None:
        entry, digest = ZipInfo(name), hashlib.sha256()
        entry.compress_type = compression
        with self._archive.open(entry, "w", force_zip64=True) as member:
            for chunk in chunks:
                digest.update(chunk)
                member.write(chunk)
        self.members[name] = digest.hexdigest()


def _check_target(path: Path, *, replace: bool) -> None:
    if not path.parent.is_dir():
        raise Invalid(f"There is no folder {path.parent}.")
    if path.exists() and not replace:
        raise Conflict(f"{path} exists, and an incomplete backup replaces nothing. Name another file.")
    if path.exists() and not _is_backup(path):
        raise Conflict(f"{path} exists and is not a backup, so it is left alone. Name another file.")


def _is_backup(path: Path) -> bool:
    with suppress(BadZipFile, Invalid):
        if path.is_file():
            with ZipFile(path) as archive:
                return bool(manifest.read(archive))
    return False
