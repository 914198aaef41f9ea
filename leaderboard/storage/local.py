"""File storage in the data folder."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from leaderboard.errors import Unavailable


class AtomicStorage(FileSystemStorage):
    """A file appears whole and on disk, or not at all. Django's own leaves half a file on a full disk."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        # Names are content hashes, so a file of the same name is the same file.
        return name

    def _save(self, name: str, content: "File[bytes]") -> str:
        target = Path(self.path(name))
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target) as file:
            file.writelines(content.chunks())
        return name


@contextmanager
def replacing(target: Path) -> Iterator[BinaryIO]:
    """A file that only its owner can read, and that becomes `target` once it is whole and on disk."""
    handle, draft = tempfile.mkstemp(dir=target.parent, prefix=".draft-")
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(target)
    finally:
        Path(draft).unlink(missing_ok=True)
    _sync_folder(target.parent)


def _sync_folder(folder: Path) -> None:
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


@contextmanager
def failures_named(what: str) -> Iterator[None]:
    """For operators' commands, which may show a storage error as it is."""
    try:
        yield
    except Exception as error:  # Storage backends share no exception class.
        raise Unavailable(f"{what}: {error}") from error
