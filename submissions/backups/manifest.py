"""The format of a backup: a zip with `manifest.json`, `tables/LABEL.jsonl` and `files/PATH`.

Every later release must read every format that was ever written.
"""

import hashlib
import json
import re
import zlib
from dataclasses import asdict, dataclass
from zipfile import BadZipFile, ZipFile

from leaderboard.errors import Invalid
from leaderboard.storage.inventory import STORED

FORMAT = 1
MANIFEST = "manifest.json"
TABLE = re.compile(r"tables/(\w+\.\w+)\.jsonl")
FILE = re.compile(f"files/({STORED.pattern})")
# What zipfile raises for one kind of damage or another.
DAMAGE = (BadZipFile, EOFError, NotImplementedError, RuntimeError, ValueError, OSError, zlib.error)

Migrations = frozenset[tuple[str, str]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Manifest:
    format: int = FORMAT
    release: str
    created_at: str
    # The names of the applied migrations, by app. They fix the tables' columns.
    migrations: dict[str, list[str]]
    rows: int
    # The SHA-256 of every other member.
    members: dict[str, str]

    @property
    def applied(self) -> Migrations:
        return frozenset((app, name) for app, names in self.migrations.items() for name in names)

    @property
    def files(self) -> dict[str, str]:
        """Each stored file's member, by its path in storage."""
        return {match[1]: name for name in self.members if (match := FILE.fullmatch(name))}

    @property
    def tables(self) -> dict[str, str]:
        """Each table's member, by its model's label."""
        return {match[1]: name for name in self.members if (match := TABLE.fullmatch(name))}

    def write(self, archive: ZipFile) -> None:
        archive.writestr(MANIFEST, json.dumps(asdict(self), indent=1))


def read(archive: ZipFile) -> Manifest:
    try:
        fields = json.loads(archive.read(MANIFEST))
        if fields["format"] > FORMAT:
            raise Invalid(
                f"This backup has format {fields['format']}, and this release reads up to {FORMAT}. "
                "Upgrade corefboard first."
            )
        manifest = Manifest(**fields)
        if not (manifest.applied and manifest.tables):
            raise ValueError
    except (AttributeError, KeyError, TypeError, *DAMAGE) as error:
        raise Invalid(
            f"This is not a corefboard backup, or it is cut off: it has no usable {MANIFEST}."
        ) from error
    return manifest


def verify(archive: ZipFile, manifest: Manifest) -> None:
    known = {MANIFEST, *manifest.files.values(), *manifest.tables.values()}
    for name in sorted(known | {*manifest.members, *archive.namelist()}):
        if name not in known:
            raise Invalid(f"The backup is damaged: {name!r} does not belong in it.")
        if name != MANIFEST and _digest(archive, name) != manifest.members[name]:
            raise Invalid(f"The backup is damaged: {name} is missing or does not match its hash.")


def _digest(archive: ZipFile, name: str) -> str | None:
    digest = hashlib.sha256()
    try:
        with archive.open(name) as member:
            while chunk := member.read(2**20):
                digest.update(chunk)
    except (KeyError, *DAMAGE):
        return None
    return digest.hexdigest()
