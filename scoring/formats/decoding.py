"""From a file's bytes, as editors and shells save them, to text with Unix line ends."""

import codecs
import re
from collections.abc import Sequence

import chardet

from scoring.limits import MB
from scoring.problems import refusal

# No code page: one stray byte would make all of a UTF-8 file read as that.
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# A whole sheet of scores, whose only accent may be in its last row.
_LOOKED_AT = 5 * MB
# The encodings of Unicode differ from their first characters on.
_LOOKED_AT_FOR_UNICODE = 20_000
# With a larger share of characters lost, too few words would be recognizable.
_MOST_UNDECODABLE = 0.05
# By first bytes, so that a refusal can name what was sent.
_KINDS = {
    rb"PK\x03\x04": "a zip archive or an office document",
    rb"\x1f\x8b": "a gzip archive",
    rb"BZh[1-9](1AY&SY|\x17rE8P)": "a bzip2 archive",
    rb"\xfd7zXZ": "an xz archive",
    rb"\x28\xb5\x2f\xfd": "a Zstandard archive",
    rb"Rar!\x1a\x07": "a RAR archive",
    rb"7z\xbc\xaf\x27\x1c": "a 7z archive",
    rb".{257}ustar(  )?\x00": "a tar archive",
    rb"%PDF-": "a PDF",
    rb"\{\\rtf": "a rich-text (RTF) document",
    rb"version https://git-lfs": "a Git LFS pointer",
}


def kind_of(data: bytes) -> str | None:
    """What a file that starts with these bytes is, such as "a PDF". None for any other file."""
    return next((kind for start, kind in _KINDS.items() if re.match(start, data, re.DOTALL)), None)


def encoding_of(data: bytes, among: Sequence[str]) -> str:
    """The one of these encodings that the bytes are in, or UTF-8 if none fits."""
    looked_at = _LOOKED_AT_FOR_UNICODE if among == UNICODE else _LOOKED_AT
    found = chardet.detect(
        data, max_bytes=looked_at, include_encodings=among, no_match_encoding=None, compat_names=False
    )
    return found["encoding"] or "utf-8"


def decode(data: bytes, name: str, *, lenient: bool = False, encodings: Sequence[str] = UNICODE) -> str:
    """The text of a file in one of `encodings`. Line numbers are kept. Raises Refused.

    `lenient` is for text that the cleaner will repair: it may end in the middle of a character, as an LLM's
    output can, and a few undecodable bytes become U+FFFD, which makes their words changed words.
    """
    if kind := kind_of(data):
        raise refusal("not-text", name, f"Expected a text file, found {kind}. Send the text file itself.")
    encoding = encoding_of(data, encodings)
    expected = f"Expected {encoding.upper().removesuffix('-SIG')} text"
    decoder = codecs.getincrementaldecoder(encoding)("replace" if lenient else "strict")
    try:
        text = decoder.decode(data, final=not lenient)
    except UnicodeDecodeError as error:
        is_cut = error.end == len(error.object)
        remedy = "The file is cut off: write it again." if is_cut else "Save the file as UTF-8."
        message = f"{expected}, found the byte 0x{error.object[error.start]:02X}. {remedy}"
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        raise refusal("encoding", name, message, line) from None
    if "\r" in text:
        # "\r\r\n" is what Windows makes of "\r\n" written in text mode.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # A model may write U+FFFD itself, and that is no fault of the encoding.
    lost = text.count("\ufffd") - data.count("\ufffd".encode()) if lenient else 0
    if lost > _MOST_UNDECODABLE * len(text):
        message = f"{expected}, found {lost:,} unreadable characters. Save the file as UTF-8."
        raise refusal("encoding", name, message, _line_of("\ufffd", text))
    # Bytes are searched many times faster than text with wide characters.
    if b"\0" in data and "\0" in text:
        message = "Expected text, found a NUL byte. Write the file again as UTF-8."
        raise refusal("not-text", name, message, _line_of("\0", text))
    if "\ufeff" in text:
        # Joined files have a mark at the start of each part.
        text = text.lstrip("\ufeff").replace("\n\ufeff", "\n")
    return text.removesuffix("\x1a")


def _line_of(character: str, text: str) -> int:
    return text.count("\n", 0, text.index(character)) + 1
