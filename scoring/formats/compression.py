"""Single files compressed with gzip, xz or bzip2."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable

from scoring.limits import MB, Limits
from scoring.problems import refusal

# By first bytes. A text may begin with `BZh`, so that of bzip2 goes on into its first block, or its end.
_KINDS: tuple[tuple[tuple[bytes, ...], str, Callable[[io.BytesIO], io.BufferedIOBase]], ...] = (
    ((b"\x1f\x8b",), "gzip", lambda file: gzip.GzipFile(fileobj=file)),
    ((b"\xfd7zXZ\x00",), "xz", lzma.LZMAFile),
    (
        tuple(b"BZh%d%s" % (n, s) for n in range(1, 10) for s in (b"1AY&SY", b"\x17rE8P")),
        "bzip2",
        bz2.BZ2File,
    ),
)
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
    for starts, kind, opener in _KINDS:
        if not data.startswith(starts):
            continue
        content = io.BytesIO()
        try:
            with opener(io.BytesIO(data)) as file:
                while chunk := file.read(MB):
                    content.write(chunk)
                    if content.tell() > limits.max_file_bytes:
                        raise refusal("too-large", name, f"{limit}, but this unpacks to more. {remedy}")
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            state = "cut off" if isinstance(error, EOFError) else "damaged"
            message = f"This {kind} file is {state}. Compress it again, or send the text itself."
            raise refusal("damaged-archive", name, message) from error
        return content.getvalue()
    return data


def packed(data: bytes, extension: str) -> bytes:
    """What to write to a file with this extension: compressed for `.gz`, `.xz` and `.bz2`."""
    pack = _PACKERS.get(extension.lower())
    return pack(data) if pack else data
