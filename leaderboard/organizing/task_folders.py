"""The files of a task: a folder, or a zip unpacked into one. Job processes call this, so it uses no model."""

import os
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import BinaryIO
from zipfile import ZipFile, ZipInfo

from django.conf import settings
from django.core.files import File

from leaderboard.errors import Invalid
from leaderboard.storage import files
from scoring.inputs import zips
from scoring.inputs.file_names import is_stray
from scoring.limits import MB
from scoring.problems import Refused, quote

NAME = "task.toml"
_MAX_TASK_FILE_BYTES = 5 * MB
_DRIVE = re.compile(r"[A-Za-z]:")
# In double quotes, TOML reads the backslash of "data\test" as the start of a tab.
_ESCAPES = str.maketrans({"\t": "/t", "\n": "/n", "\r": "/r", "\b": "/b", "\f": "/f", "\\": "/"})


@dataclass(frozen=True, slots=True)
class TaskFolder:
    task_file: Path
    # Where a zip was unpacked. No path may lead out of it, or a zip could name the server's files.
    zip_root: Path | None = None

    @classmethod
    def at(cls, path: Path) -> "TaskFolder":
        """An operator's own folder, or the task file in it. Raises Invalid."""
        path = path if path.is_file() else path / NAME
        if not path.is_file():
            notepads = path.with_name(f"{path.name}.txt")
            advice = (
                f"Rename {notepads.name} to it." if notepads.exists() else "Name the folder that holds it."
            )
            raise Invalid(f"There is no {NAME} in {path.parent}. {advice}")
        return cls(path)

    def find(self, written: str) -> Path:
        """The file or folder that a path in the task file names. Raises Invalid."""
        text = written.translate(_ESCAPES).strip()
        path = self.task_file.parent / text
        place = str(path)
        if self.zip_root:
            # By its letters alone, so that the answer tells nothing about the server.
            place = os.path.normpath(self.task_file.parent.relative_to(self.zip_root) / _composed(text))
            if _leads_out(place) or _DRIVE.match(text):
                raise Invalid(f"{quote(written)} is outside the zip. Write it relative to {NAME}.")
            path, place = self.zip_root / place, f"{quote(place)} in the zip"
        # Unlike Path.exists, this takes a name that is too long for one that is missing.
        if not text or not os.path.exists(path):  # noqa: PTH110
            advice = f"Write it relative to {NAME}." if _DRIVE.match(text) else f"Looked for {place}."
            raise Invalid(f"there is no file or folder {quote(written)}. {advice}")
        return path.resolve()


def unpack(file: BinaryIO, name: str, target: Path) -> TaskFolder:
    """Write a task's zip into an empty folder. The task file may be at any depth. Raises Invalid."""
    try:
        archive = zips.open_zip(file, name)
        entries = _entries(archive, name)
        task_file = _task_file(entries, name)
        for path, info in entries.items():
            zips.check_readable(info, path)
            _write(target, path, zips.read_entry(archive, info, path))
    except Refused as refused:
        # The reader's own advice is about answers.
        problem = refused.problems[0]
        cause = re.sub(r" (Zip|Put) the answer files.*", "", problem.message)
        raise Invalid(f"{problem.file}: {cause} Zip the folder that holds {NAME}.") from None
    return TaskFolder(target / task_file, target)


def unpack_stored(blob: str, name: str, target: Path) -> TaskFolder | str:
    """The same for a job process, which cannot raise a refusal: it returns the message."""
    try:
        with files.open_blob(blob) as file:
            return unpack(file, name, target)
    except Invalid as invalid:
        return invalid.message


def store(path: Path) -> tuple[str, int]:
    """The digest and size of a download."""
    with path.open("rb") as file:
        return files.put_blob(File(file)), path.stat().st_size


def _entries(archive: ZipFile, name: str) -> dict[str, ZipInfo]:
    """The files by their paths, without the litter of macOS, editors and git."""
    entries: dict[str, ZipInfo] = {}
    for info in archive.infolist():
        written = _composed(zips.entry_name(info).replace("\\", "/"))
        if written.endswith("/") or is_stray(written):
            continue
        path = os.path.normpath(written.lstrip("/"))
        if _leads_out(path) or not path.isprintable() or max(map(len, path.encode().split(b"/"))) > 255:
            raise Invalid(f"{name} holds {quote(written)}, which cannot name a file in the task's folder.")
        if entries.setdefault(path, info).CRC != info.CRC:
            raise Invalid(f"{name} holds two different files named {quote(path)}. Zip the folder again.")
    _check_sizes(entries, name)
    return entries


def _check_sizes(entries: dict[str, ZipInfo], name: str) -> None:
    limits = settings.FILE_LIMITS
    if len(entries) > limits.max_entries:
        raise Invalid(f"{name} holds {len(entries):,} files; the limit is {limits.max_entries:,}.")
    if sum(info.file_size for info in entries.values()) > limits.max_unpacked_bytes:
        raise Invalid(f"{name} unpacks to more than the limit of {limits.max_unpacked_bytes // MB:,} MB.")
    for path, info in entries.items():
        # A download may be as large as an upload.
        most = max(limits.max_file_bytes, settings.MAX_UPLOAD_BYTES)
        if info.file_size > (most := _MAX_TASK_FILE_BYTES if _is_task_file(path) else most):
            raise Invalid(f"{quote(path)} is larger than the limit of {most // MB:,} MB.")


def _task_file(entries: dict[str, ZipInfo], name: str) -> str:
    """The one nearest to the top."""
    found = sorted(filter(_is_task_file, entries), key=lambda path: path.count("/"))
    if not found:
        misnamed = next((path for path in entries if NAME in path.lower()), None)
        advice = f"Rename {quote(misnamed)} to it." if misnamed else "Zip the folder that holds it."
        raise Invalid(f"There is no {NAME} in {name}. {advice}")
    if found[1:] and found[0].count("/") == found[1].count("/"):
        raise Invalid(f"{name} holds two tasks, {quote(found[0])} and {quote(found[1])}. Zip only one.")
    return found[0]


def _write(target: Path, path: str, content: bytes) -> None:
    try:
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        (target / path).write_bytes(content)
    except OSError as error:
        raise Invalid(f"{quote(path)} could not be unpacked: {error.strerror}.") from None


def _is_task_file(path: str) -> bool:
    return PurePosixPath(path).name.lower() == NAME


def _leads_out(normal_path: str) -> bool:
    return normal_path.partition("/")[0] in ("", "..")


def _composed(path: str) -> str:
    """macOS writes an accent in a file's name as a character of its own, and editors do not."""
    return unicodedata.normalize("NFC", path)
