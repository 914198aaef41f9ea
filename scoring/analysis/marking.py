"""One document's gold and predicted mentions side by side, each marked as right or wrong."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from scoring.corpus.model import Document, Mention, Row, is_empty, sentence_of
from scoring.matching.arrays import count_pairs
from scoring.matching.assignment import Candidates, official_assignment
from scoring.metrics.evaluate import matched_mentions
from scoring.settings import Match, Setting

_PRIMARY = Setting()
_ZERO = "∅"


class Mark(StrEnum):
    CORRECT = "correct"
    MISSED = "missed"  # in gold only
    SPURIOUS = "spurious"  # in the answer only
    WRONG_LINK = "wrong-link"  # in both, but in entities that do not stand for each other
    UNSCORED = "unscored"  # a singleton, in a setting that leaves them out

    @property
    def label(self) -> str:
        return {Mark.WRONG_LINK: "Wrongly linked", Mark.UNSCORED: "Singleton, not scored"}.get(
            self, self.value.capitalize()
        )


@dataclass(frozen=True, slots=True)
class MarkedMention:
    entity: int  # from 1; a predicted entity has the number of the gold entity that it stands for
    mark: Mark
    text: str
    mention: Mention


@dataclass(frozen=True, slots=True)
class Token:
    """A word or an empty node. Each part of a discontinuous mention opens and closes."""

    text: str
    is_empty: bool
    opens: tuple[MarkedMention, ...]  # outermost first
    closes: tuple[MarkedMention, ...]  # innermost first
    inside: tuple[MarkedMention, ...]  # all that cover it, outermost first


@dataclass(frozen=True, slots=True)
class Side:
    sentences: tuple[tuple[Token, ...], ...]
    mentions: tuple[MarkedMention, ...]

    def count(self, mark: Mark) -> int:
        return sum(mention.mark is mark for mention in self.mentions)


@dataclass(frozen=True, slots=True)
class DocumentComparison:
    id: str
    right_to_left: bool
    gold: Side
    answer: Side


_Key = tuple[tuple[int, ...], int | None]


class _Annotation:
    """One side's entities as scoring sees them: without copies, and maybe without singletons."""

    def __init__(self, document: Document, setting: Setting) -> None:
        self.document, self._setting = document, setting
        self.entities = [{self.key(m): m for m in entity.mentions} for entity in document.entities]
        self._scored = [setting.singletons or len(entity) > 1 for entity in self.entities]
        # A mention in several entities counts as belonging to the last.
        self._owners = {
            key: index for index, entity in enumerate(self.entities) if self._scored[index] for key in entity
        }

    def key(self, mention: Mention) -> _Key:
        return mention.nodes, mention.head if self._setting.match is Match.HEAD else None

    def owner(self, mention: Mention) -> int:
        return self._owners[self.key(mention)]

    def side(self, numbers: Sequence[int], partners: Mapping[_Key, int], unmatched: Mark) -> Side:
        """`partners` gives each matched mention the number of its entity on the other side."""
        nodes = self.document.nodes()
        marked = []
        for entity, number, scored in zip(self.entities, numbers, self._scored, strict=True):
            for key, mention in entity.items():
                if not scored:
                    mark = Mark.UNSCORED
                elif key not in partners:
                    mark = unmatched
                else:
                    mark = Mark.CORRECT if partners[key] == number else Mark.WRONG_LINK
                text = " ".join(_text(nodes[node]) for node in mention.nodes)
                marked.append(MarkedMention(number, mark, text, mention))
        marked.sort(key=lambda m: (m.mention.nodes[0], -m.mention.nodes[-1]))
        return Side(_sentences(nodes, marked), tuple(marked))


def compare_document(gold: Document, answer: Document, setting: Setting = _PRIMARY) -> DocumentComparison:
    """Mentions are matched as in scoring; entities one to one, for the most matched mentions in common."""
    expected, predicted = _Annotation(gold, setting), _Annotation(answer, setting)
    pairs = matched_mentions(gold, answer, setting)
    gold_numbers = range(1, len(expected.entities) + 1)
    counterparts = _counterparts((expected.owner(g), predicted.owner(a)) for g, a in pairs)
    unused = iter(range(gold_numbers.stop, gold_numbers.stop + len(predicted.entities)))
    numbers = [
        gold_numbers[counterparts[index]] if index in counterparts else next(unused)
        for index in range(len(predicted.entities))
    ]
    gold_partners = {expected.key(g): numbers[predicted.owner(a)] for g, a in pairs}
    answer_partners = {predicted.key(a): gold_numbers[expected.owner(g)] for g, a in pairs}
    return DocumentComparison(
        gold.id,
        _is_right_to_left(gold),
        expected.side(gold_numbers, gold_partners, Mark.MISSED),
        predicted.side(numbers, answer_partners, Mark.SPURIOUS),
    )


def _counterparts(links: Iterable[tuple[int, int]]) -> dict[int, int]:
    """The gold entity that each predicted one stands for, given the (gold, predicted) of each match."""
    pairs = np.array(list(links), dtype=np.int64).reshape(-1, 2)
    gold, rows = np.unique(pairs[:, 0], return_inverse=True)
    predicted, columns = np.unique(pairs[:, 1], return_inverse=True)
    rows, columns, shared = count_pairs(rows, columns)
    # A novel has some 10,000 entities a side, and their whole matrix would take gigabytes.
    candidates = Candidates(rows, columns, shared.astype(float))
    chosen = official_assignment(candidates, np.zeros_like(gold), np.zeros_like(predicted))
    return dict(zip(predicted[columns[chosen]].tolist(), gold[rows[chosen]].tolist(), strict=True))


def _text(row: Row) -> str:
    return _ZERO if row.is_empty and row.form in ("_", "") else row.form


def _sentences(nodes: Mapping[int, Row], marked: Sequence[MarkedMention]) -> tuple[tuple[Token, ...], ...]:
    covering: defaultdict[int, list[int]] = defaultdict(list)
    for index, found in enumerate(marked):
        for node in found.mention.nodes:
            covering[node].append(index)
    sentences: defaultdict[int, list[Token]] = defaultdict(list)
    order = list(nodes)
    for before, node, after in zip([-1, *order], order, [*order[1:], -1], strict=False):
        here = covering[node]
        token = Token(
            _text(nodes[node]),
            is_empty(node),
            opens=tuple(marked[i] for i in here if i not in covering[before]),
            closes=tuple(marked[i] for i in reversed(here) if i not in covering[after]),
            inside=tuple(marked[i] for i in here),
        )
        sentences[sentence_of(node)].append(token)
    return tuple(map(tuple, sentences.values()))


def _is_right_to_left(document: Document) -> bool:
    """By the majority of letters, so that a Latin name at the start does not turn the text around."""
    text = "".join(sentence.spelling for sentence in document.sentences)
    directions = Counter(map(unicodedata.bidirectional, text))
    return directions["R"] + directions["AL"] > directions["L"]
