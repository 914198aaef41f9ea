"""Comparing words whatever their case, accents and spacing.

Text is cut into *units*: runs of letters and digits, single marks of punctuation, and single characters
of scripts that use no spaces. `café,` and `Cafe ,` have the same units, so glued and split words still
match. Each distinct unit is one character of a coded string, which rapidfuzz and slicing handle quickly.
"""

import re
import sys
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, compress, count, repeat
from operator import not_

# Thai and Lao, Tibetan, Myanmar, Khmer, kana and Han.
_SPACELESS = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
SPACELESS = re.compile(f"[{_SPACELESS}]")
_UNIT = re.compile(rf"[^\W_{_SPACELESS}]+|[^\s_]")

UNKNOWN = "\0"
BOUNDARY = "\1"
SEED = 3


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letters = unicodedata.normalize("NFKD", chr(code)).casefold()
        self[code] = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Mc", "Me", "Cf"))
        return self[code]


_FOLDING = _Folding(
    {ord(c): plain for plain, fancy in (('"', "“”„«»"), ("'", "‘’‚`"), ("-", "‐‑–—−")) for c in fancy}
)


def units(form: str) -> list[str]:
    """A form's units: `Café,` gives `cafe` and `,`. Never empty, so that every word takes up room."""
    if form.isascii() and form.isalnum():
        return [form.lower()]
    return _UNIT.findall(form.translate(_FOLDING)) or ["_"]


def key(form: str) -> str:
    return "".join(units(form))


def is_punctuation(form: str) -> bool:
    return not any(character.isalnum() for character in form)


class Coded:
    """A row of words as a string of units."""

    def __init__(self, codes: Sequence[str]) -> None:
        self.text = "".join(codes)
        lengths = [*map(len, codes)]  # an array is filled sooner from a list
        self.lengths = array("i", lengths)
        self.starts = array("i", [*accumulate(lengths, initial=0)])  # one more than there are words


class Seeds:
    """Where each seed, three units in a row, occurs in a coded text. Two arrays keep it small."""

    def __init__(self, text: str) -> None:
        numbers = [_number(text[start : start + SEED]) for start in range(len(text) - SEED + 1)]
        self._places = array("i", sorted(range(len(numbers)), key=numbers.__getitem__))
        self._numbers = array("q", sorted(numbers))

    def places(self, seed: str) -> Sequence[int]:
        if len(seed) < SEED or UNKNOWN in seed:
            return ()
        first = bisect_left(self._numbers, number := _number(seed))
        return memoryview(self._places)[first : bisect_right(self._numbers, number, first)]


def _number(seed: str) -> int:
    return ord(seed[0]) << 42 | ord(seed[1]) << 21 | ord(seed[2])


class Alphabet:
    """The input's units. A unit of the answer that is not among them matches nothing."""

    def __init__(self, forms: Iterable[str]) -> None:
        self._units: dict[str, str] = {}
        self.codes = {form: "".join(map(self._learn, units(form))) for form in dict.fromkeys(forms)}

    def _learn(self, unit: str) -> str:
        return self._units.setdefault(unit, chr(2 + len(self._units) % (sys.maxunicode - 1)))

    def encode(self, forms: Sequence[str], fused: Mapping[str, Sequence[str]]) -> Coded:
        """An answer's words. `fused` gives the words of each multi-word token, by its key."""
        codes = [*map(self.codes.get, forms, repeat(""))]
        spelt: dict[str, str] = {}
        for place in [*compress(count(), map(not_, codes))]:
            form = forms[place]
            codes[place] = spelt.get(form) or spelt.setdefault(form, self._spelt(form, fused))
        return Coded(codes)

    def _spelt(self, form: str, fused: Mapping[str, Sequence[str]]) -> str:
        """The code of a form that the input lacks. A multi-word token gets its words' codes."""
        parts = units(form)
        parts = [whole] if (whole := "".join(parts)) in fused else parts
        return "".join(
            self._units.get(unit)
            or "".join(self.codes.get(w, UNKNOWN) for w in fused.get(unit, ()))
            or UNKNOWN
            for unit in parts
        )
