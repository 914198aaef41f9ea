"""The table of formats. Finding, recognizing, checking, cleaning and converting files all go by it."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Self

from scoring.corpus.flat import FlatDocument
from scoring.formats.columns.lenient import read_rows
from scoring.formats.columns.reader import COLUMNS_SIGN, read_columns
from scoring.formats.columns.writer import write_columns
from scoring.formats.conllu.stanza import read_chains, shows_stanza
from scoring.formats.inline import shows_links, shows_xml, write_links, write_xml
from scoring.formats.json_format import (
    is_json,
    is_json_lines,
    read_json_spans,
    read_objects,
    write_json,
    write_json_lines,
)
from scoring.formats.plaintext import PLAINTEXT_SIGN, read_lines, write_plaintext
from scoring.formats.spans import SpanReader

if TYPE_CHECKING:
    from scoring.cleaning.cleaner import Reader

COMPRESSED_EXTENSIONS = (".gz", ".xz", ".bz2")
# In a zip or a folder, these win over every other extension.
MAIN_EXTENSIONS = (".conllu", ".txt", ".json")
_CONLLU_SIGN = re.compile(r"^[0-9]+(?:\t[^\t\n]*){9}|^# (?:sent_id|newdoc|global\.Entity)\b", re.M)


@dataclass(frozen=True, slots=True)
class Traits:
    """The optional columns of a row."""

    more_extensions: tuple[str, ...] = ()
    # Reads gold, and answers that are taken as they are written. Without it, a format cannot be gold.
    read_spans: SpanReader | None = None
    # The row whose files these resemble. This one is recognized first, and accepted wherever that one is.
    dialect_of: str | None = None
    # What it can express: empty nodes, heads, discontinuous mentions, crossing mentions of one entity.
    zeros: bool = True
    heads: bool = False
    gaps: bool = False
    crossing: bool = False


_CONLLU = Traits(heads=True, gaps=True)
_JSON = Traits(read_spans=read_json_spans, crossing=True)
_LINES = Traits((".jsonlines", ".ndjson"), read_json_spans, "json", zeros=False, crossing=True)
_STANZA = Traits(read_spans=read_chains, dialect_of="conllu", crossing=True)
_XML = Traits((".xml",), dialect_of="text")
_LINKS = Traits(dialect_of="text")
_COLUMNS = Traits(("_conll", ".conll2012", ".key", ".response"), read_columns, zeros=False)


class Format(StrEnum):
    """A row is the name, the label, the extension, the recognizer, the cleaner's reader, the writer, and
    maybe `Traits`.

    CoNLL-U has no reader or writer here: the others are restored to it, and written from it. Stanza's
    keeps all its columns, so `convert.write` writes that from the corpus too.
    A reader imports the cleaner when it is called, so that naming a format loads little.
    """

    CONLLU = "conllu", "CoNLL-U", ".conllu", _CONLLU_SIGN.search, None, None, _CONLLU
    TEXT = "text", "plaintext", ".txt", PLAINTEXT_SIGN.search, read_lines, write_plaintext
    JSON = "json", "JSON", ".json", is_json, read_objects, write_json, _JSON
    CONLL2012 = "conll2012", "CoNLL-2012", ".conll", COLUMNS_SIGN.search, read_rows, write_columns, _COLUMNS
    JSONL = "jsonl", "JSON Lines", ".jsonl", is_json_lines, read_objects, write_json_lines, _LINES
    STANZA = "stanza", "Stanza's CoNLL-U", ".conllu", shows_stanza, None, None, _STANZA
    XML = "xml", "text with XML tags", ".txt", shows_xml, read_lines, write_xml, _XML
    LINKS = "links", "text with links", ".txt", shows_links, read_lines, write_links, _LINKS

    label: str
    extension: str
    recognizes: Callable[[str], object]  # true if a file's beginning shows this format
    read: "Reader"
    write: Callable[[Iterable[FlatDocument], bool], str]  # the documents, and whether they are blind
    traits: Traits

    def __new__(cls, name: str, *row: Any) -> Self:
        format = str.__new__(cls, name)
        format._value_ = name
        format.label, format.extension, format.recognizes, format.read, format.write, *traits = row
        format.traits = traits[0] if traits else Traits()
        return format

    @property
    def extensions(self) -> tuple[str, ...]:
        return (self.extension, *self.traits.more_extensions)

    @property
    def can_be_gold(self) -> bool:
        return self is Format.CONLLU or self.traits.read_spans is not None

    def fits(self, name: str) -> bool:
        """Whether a file's extension is one of this format's. `_conll` ends one, as in `.v4_gold_conll`."""
        _, dot, last = plain_name(name).lower().rpartition(".")
        return bool(dot) and "/" not in last and f".{last}".endswith(self.extensions)

    def is_among(self, formats: Collection["Format"]) -> bool:
        """Whether a track that names these formats accepts this one."""
        return self in formats or self.traits.dialect_of in formats

    @classmethod
    def of_name(cls, name: str) -> "Format | None":
        """The first format that a file's extension names, also below `.gz`, `.xz` or `.bz2`."""
        return next((format for format in cls if format.fits(name)), None)


def plain_name(name: str) -> str:
    """The name without `.gz`, `.xz` or `.bz2`."""
    return name.rpartition(".")[0] if name.lower().endswith(COMPRESSED_EXTENSIONS) else name
