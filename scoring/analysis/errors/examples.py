"""Errors in their text: the tag of a mention's head, and a mention in its sentence."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Any, Literal, Self

import numpy as np

from scoring.analysis.errors.steps import NONE, Errors
from scoring.corpus.heads import Tree
from scoring.corpus.model import SENTENCE_SHIFT, Corpus, Mention, Row, sentence_of
from scoring.matching.arrays import Ints, is_first
from scoring.matching.sides import Side
from scoring.metrics.comparison import Comparison

ZERO, UNKNOWN = "zero", "unknown"
UNIVERSAL_TAGS = (
    *("NOUN", "PRON", "PROPN", "DET", "ADJ", "VERB", "ADV", "NUM"),
    *("ADP", "AUX", "CCONJ", "INTJ", "PART", "PUNCT", "SCONJ", "SYM", "X"),
)
TAGS = (*UNIVERSAL_TAGS, ZERO, UNKNOWN)

# A longer stretch of a sentence, inside a mention or around it, loses its middle or its far end.
_MOST_WORDS = 14
_MOST_LETTERS = 40

Source = Literal["gold", "answer"]


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A mention in its sentence."""

    source: Source
    sentence: int  # from 1, in its document
    parts: tuple[str, ...]  # outside the mention and inside it by turns, starting outside
    head: str = ""  # given in a span error, where it may be all that differs

    @property
    def mention(self) -> str:
        return " … ".join(self.parts[1::2])

    @property
    def text(self) -> str:
        return " ".join(f"[{part}]" if index % 2 else part for index, part in enumerate(self.parts) if part)

    @property
    def described(self) -> str:
        return f"{self.source}, sentence {self.sentence}: {self.text}" + f" (head: {self.head})" * bool(
            self.head
        )


@dataclass(frozen=True, slots=True)
class Example:
    dataset: str
    document: str
    document_number: int  # from 1
    sentence: int  # where the error is
    upos: str
    size: int  # the mentions that it bears on
    excerpts: tuple[Excerpt, ...]  # in reading order; for a span error, gold's and then the answer's

    def as_dict(self) -> dict[str, Any]:
        fields = ("dataset", "document", "document_number", "sentence", "upos", "size")
        excerpts = [
            {name: getattr(e, name) for name in ("source", "sentence", "mention", "text", "head")}
            | {"parts": [*e.parts]}
            for e in self.excerpts
        ]
        return {name: getattr(self, name) for name in fields} | {"excerpts": excerpts}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        excerpts = tuple(
            Excerpt(e["source"], e["sentence"], tuple(e["parts"]), e["head"]) for e in data["excerpts"]
        )
        return cls(**{**data, "excerpts": excerpts})


class Text:
    """The words of one dataset's gold and answer."""

    def __init__(self, dataset: str, gold: Corpus, answer: Corpus) -> None:
        self._dataset, self._corpora = dataset, {"gold": gold, "answer": answer}
        self._starts = np.array([*accumulate((len(d.sentences) for d in gold.documents), initial=0)])
        self._nodes: dict[tuple[int, int], dict[int, Row]] = {}

    def tags(self, comparison: Comparison, errors: Errors) -> list[str]:
        """For each error, gold's UPOS of the head of the mention at fault, or ZERO, or UNKNOWN."""
        side, members = _at_fault(comparison, errors)
        rows, documents = side.rows[members].tolist(), self._documents(side, members).tolist()
        return [self._tag(d, side.table.mentions[row]) for d, row in zip(documents, rows, strict=True)]

    def examples(self, comparison: Comparison, errors: Errors, most: int) -> tuple[Example, ...]:
        """The largest errors, from different documents as long as there are any."""
        side, members = _at_fault(comparison, errors)
        source: Source = "gold" if side is comparison.gold else "answer"
        documents = self._documents(side, members)
        order = np.lexsort((side.table.rank[side.rows[members]], -errors.size))
        leads = is_first(documents[order])
        found = []
        for index in np.concatenate([order[leads], order[~leads]])[:most].tolist():
            member, document = int(members[index]), int(documents[index])
            shown = sorted({member, int(errors.beside[index])} - {NONE})
            is_span = source == "gold" and errors.answer[index] != NONE
            excerpts = [self._excerpt(source, side, each, headed=is_span) for each in shown]
            if is_span:
                excerpts.append(
                    self._excerpt("answer", comparison.answer, int(errors.answer[index]), headed=True)
                )
            mention = side.table.mentions[side.rows[member]]
            place = self._corpora["gold"].documents[document].id, document + 1, mention.sentence + 1
            size = int(errors.size[index])
            found.append(Example(self._dataset, *place, self._tag(document, mention), size, tuple(excerpts)))
        return tuple(found)

    def _documents(self, side: Side, members: Ints) -> Ints:
        # Not the table's own column, in which documents with one id are one.
        return (
            np.searchsorted(self._starts, side.table.head[side.rows[members]] >> SENTENCE_SHIFT, "right") - 1
        )

    def _tag(self, document: int, mention: Mention) -> str:
        if mention.is_zero and not mention.lacks_head:
            return ZERO
        if (key := (document, mention.sentence)) not in self._nodes:
            self._nodes[key] = self._corpora["gold"].documents[document].nodes(mention.sentence)
        nodes, head = self._nodes[key], mention.head
        if mention.lacks_head:
            if not any(row.head.isdigit() for row in nodes.values()):
                return UNKNOWN
            head = Tree(mention.sentence, nodes.values()).head(
                [n for n in mention.nodes if n in nodes] or [head]
            )
        return nodes[head].upos if head in nodes and nodes[head].upos in UNIVERSAL_TAGS else UNKNOWN

    def _excerpt(self, source: Source, side: Side, member: int, *, headed: bool) -> Excerpt:
        mention = side.table.mentions[side.rows[member]]
        document = self._corpora[source].documents[int(self._documents(side, np.array([member]))[0])]
        inside = set(mention.nodes)
        nodes: dict[int, Row] = {}
        for sentence in range(sentence_of(mention.nodes[0]), sentence_of(mention.nodes[-1]) + 1):
            nodes |= document.nodes(sentence)
        runs = [[_form(nodes[node]) for node in run] for _, run in groupby(nodes, inside.__contains__)]
        before = [] if next(iter(nodes)) in inside else runs.pop(0)
        after = [] if next(reversed(nodes)) in inside else runs.pop()
        half = _MOST_WORDS // 2
        parts = (
            ["…", *before[-_MOST_WORDS:]] if len(before) > _MOST_WORDS else before,
            *([*run[:half], "…", *run[-half:]] if len(run) > _MOST_WORDS + 1 else run for run in runs),
            [*after[:_MOST_WORDS], "…"] if len(after) > _MOST_WORDS else after,
        )
        head = _form(nodes[mention.head]) if headed and not mention.lacks_head else ""
        return Excerpt(source, mention.sentence + 1, tuple(map(" ".join, parts)), head)


def _at_fault(comparison: Comparison, errors: Errors) -> tuple[Side, Ints]:
    """A span error is at fault on both sides, and is described by gold's mention."""
    return (comparison.answer, errors.answer) if NONE in errors.gold else (comparison.gold, errors.gold)


def _form(row: Row) -> str:
    form = "∅" if row.is_empty else row.form
    return form if len(form) <= _MOST_LETTERS else f"{form[:_MOST_LETTERS]}…"
