"""Reading and writing zips with `zipfile`, whose failures become refusals that name the cause.

`zipfile` loads a whole directory, and inflates bzip2 and LZMA without a bound. So a site reads a
participant's zip only in a job process, whose memory and time are capped.
"""

import errno
import lzma
import stat
import struct
import zlib
from collections.abc import Iterable
from typing import BinaryIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from scoring.formats.decoding import encoding_of, kind_of
from scoring.inputs.file_names import is_data_file
from scoring.problems import Refused, refusal

REZIP = "Zip the answer files again (`zip -r answers.zip FOLDER`) and send that."
ENCRYPTED_FLAG = 0x1

_UTF8_FLAG = 0x800
_METHOD_NAMES = {6: "Implode", 9: "Deflate64", 93: "Zstandard", 95: "XZ", 98: "PPMd"}
_SPLIT = "This is one part of a split zip."
_DAMAGE = (BadZipFile, NotImplementedError, ValueError, OverflowError, EOFError, struct.error)


def write_zip(
    file: BinaryIO, members: Iterable[tuple[str, bytes | str]], *, level: int | None = None
) -> None:
    """Write (name, content) pairs without dates, so that the same members make the same bytes."""
    with ZipFile(file, "w") as archive:
        for name, content in members:
            entry = ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED, level)


def open_zip(file: BinaryIO, name: str) -> ZipFile:
    """The zip in a seekable file. Raises Refused, saying what the file is instead."""
    file.seek(0)
    start = file.read(512)
    if not start:
        raise refusal("empty-archive", name, f"This file is empty (0 bytes). {REZIP}")
    # Checked first, because `zipfile` would happily open a zip that lies at the end of a tar.
    if not start.startswith(b"PK") and (kind := kind_of(start)):
        raise refusal("not-a-zip", name, f"Expected a zip, found {kind}. {REZIP}")
    try:
        archive = ZipFile(file)
    except UnicodeDecodeError as error:
        raise _damaged(name, "A file name in this zip is marked as UTF-8 but is not. Use ASCII.") from error
    except _DAMAGE as error:
        raise _unreadable(start, name) from error
    if any(entry.volume for entry in archive.infolist()):
        raise _damaged(name, _SPLIT)
    return archive


def entry_name(info: ZipInfo) -> str:
    """macOS and Linux write UTF-8 names without saying so, and `zipfile` then assumes code page 437."""
    if info.flag_bits & _UTF8_FLAG or info.orig_filename.isascii():
        return info.orig_filename
    stored = info.orig_filename.encode("cp437")
    return stored.decode(encoding_of(stored, ("utf-8", "cp437")), "replace")


def check_readable(info: ZipInfo, name: str) -> None:
    """Raises Refused for an entry that is encrypted, a link, or compressed in an unusual way."""
    if info.flag_bits & ENCRYPTED_FLAG:
        raise encrypted(name)
    if stat.S_ISLNK(info.external_attr >> 16):
        message = "This is a symbolic link, not the file itself. Zip without -y or --symlinks."
        raise refusal("link-in-archive", name, message)
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA):
        method = _METHOD_NAMES.get(info.compress_type, f"method {info.compress_type}")
        message = f"This file is compressed with {method}; expected Deflate, bzip2 or LZMA. {REZIP}"
        raise refusal("unsupported-compression", name, message)


def read_entry(archive: ZipFile, info: ZipInfo, name: str) -> bytes:
    """The entry's content, which has the size and checksum that it declares. Raises Refused."""
    damaged = _damaged(
        name,
        "This file is damaged: it is cut off, does not match its checksum, "
        f"or unpacks to more than the {info.file_size:,} bytes that it declares.",
    )
    try:
        with archive.open(info) as entry:
            # Without a size, `read` inflates up to a gigabyte before it looks at the declared one.
            content = entry.read(info.file_size + 1)
    except (*_DAMAGE, zlib.error, lzma.LZMAError, OSError) as error:
        # Corrupt bzip2 has no errno, and a false offset has EINVAL. Any other is the disk's fault.
        if getattr(error, "errno", None) not in (None, errno.EINVAL):
            raise
        raise damaged from error
    if len(content) != info.file_size:
        raise damaged
    return content


def encrypted(name: str) -> Refused:
    return refusal("encrypted-archive", name, "This is encrypted. Zip the files again without a password.")


def _damaged(name: str, cause: str) -> Refused:
    return refusal("damaged-archive", name, f"{cause} {REZIP}")


def _unreadable(start: bytes, name: str) -> Refused:
    if start.startswith(b"PK\x07\x08"):
        return _damaged(name, _SPLIT)
    if start.startswith(b"PK"):
        cause = "This zip is cut off or damaged: its list of files cannot be read. Was it copied whole?"
        return _damaged(name, cause)
    if start.lstrip().lower().startswith((b"<!doctype", b"<html")):
        kind = "a web page"
    elif is_data_file(name) or b"\0" not in start:
        kind = "a bare text file"
    else:
        kind = "a file of an unknown kind"
    message = f"Expected a zip, found {kind}. Put the answer files in a zip, even if there is only one."
    return refusal("not-a-zip", name, message)
