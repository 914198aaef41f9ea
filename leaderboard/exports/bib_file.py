"""Entries as a .bib file. Whatever they hold is written as text, so that it compiles and runs nothing."""

import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import quote

from leaderboard.bibtex import ACCENTS, LINKS, Entry, outside_braces
from scoring.tables.render.latex_floats import macros
from scoring.tables.render.latex_letters import script_of, written
from scoring.tables.render.latex_text import escape

_COMMANDS = {mark: command for command, mark in ACCENTS.items()}
_MONTHS = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")
# BibTeX counts \{ as a brace.
_BRACES = {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
# An abstract is long and never printed, and a crossref to an absent entry is an error.
_LEFT_OUT = ("abstract", "crossref")


def to_bib(entries: Iterable[Entry]) -> str:
    source = "\n".join(map(_entry, entries))
    needed = "".join(macros(source))
    return (f"@preamble{{{{{needed}}}}}\n\n" if needed else "") + source


def _entry(entry: Entry) -> str:
    fields = (f"  {name} = {_value(entry, name)}" for name in entry.fields if name not in _LEFT_OUT)
    return ",\n".join([f"@{entry.kind}{{{entry.key}", *fields]) + "\n}\n"


def _value(entry: Entry, name: str) -> str:
    text = entry.fields[name]
    if name in LINKS:
        return "{" + quote(re.sub(r"[{}\\]", "", text), safe="/:?=&%#+,;@()") + "}"
    if name == "month" and _MONTHS.fullmatch(text):
        return text
    if name in ("author", "editor"):
        text = " and ".join(map(_person, outside_braces(text, r" and ")))
    source = re.sub(r"[^ -~]+|[^A-Za-z0-9 ]", lambda found: _letters(found[0], entry.literal), text)
    # The inner braces keep a title's capitals.
    return "{{" + source + "}}" if entry.literal and name == "title" else "{" + source + "}"


def _person(name: str) -> str:
    """BibTeX refuses a name that ends in a comma, or has more than two."""
    name = name.strip(", ")
    return f"{{{name}}}" if len(outside_braces(name, ",")) > 3 else name


def _letters(run: str, literal: bool) -> str:
    if run in _BRACES:
        return _BRACES[run] if literal else run
    if run.isascii() and run.isprintable():
        # A signature is wider than a column of a paper.
        return written(run) + r"\allowbreak{}" * (run == "|")
    if any(map(script_of, run)) or not run.isprintable():
        # Within two pairs of braces, no style changes the case of a command.
        return "{{" + escape(run) + "}}"
    return "".join(map(_accented, run))


def _accented(letter: str) -> str:
    """BibTeX reads bytes. Only in this form can it sort a letter, or cut a name to its initial."""
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if not marks:
        return "{" + written(letter) + "}"
    dotless = "\\" * (base in "ij")
    return f"{{\\{_COMMANDS[marks[0]]}{{{dotless}{base}}}}}"
