"""Single files compressed with gzip, xz or bzip2."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable

from scoring.formats.decoding import kind_of
from scoring.limits import MB, Limits
from scoring.problems import refusal

_OPENERS: dict[str | None, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    "a gzip archive": lambda file: gzip.GzipFile(fileobj=file),
    "an xz archive": lzma.LZMAFile,
    "a bzip2 archive": bz2.BZ2File,
}
_PACKERS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": lambda data: gzip.compress(data, mtime=0),
    ".xz": lzma.compress,
    ".bz2": bz2.compress,
}


def unpacked(data: bytes, name: str, limits: Limits) -> bytes:
    """A file's content, decompressed if its first bytes say so. Raises Refused if too large or damaged."""
    limit = f"Expected at most {limits.max_file_bytes / MB:,.4g} MB"
    remedy = "See that this is the right file."
    if len(data) > limits.max_file_bytes:
        raise refusal("too-large", name, f"{limit}, found {len(data) / MB:,.4g} MB. {remedy}")
    if (kind := kind_of(data)) not in _OPENERS:
        return data
    content = io.BytesIO()
    try:
        with _OPENERS[kind](io.BytesIO(data)) as file:
            while chunk := file.read(MB):
                content.write(chunk)
                if content.tell() > limits.max_file_bytes:
                    raise refusal("too-large", name, f"{limit}, but this unpacks to more. {remedy}")
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        state = "cut off" if isinstance(error, EOFError) else "damaged"
        message = f"This is {kind}, but it is {state}. Compress it again, or send the text itself."
        raise refusal("damaged-archive", name, message) from error
    return content.getvalue()


def packed(data: bytes, extension: str) -> bytes:
    """What to write to a file with this extension: compressed for `.gz`, `.xz` and `.bz2`."""
    pack = _PACKERS.get(extension.lower())
    return pack(data) if pack else data
