r"""Any text as LaTeX that pdfLaTeX, XeLaTeX and LuaLaTeX all take, and can break into lines.

What every engine can set stays as it is. The rest becomes `\cbtext{script}{code points}{text}{stand-in}`:
the text where the font has all of it, else the stand-in. So nothing vanishes.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple

from scoring.limits import cached_if_short
from scoring.tables.render.latex_letters import script_of, stand_in, written

# All widths are in ems. No stretch without a break is wider than this, so any wider box can hold any text.
_UNBROKEN = 9
# How far apart forced breaks are. A break parts letters that would join, so those scripts get fewer.
_STEP, _JOINED_STEP = 3, 6
_JOINED = ("arabic", "devanagari")
_CODE_POINT = 4
_SEPARATORS = frozenset("_/.,:;+=|\\@&-")
_FREE_BREAK, _FORCED_BREAK = r"\allowbreak{}", r"\penalty500{}"
_LONGEST_LETTER = 5
_VIRAMA = 9
_FIGURE = re.compile(r"[0-9.]{1,9}")


class _Letter(NamedTuple):
    text: str
    script: str
    # The break before it, if any.
    gap: str


# A table asks about the same names and figures many times.
@cached_if_short
def escape(text: str) -> str:
    if _FIGURE.fullmatch(text):
        return text
    letters = _letters(text)
    marked = map(_Letter, letters, _scripts(letters), _gaps(letters))
    return "".join(_run(list(run), script) for script, run in groupby(marked, lambda letter: letter.script))


@cached_if_short
def width(text: str) -> float:
    """A generous guess in ems, for the engine that needs the most room."""
    if _FIGURE.fullmatch(text):
        return len(text) * _width("0")
    return sum(
        max(_width(letter), _CODE_POINT * stand_in(letter).count("[U+") if script_of(letter) else 0)
        for letter in _letters(text)
    )


def lines(text: str, room: float) -> int:
    """A generous guess at how many lines the text takes in a box of `room` ems."""
    needed = width(text)
    return 1 if needed <= room else ceil(needed / (room - _STEP / 2))


def scripts_in(source: str) -> set[str]:
    """The scripts that escaped text needs fonts for."""
    return set(re.findall(r"\\cbtext\{([a-z]+)\}", source))


def _letters(text: str) -> list[str]:
    """The text in pieces that no break may part: each character with its marks, or a conjunct."""
    # Controls and joiners have no shape of their own.
    text = " ".join(text.split())
    text = "".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cf", "Cs") and c != "\ufe0f")
    letters: list[str] = []
    for character in unicodedata.normalize("NFC", text):
        if letters and _joins(letters[-1], character):
            letters[-1] += character
        else:
            letters.append(character)
    return letters


def _joins(letter: str, character: str) -> bool:
    if not letter[0].isalpha() or len(letter) >= _LONGEST_LETTER:
        return False
    if unicodedata.category(character).startswith("M"):
        return True
    conjunct = unicodedata.combining(letter[-1]) == _VIRAMA and character.isalpha()
    return conjunct and script_of(character) == script_of(letter) != ""


def _width(letter: str) -> float:
    """Code points aside, which bring their own breaks."""
    base = unicodedata.normalize("NFD", letter)[0]
    if base.isascii():
        if base in " iljtfr.,:;'!()[]-":
            return 0.4
        return 1.1 if base in "MW@%&m" else 0.85 if base.isupper() or base in "w#+<=>" else 0.56
    if "\ufdf0" <= base <= "\ufdff" or base in "⸺⸻":  # Whole phrases, and the longest dashes.
        return _UNBROKEN
    if base in "ЩщЖжШшЮю":  # Up to four letters when transliterated.
        return 2.2
    script = script_of(letter)
    if script in ("arabic", "hebrew"):
        return 0.75
    return 1.2 * max(sum(not unicodedata.category(c).startswith("Mn") for c in letter), 1)


def _scripts(letters: Sequence[str]) -> list[str]:
    scripts = [script_of(letter) for letter in letters]
    # Words of one script stay together, so that right-to-left ones keep their order.
    for place in range(1, len(letters) - 1):
        if letters[place] == " " and scripts[place - 1] == scripts[place + 1]:
            scripts[place] = scripts[place - 1]
    return scripts


def _gaps(letters: Sequence[str]) -> Iterator[str]:
    """The break before each letter. A long word may break after a separator, and if need be anywhere."""
    for _, run in groupby(letters, lambda letter: letter == " "):
        word = list(run)
        if sum(map(_width, word)) <= _UNBROKEN:
            yield from [""] * len(word)
            continue
        starts = [place + 1 for place, letter in enumerate(word[:-1]) if letter in _SEPARATORS]
        for start, end in zip([0, *starts], [*starts, len(word)], strict=True):
            yield _FREE_BREAK if start else ""
            yield from _forced_gaps(word[start:end])


def _forced_gaps(part: Sequence[str]) -> Iterator[str]:
    """The break before each letter but the first."""
    too_wide = sum(map(_width, part)) > _UNBROKEN
    used = _width(part[0])
    for letter in part[1:]:
        step = _JOINED_STEP if script_of(letter) in _JOINED else _STEP
        breaks = too_wide and used + _width(letter) > step
        used = _width(letter) + (0 if breaks else used)
        yield _FORCED_BREAK if breaks else ""


def _run(letters: Sequence[_Letter], script: str) -> str:
    if not script:
        # TeX would join -- into a dash, and '' or ,, into quotation marks.
        source = "".join(letter.gap + written(letter.text) for letter in letters)
        return re.sub(r"([-',])(?=\1)", r"\1\\kern0pt", source)
    codes = "".join(f"{{{ord(c):X}}}" for c in dict.fromkeys("".join(x.text for x in letters)) if c != " ")
    text = "".join(letter.gap + letter.text for letter in letters)
    instead = "".join(letter.gap + stand_in(letter.text) for letter in letters)
    return rf"\cbtext{{{script}}}{{{codes}}}{{{text}}}{{{instead}}}"
