"""Reading the BibTeX that organizers paste."""

import re
import unicodedata
from typing import NamedTuple

from django.core.exceptions import ValidationError

ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
_LETTERS = dict(zip("ss ae AE oe OE aa AA o O l L i j".split(), "ßæÆœŒåÅøØłŁıȷ", strict=True))  # noqa: SIM905
_LETTERS |= {"textquoteleft": "‘", "textquoteright": "’", "textendash": "–", "textemdash": "—"}
_LETTERS |= {"textquotedblleft": "“", "textquotedblright": "”"}
LINKS = ("url", "doi")
_VENUES = ("booktitle", "journal", "howpublished", "school", "institution")
_FONTS = re.compile(r"\\(?:emph|text(?:it|bf|sc|tt|rm|sf)|url|em|it|bf|sc)(?![A-Za-z])\s*")
_LETTER = re.compile(rf"\\({'|'.join(_LETTERS)})(?![A-Za-z])\s*")
_ACCENT = re.compile(r"\\([`'^~=.\"]|[urHvdckb](?![A-Za-z]))\s*(?:\{\s*(\w)\s*\}|(\w))")
_GAP = r"(?:\s|%[^\n]*+)*+"
_START = re.compile(_GAP + r"@\s*(?!(?i:string|comment|preamble)\b)([A-Za-z]+)\s*\{\s*([^\s,{}]+)\s*")
_FIELD = re.compile(rf",{_GAP}([A-Za-z][A-Za-z0-9_-]*)\s*=\s*")
_END = re.compile(rf",?{_GAP}\}}{_GAP}")
_WORD, _JOIN = re.compile(r"[\w.:-]+"), re.compile(r"\s*#\s*")


class Entry(NamedTuple):
    kind: str
    key: str
    # Each is text, in which braces only keep capitals or hold a name together.
    fields: dict[str, str]
    # Its braces are text too.
    literal: bool = False


class Unreadable(ValueError):
    def __init__(self, text: str, place: int, wanted: str) -> None:
        line = text.count("\n", 0, place) + 1
        super().__init__(f"This BibTeX cannot be read: line {line} needs {wanted}.")


def read(text: str) -> list[Entry]:
    """The entries, or none if this is a reference in plain text. Raises Unreadable."""
    if not re.match(_GAP + "@", text):
        return []
    entries, place = [], 0
    while place < len(text):
        if not (start := _START.match(text, place)):
            raise Unreadable(text, place, "the start of an entry, such as @article{key,")
        fields, place = {}, start.end()
        while field := _FIELD.match(text, place):
            value, place = _value(text, field.end())
            name = field[1].lower()
            fields[name] = value.strip() if name in LINKS else _decoded(value)
        if not (end := _END.match(text, place)):
            raise Unreadable(text, place, "a comma and another field, or the entry's closing brace")
        entries.append(Entry(start[1].lower(), start[2], fields))
        place = end.end()
    return entries


def reference(entry: Entry) -> str:
    """The entry as a line in a list of references."""
    known = {name: text if entry.literal else re.sub("[{}]", "", text) for name, text in entry.fields.items()}
    people = entry.fields.get("author") or entry.fields.get("editor", "")
    *others, last = map(_person, outside_braces(people, " and "))
    pages = known.get("pages") and "pages " + known["pages"].replace("--", "–")
    venue = ", ".join(filter(None, [*map(known.get, (*_VENUES, "volume")), pages, known.get("address")]))
    names = " and ".join(filter(None, [", ".join(others), last]))
    parts = filter(
        None, [names, *map(known.get, ("year", "title")), venue, *map(known.get, ("publisher", "note"))]
    )
    link = known.get("url") or known.get("doi", "")
    return " ".join([*(part if part[-1] in ".?!" else f"{part}." for part in parts), link]).strip()


def outside_braces(text: str, separator: str) -> list[str]:
    """The text, split wherever the separator is not within braces."""
    parts, start, depth = [], 0, 0
    for found in re.finditer(f"[{{}}]|{separator}", text, re.IGNORECASE):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if not depth and found[0] != "}":
            parts.append(text[start : found.start()])
            start = found.end()
    return [*parts, text[start:]]


def _person(name: str) -> str:
    """First name first, and without braces."""
    return re.sub("[{}]", "", " ".join(reversed(outside_braces(name, ", "))))


def validate(text: str) -> None:
    try:
        read(text)
    except Unreadable as error:
        raise ValidationError(str(error)) from None


def _value(text: str, place: int) -> tuple[str, int]:
    """A field's parts, joined, and where the next thing starts."""
    value = ""
    while True:
        if word := _WORD.match(text, place):
            value, place = value + word[0], word.end()
        else:
            end = _closing(text, place)
            value, place = value + text[place + 1 : end], end + 1
        if not (join := _JOIN.match(text, place)):
            return value, len(text) - len(text[place:].lstrip())
        place = join.end()


def _closing(text: str, start: int) -> int:
    closer = {"{": "}", '"': '"'}.get(text[start : start + 1])
    depth = 0
    for place in range(start + 1, len(text)) if closer else ():
        if text[place] == closer and not depth:
            return place
        depth += {"{": 1, "}": -1}.get(text[place], 0)
        if depth < 0:
            break
    raise Unreadable(text, start, "a value in matching braces or straight quotes")


def _decoded(value: str) -> str:
    r"""Nov{\'a}k \& \emph{Co} becomes Novák & {Co}. Any other command stays as it is, and counts as text."""

    def accented(found: re.Match[str]) -> str:
        letter = (found[2] or found[3]).replace("ı", "i").replace("ȷ", "j")
        return unicodedata.normalize("NFC", letter + ACCENTS[found[1]])

    value = _ACCENT.sub(accented, _LETTER.sub(lambda found: _LETTERS[found[1]], _FONTS.sub("", value)))
    value = re.sub(r"\{([^\x00-\x7f])\}", r"\1", re.sub(r"\\([&%#_$ ])", r"\1", value))
    return " ".join(value.replace("~", " ").replace("``", "“").replace("''", "”").split())
