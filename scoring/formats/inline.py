"""The two formats with inline tags: `<e1>a kite</e1>` and `[a kite](#cluster_1)`. The cleaner reads them."""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from scoring.corpus.flat import FlatDocument
from scoring.corpus.markup import ELEMENT, LINK_END
from scoring.formats.plaintext import PLAINTEXT_SIGN

_ELEMENT = re.compile(ELEMENT, re.I)
_LINK_END = re.compile(LINK_END, re.I)
_MARKDOWN = re.compile(r"[\[\]\\]")
_OTHER_FORMAT = re.compile(
    r"""(?:\t[^\t\n]*){9}|^#begin document|[{,]\s*["'](?:\w*clusters\w*|tokens)["']\s*:""", re.M
)
_Span = tuple[int, int, str]  # the first token, the last, and the entity's label


def shows_xml(start: str) -> bool:
    """Whether a file's beginning has more of these tags than of any other kind."""
    return _outnumbers(_numbered_elements(start), len(_LINK_END.findall(start)), start)


def shows_links(start: str) -> bool:
    return _outnumbers(len(_LINK_END.findall(start)), _numbered_elements(start), start)


def _numbered_elements(text: str) -> int:
    return sum(bool(found["number"] or found["rest"]) for found in _ELEMENT.finditer(text))


def _outnumbers(own: int, rival: int, start: str) -> bool:
    return own > max(rival, len(PLAINTEXT_SIGN.findall(start))) and not _OTHER_FORMAT.search(start)


def write_xml(documents: Iterable[FlatDocument], blind: bool = False) -> str:
    def escaped(token: str) -> str:
        return html.escape(token, quote=False) if "<" in token or ("&" in token and ";" in token) else token

    return "".join(_line(d, _spans(d), escaped, "<{}>".format, "</{}>".format) for d in documents)


def write_links(documents: Iterable[FlatDocument], blind: bool = False) -> str:
    """Links can only nest, so a mention that crosses an earlier one is left out."""

    def escaped(token: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", token)

    def end(label: str) -> str:
        return f"](#cluster_{label.removeprefix('e')})"

    return "".join(_line(d, uncrossed(_spans(d)), escaped, lambda _: "[", end) for d in documents)


def _spans(document: FlatDocument) -> list[_Span]:
    spans = [(*span, label) for label, chain in document.entities.items() for span in chain]
    return sorted(spans, key=lambda span: (span[0], -span[1]))


def uncrossed(spans: Iterable[_Span]) -> Iterator[_Span]:
    """Of spans in the order in which they open, those that cross no earlier one."""
    ends: list[int] = []
    for span in spans:
        while ends and ends[-1] < span[0]:
            ends.pop()
        if not ends or span[1] <= ends[-1]:
            ends.append(span[1])
            yield span


def _line(
    document: FlatDocument,
    spans: Iterable[_Span],
    escaped: Callable[[str], str],
    start: Callable[[str], str],
    end: Callable[[str], str],
) -> str:
    before: dict[int, str] = defaultdict(str)
    after: dict[int, str] = defaultdict(str)
    for first, last, label in spans:
        before[first] += start(label)
        after[last] = end(label) + after[last]
    tokens = (f"{before.get(at, '')}{escaped(t)}{after.get(at, '')}" for at, t in enumerate(document.tokens))
    return " ".join(tokens) + "\n"
