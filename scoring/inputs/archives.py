"""Read the files of a zip or a folder by name, within limits. Nothing is ever unpacked to disk."""

import os
import stat
import threading
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO, Self
from zipfile import ZipInfo

from scoring.formats.compression import unpacked
from scoring.inputs import zips
from scoring.inputs.file_names import is_archive, is_data_file, is_stray
from scoring.limits import DEFAULT_LIMITS, MB, Limits
from scoring.problems import Refused, refusal

MAX_NAME_LENGTH = 240


class Archive(ABC):
    """Named files. `names` are safe to store and show, and `read` may be called from several threads."""

    names: tuple[str, ...]

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._lock = threading.Lock()
        self._sizes_read: dict[str, int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        """An archive holds nothing open: a zip's file stays its caller's to close."""
        return

    def read(self, name: str, limits: Limits | None = None) -> bytes:
        """The content of one of `names`. A compressed dataset's file comes unpacked. Raises Refused.

        `limits` may allow this file fewer bytes than the archive's own do.
        """
        limits = limits or self._limits
        data = self._stored(name, limits.max_file_bytes)
        if is_data_file(name):
            data = unpacked(data, name, limits)
            self._admit(name, len(data), limits.max_file_bytes)
        return data

    @abstractmethod
    def _stored(self, name: str, most: int) -> bytes: ...

    def _admit(self, name: str, size: int, most: int) -> None:
        """Charge a file to the limits. Files that nobody reads cost nothing, and a re-read is free."""
        if size > most:
            limit = _size(most)
            raise refusal("file-too-large", name, f"This file holds {_size(size)}; the limit is {limit}.")
        with self._lock:
            sizes = self._sizes_read | {name: size}
            if sum(sizes.values()) > self._limits.max_unpacked_bytes:
                limit = _size(self._limits.max_unpacked_bytes)
                message = f"With this file, the answers unpack to more than the limit of {limit}."
                raise refusal("archive-too-large", name, message)
            self._sizes_read = sizes


def open_archive(file: BinaryIO, name: str, *, limits: Limits = DEFAULT_LIMITS) -> Archive:
    """Open a zip from a seekable file. Raises Refused, with a message that names the cause."""
    return _Zip(file, _safe_name(name), limits)


def open_folder(path: str | os.PathLike[str], *, limits: Limits = DEFAULT_LIMITS) -> Archive:
    """Open a folder of the caller's own, at any depth. Its links are followed. Raises Refused."""
    return _Folder(Path(path), limits)


class _Zip(Archive):
    def __init__(self, file: BinaryIO, name: str, limits: Limits) -> None:
        super().__init__(limits)
        self._zip = zips.open_zip(file, name)
        if len(self._zip.infolist()) > limits.max_entries:
            raise _too_many_entries(name, limits)
        self._entries: dict[str, ZipInfo] = {}
        for info in self._zip.infolist():
            self._add(info)
        self.names = tuple(self._entries)
        self._check_usable(name)

    def _add(self, info: ZipInfo) -> None:
        name = _safe_name(zips.entry_name(info))
        if name.endswith("/") or not name:
            return
        twin = self._entries.get(name)
        if twin is None or (twin.CRC, twin.file_size) != (info.CRC, info.file_size):
            self._entries[_unused_name(name, self._entries)] = info

    def _check_usable(self, name: str) -> None:
        files = [entry for entry in self.names if not is_stray(entry)]
        if not self.names:
            raise refusal("empty-archive", name, f"This zip holds no files. {zips.REZIP}")
        if files and all(self._entries[entry].flag_bits & zips.ENCRYPTED_FLAG for entry in files):
            raise zips.encrypted(name)
        inner = [entry for entry in files if is_archive(entry)]
        if inner and not any(map(is_data_file, files)):
            message = (
                f"This zip holds another archive, '{inner[0]}', in place of the answer files. "
                "Archives inside archives are not opened: zip the files themselves."
            )
            raise refusal("nested-archive", name, message)

    def _stored(self, name: str, most: int) -> bytes:
        info = self._entries[name]
        zips.check_readable(info, name)
        self._admit(name, info.file_size, most)
        return zips.read_entry(self._zip, info, name)


class _Folder(Archive):
    def __init__(self, folder: Path, limits: Limits) -> None:
        super().__init__(limits)
        self._paths: dict[str, Path] = {}
        try:
            for path in _walk(folder, set()):
                name = _safe_name(path.relative_to(folder).as_posix())
                self._paths[_unused_name(name, self._paths)] = path
                if len(self._paths) > limits.max_entries:
                    raise _too_many_entries(_safe_name(str(folder)), limits)
        except OSError as error:
            message = f"This folder cannot be read: {error.strerror}."
            raise refusal("unreadable-file", _safe_name(str(error.filename)), message) from error
        self.names = tuple(self._paths)

    def _stored(self, name: str, most: int) -> bytes:
        path = self._paths[name]
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                raise refusal("unreadable-file", name, "Expected a regular file, found a pipe or a device.")
            self._admit(name, status.st_size, most)
            return path.read_bytes()
        except OSError as error:
            cause = "it is a broken link" if path.is_symlink() and not path.exists() else error.strerror
            raise refusal("unreadable-file", name, f"This file cannot be read: {cause}.") from error


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    seen.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if not path.is_dir():
            yield path
        # `.git` and `.venv` hold thousands of files and no answers.
        elif not path.name.startswith(".") and path.resolve() not in seen:
            yield from _walk(path, seen)


def _safe_name(name: str) -> str:
    """Without control characters, surrogates and direction overrides; a long name loses its middle."""
    if len(name) > MAX_NAME_LENGTH:
        name = f"{name[:40]}…{name[41 - MAX_NAME_LENGTH :]}"
    name = "".join(c if c.isprintable() else "\ufffd" for c in name.replace("\\", "/"))
    return unicodedata.normalize("NFC", name)[-MAX_NAME_LENGTH:]


def _unused_name(name: str, taken: Collection[str]) -> str:
    """Tell entries of one name apart, keeping the file name so that both count as candidates."""
    unused, number = name, len(taken)
    while unused in taken:
        number += 1
        unused = f"(entry {number})/{name[20 - MAX_NAME_LENGTH :]}"
    return unused


def _size(size: int) -> str:
    return f"{size / MB:,.1f} MB" if size >= MB else f"{size:,} bytes"


def _too_many_entries(name: str, limits: Limits) -> Refused:
    message = f"Expected at most {limits.max_entries:,} files and folders. Include only the answer files."
    return refusal("too-many-entries", name, message)
