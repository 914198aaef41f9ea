"""List a zip's entries in bounded memory, or say what the file is instead."""

import io
import struct
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile, ZipInfo

from scoring.inputs.file_names import is_data_file
from scoring.limits import Limits
from scoring.problems import Refused, refusal

REZIP = "Zip the answer files again (`zip -r answers.zip FOLDER`) and send that."

_UTF8_FLAG = 0x800
# (offset, first bytes, what they mean)
_OTHER_KINDS = (
    (0, b"\x1f\x8b", "a gzip file (.gz or .tar.gz)"),
    (0, b"BZh", "a bzip2 file"),
    (0, b"\xfd7zXZ\x00", "an xz file"),
    (0, b"\x28\xb5\x2f\xfd", "a Zstandard file"),
    (0, b"Rar!\x1a\x07", "a RAR archive"),
    (0, b"7z\xbc\xaf\x27\x1c", "a 7z archive"),
    (0, b"%PDF-", "a PDF document"),
    (257, b"ustar\x00", "a tar archive"),
    (257, b"ustar  \x00", "a tar archive"),
)


class _DirectoryTooLarge(Exception):
    pass


class _Metered:
    """A file that gives out only so many bytes, so that a zip's directory is refused before it is loaded."""

    def __init__(self, file: BinaryIO, budget: int) -> None:
        self._file, self._budget = file, budget
        self._length = file.seek(0, io.SEEK_END)

    def tell(self) -> int:
        return self._file.tell()

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        position = offset + (0, self.tell(), self._length)[whence]
        return self._file.seek(min(max(position, 0), self._length))

    def read(self, size: int = -1, /) -> bytes:
        left = self._length - self.tell()
        size = left if size < 0 else min(size, left)
        self._budget -= size
        if self._budget < 0:
            raise _DirectoryTooLarge
        return self._file.read(size)


def list_zip(file: BinaryIO, name: str, limits: Limits) -> list[ZipInfo]:
    file.seek(0)
    start = file.read(512)
    _refuse_other_kinds(start, name)
    # A directory record takes about 150 bytes, and finding the directory up to 64 kB.
    metered = _Metered(file, budget=512 * limits.max_entries + 2**17)
    try:
        with ZipFile(metered) as listing:
            entries = listing.infolist()
    except _DirectoryTooLarge:
        raise too_many_entries(name, limits) from None
    except UnicodeDecodeError as error:
        message = (
            "A file name in this zip is marked as UTF-8 but is not. Use plain ASCII names and zip again."
        )
        raise refusal("damaged-archive", name, message) from error
    except (BadZipFile, NotImplementedError, ValueError, struct.error) as error:
        raise _unreadable(start, name) from error
    if len(entries) > limits.max_entries:
        raise too_many_entries(name, limits)
    if any(entry.volume for entry in entries):
        raise _split(name)
    return entries


def _refuse_other_kinds(start: bytes, name: str) -> None:
    # Checked first, because `zipfile` would happily open a zip that lies at the end of a tar.
    if not start:
        raise refusal("empty-archive", name, f"This file is empty (0 bytes). {REZIP}")
    for offset, magic, kind in () if start.startswith(b"PK") else _OTHER_KINDS:
        if start.startswith(magic, offset):
            raise refusal("not-a-zip", name, f"Expected a zip, found {kind}. {REZIP}")


def _split(name: str) -> Refused:
    return refusal("damaged-archive", name, f"This is one part of a split zip. {REZIP}")


def _unreadable(start: bytes, name: str) -> Refused:
    if start.startswith(b"PK\x07\x08"):
        return _split(name)
    if start.startswith(b"PK"):
        message = "This zip is cut off or damaged: its list of files cannot be read. Was it copied whole?"
        return refusal("damaged-archive", name, f"{message} {REZIP}")
    if start.lstrip().lower().startswith((b"<!doctype", b"<html")):
        kind = "a web page"
    elif is_data_file(name) or b"\0" not in start:
        kind = "a bare text file"
    else:
        kind = "a file of an unknown kind"
    message = f"Expected a zip, found {kind}. Put the answer files in a zip, even if there is only one."
    return refusal("not-a-zip", name, message)


def entry_name(info: ZipInfo) -> str:
    """macOS and Linux write UTF-8 names without saying so, and `zipfile` then assumes code page 437."""
    name = info.orig_filename
    if not info.flag_bits & _UTF8_FLAG:
        try:
            return name.encode("cp437").decode("utf-8")
        except UnicodeError:
            pass
    return name


def too_many_entries(name: str, limits: Limits) -> Refused:
    message = f"Expected at most {limits.max_entries:,} files and folders. Include only the answer files."
    return refusal("too-many-entries", name, message)
