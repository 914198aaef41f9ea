"""The table of formats. Finding, recognizing, checking, cleaning and converting files all go by it."""

import re
from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Self

from scoring.corpus.flat import FlatDocument
from scoring.formats.json_format import JSON_SIGN, read_objects, write_json
from scoring.formats.plaintext import PLAINTEXT_SIGN, read_lines, write_plaintext

if TYPE_CHECKING:
    from scoring.cleaning.cleaner import Reader

COMPRESSED_EXTENSIONS = (".gz", ".xz", ".bz2")
_CONLLU_SIGN = re.compile(r"^[0-9]+(?:\t[^\t\n]*){9}|^# (?:sent_id|newdoc|global\.Entity)\b", re.M)


class Format(StrEnum):
    """A row is the name, the label, the extension, the recognizer, the reader and the writer.

    CoNLL-U has neither of the last two: the others are cleaned and restored to it, and written from it.
    A reader imports the cleaner when it is called, so that naming a format loads little.
    """

    CONLLU = "conllu", "CoNLL-U", ".conllu", _CONLLU_SIGN.search, None, None
    TEXT = "text", "plaintext", ".txt", PLAINTEXT_SIGN.search, read_lines, write_plaintext
    JSON = "json", "JSON", ".json", JSON_SIGN.search, read_objects, write_json

    label: str
    extension: str
    recognizes: Callable[[str], object]  # true if a file's beginning shows this format
    read: "Reader"
    write: Callable[[Iterable[FlatDocument], bool], str]  # the documents, and whether they are blind

    def __new__(cls, name: str, *row: Any) -> Self:
        format = str.__new__(cls, name)
        format._value_ = name
        format.label, format.extension, format.recognizes, format.read, format.write = row
        return format

    @classmethod
    def of_name(cls, name: str) -> "Format | None":
        """The format that a file's extension names, also below `.gz`, `.xz` or `.bz2`."""
        return next((format for format in cls if plain_name(name).lower().endswith(format.extension)), None)


def plain_name(name: str) -> str:
    """The name without `.gz`, `.xz` or `.bz2`."""
    return name.rpartition(".")[0] if name.lower().endswith(COMPRESSED_EXTENSIONS) else name
