"""An answer beside gold, marked up and cut into pages. No model is imported, so job processes may use it."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from html import escape
from itertools import zip_longest
from typing import NamedTuple, Self

from leaderboard.storage import corpora
from leaderboard.storage.scored import StoredAnswer
from scoring.analysis.marking import DocumentComparison, Mark, MarkedMention, Token, compare_document
from scoring.corpus.collector import collector_paused
from scoring.corpus.heads import gold_for
from scoring.metrics.counts import Counts, conll_f1
from scoring.settings import SCORER_VERSION, Setting

# Raise the second number when the markup changes, so that stored pages are made again.
VERSION = f"{SCORER_VERSION}.1"
SENTENCES_A_PAGE = 100
# Of markup, on both sides together.
CHARACTERS_A_PAGE = 250_000
_LONGEST_WORD = 1000
# Colour tells entities apart, so mistakes need signs of their own.
SIGNS = {Mark.MISSED: "−", Mark.SPURIOUS: "+", Mark.WRONG_LINK: "≠"}
_TALLIED = (Mark.CORRECT, Mark.MISSED, Mark.SPURIOUS, Mark.WRONG_LINK)
_GOLDEN_ANGLE = 137.508


class Line(NamedTuple):
    """A sentence, counted from 1, with both sides as HTML."""

    number: int
    gold: str
    answer: str


@dataclass(frozen=True, slots=True)
class Page:
    document: int
    part: int
    lines: list[Line]
    # The rest is of the whole document.
    parts: int
    sentences: int
    right_to_left: bool
    marks: dict[str, int]
    # None where neither side has a mention that this setting scores.
    conll: float | None

    @property
    def tally(self) -> list[tuple[Mark, str, int]]:
        return [(mark, SIGNS.get(mark, ""), self.marks[mark]) for mark in _TALLIED]

    @property
    def last_sentence(self) -> int:
        return self.lines[-1].number if self.lines else 0

    def html(self, *, highlighted: int | None) -> str:
        """A row for each line. It is built here, since a template's loop is slow."""
        direction = "rtl" if self.right_to_left else "ltr"
        rows, before = [], 0
        for number, gold, answer in self.lines:
            marks = f' id="s{number}"' * (number != before) + ' aria-current="location"' * (
                number == highlighted
            )
            rows.append(
                f'<div{marks}><small>{number}</small><p dir="{direction}" data-side="Gold">{gold}</p>'
                f'<p dir="{direction}" data-side="Answer">{answer}</p></div>'
            )
            before = number
        return "\n".join(rows)

    def to_bytes(self) -> bytes:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return zlib.compress(json.dumps(values, ensure_ascii=False).encode())

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        values = json.loads(zlib.decompress(data))
        return cls(**values | {"lines": [Line(*line) for line in values["lines"]]})


class Prepared(NamedTuple):
    document_ids: list[str]
    # The fields of each ViewerPage: document, part, last sentence and content.
    pages: list[tuple[int, int, int, bytes]]


def prepare(stored: StoredAnswer, counts: bytes, setting_name: str) -> Prepared:
    """Every page of one dataset. A document's score comes from the result's own `counts`."""
    setting = Setting.parse(setting_name)
    scores = conll_f1(Counts.from_bytes(counts).conll_counts(setting)).tolist()
    pages: list[tuple[int, int, int, bytes]] = []
    with collector_paused():
        answer = corpora.load_answer(stored)
        gold = gold_for(corpora.read(stored.gold), answer)
        documents = zip(gold.documents, answer.documents, scores, strict=True)
        for number, (expected, predicted, score) in enumerate(documents, 1):
            made = _pages(number, compare_document(expected, predicted, setting), score)
            pages += ((number, page.part, page.last_sentence, page.to_bytes()) for page in made)
    return Prepared([document.id for document in gold.documents], pages)


def _pages(document: int, comparison: DocumentComparison, score: float) -> Iterator[Page]:
    gold, answer = comparison.gold, comparison.answer
    marks = {mark.value: (gold if mark is Mark.MISSED else answer).count(mark) for mark in _TALLIED}
    parts = list(_cut(_lines(comparison)))
    for part, lines in enumerate(parts, 1):
        yield Page(
            document,
            part,
            lines,
            parts=len(parts),
            sentences=len(gold.sentences),
            right_to_left=comparison.right_to_left,
            marks=marks,
            conll=score if any(marks.values()) else None,
        )


def _cut(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """A page ends when it is full, and after every hundredth sentence, so that `?page=` keeps its meaning.

    With 250 sentences, of which the first 60 fill a page: 1-60, 61-100, 101-200, 201-250.
    """
    page: list[Line] = []
    size = 0
    for line in lines:
        added = len(line.gold) + len(line.answer)
        next_hundred = page and line.number > page[-1].number and page[-1].number % SENTENCES_A_PAGE == 0
        if page and (next_hundred or size + added > CHARACTERS_A_PAGE):
            yield page
            page, size = [], 0
        page.append(line)
        size += added
    yield page


def _lines(comparison: DocumentComparison) -> Iterator[Line]:
    """One for each sentence, or several for a sentence that would overfill a page."""
    pairs = zip(comparison.gold.sentences, comparison.answer.sentences, strict=True)
    for number, pair in enumerate(pairs, 1):
        for gold, answer in zip_longest(*map(_stretches, pair), fillvalue=""):
            yield Line(number, gold, answer)


def _stretches(sentence: Sequence[Token]) -> Iterator[str]:
    held: list[str] = []
    size = 0
    for piece in _pieces(sentence):
        if held and size + len(piece) > CHARACTERS_A_PAGE // 2:
            yield "".join(held)
            held, size = [], 0
        held.append(piece)
        size += len(piece)
    yield "".join(held)


def _pieces(sentence: Sequence[Token]) -> Iterator[str]:
    """Mentions may cross, so they are drawn as brackets around words, not as nested elements."""
    for token in sentence:
        yield from (_span(mention, "edge", "[") for mention in token.opens)
        word = escape(token.text[:_LONGEST_WORD]) + "…" * (len(token.text) > _LONGEST_WORD)
        if token.is_empty:
            word = f'<bdi class="zero" title="A zero">{word}</bdi>'
        yield _span(token.inside[-1], "words", word) if token.inside else word
        for mention in token.closes:
            sign = f'<span class="sign">{SIGNS[mention.mark]}</span>' if mention.mark in SIGNS else ""
            yield _span(mention, "edge", f"]<sub>{mention.entity}</sub>{sign}")
        closed = set(map(id, token.closes))
        going_on = next((mention for mention in reversed(token.inside) if id(mention) not in closed), None)
        yield _span(going_on, "words", " ") if going_on else " "


def _span(mention: MarkedMention, part: str, content: str) -> str:
    return (
        f'<span class="mention {part} {mention.mark}" data-entity="{mention.entity}" '
        f'style="--hue:{mention.entity * _GOLDEN_ANGLE % 360:.0f}" '
        f'title="Entity {mention.entity}: {mention.mark.label.lower()}">{content}</span>'
    )
