"""From a file's bytes, as editors and shells save them, to text with Unix line ends."""

import codecs

from scoring.problems import refusal

# UTF-32 LE starts with the mark of UTF-16 LE, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = {
    b"PK\x03\x04": "a zip archive or an office document",
    b"\x1f\x8b": "a gzip archive",
    b"BZh91AY": "a bzip2 archive",
    b"\xfd7zXZ": "an xz archive",
    b"%PDF-": "a PDF",
    b"{\\rtf": "a rich-text (RTF) document",
    b"version https://git-lfs": "a Git LFS pointer",
}
# With a larger share of characters lost, too few words would be recognizable.
_MOST_UNDECODABLE = 0.05


def decode(data: bytes, name: str, *, lenient: bool = False) -> str:
    """The text of a UTF-8, UTF-16 or UTF-32 file. Line numbers are kept. Raises Refused.

    `lenient` is for text that the cleaner will repair: it may end in the middle of a character, as an LLM's
    output can, and a few undecodable bytes become U+FFFD, which makes their words changed words.
    """
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise refusal("not-text", name, f"Expected a text file, found {kind}. Send the text file itself.")
    if data.startswith((b"ustar\0", b"ustar  \0"), 257):
        raise refusal(
            "not-text", name, "Expected a text file, found a tar archive. Put several files in a zip."
        )
    encoding = _encoding(data)
    try:
        text = _lenient_text(data, encoding) if lenient else data.decode(encoding)
    except UnicodeDecodeError as error:
        raise refusal(
            "encoding",
            name,
            f"Expected {encoding.upper()} text, found the byte 0x{data[error.start]:02X}. "
            + (
                "The file is cut off: write it again."
                if error.end == len(data)
                else "Save the file as UTF-8."
            ),
            data[: error.start].decode(encoding, "replace").count("\n") + 1,
        ) from None
    if "\r" in text:
        # "\r\r\n" is what Windows makes of "\r\n" written in text mode.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\ufeff" in text:
        # Joined files have a mark at the start of each part.
        text = text.lstrip("\ufeff").replace("\n\ufeff", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise refusal(
            "not-text", name, "Expected text, found a NUL byte. Write the file again as UTF-8.", line
        )
    return text.removesuffix("\x1a")


def _lenient_text(data: bytes, encoding: str) -> str:
    decoder = codecs.getincrementaldecoder(encoding)
    try:
        return decoder().decode(data)
    except UnicodeDecodeError:
        text = decoder("replace").decode(data)
        if text.count("\ufffd") > _MOST_UNDECODABLE * len(text):
            raise
        return text


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the NULs beside spaces, digits and line ends.
    even, odd = data[0:4000:2].count(0), data[1:4000:2].count(0)
    if max(even, odd) > max(4 * min(even, odd), len(data[:4000]) // 50):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"
