"""Annotation as most of the field keeps it: clusters of spans over a document's words."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scoring.corpus.model import Document, Entity, Mention, Sentence, position

_BLANKS = "\t_" * 8


class WordSpan(NamedTuple):
    first: int  # words count from 0, through the document
    last: int  # inclusive
    line: int = 0  # where it opens in the file


@dataclass(frozen=True, slots=True)
class SpanDocument:
    id: str | None  # None if the file names none
    sentences: Sequence[Sequence[str]] | None  # None if the file has no words; `_` is a masked word
    clusters: Mapping[str, Sequence[WordSpan]]  # by entity id; a repeated span belongs to the first
    line: int = 0  # where it begins in the file

    @property
    def words(self) -> list[str]:
        return [word for sentence in self.sentences or () for word in sentence]


def bare_sentences(
    sentences: Iterable[Sequence[str]], line: int, opening: Sequence[str], first_id: int
) -> tuple[Sentence, ...]:
    """Sentences that have words and no trees. `opening` is the comments above the first."""
    made: list[Sentence] = []
    for words in filter(None, sentences):
        spelling = "\t".join(words)
        if "" in words or "\n" in spelling or "\r" in spelling or spelling.count("\t") >= len(words):
            words = ["_".join(word.split()) or "_" for word in words]
            spelling = "\t".join(words)
        body = "\n".join([f"{number}\t{word}{_BLANKS}" for number, word in enumerate(words, 1)])
        name = str(first_id + len(made))
        comments = (*(() if made else opening), f"# sent_id = {name}")
        made.append(Sentence(name, comments, body, line, unicodedata.normalize("NFC", spelling), ()))
    return tuple(made)


def word_positions(sentences: Iterable[Sentence]) -> list[int]:
    """The position of each of a document's words."""
    step = position(0, 1)
    positions: list[int] = []
    for index, sentence in enumerate(sentences):
        positions += range(position(index, 1), position(index, sentence.word_count + 1), step)
    return positions


def with_clusters(document: Document, clusters: Mapping[str, Sequence[WordSpan]]) -> Document:
    """The document's words with these mentions, which must lie within it. They name no heads."""
    positions = tuple(word_positions(document.sentences))
    entities = (
        Entity(
            name,
            tuple(
                Mention(positions[first : last + 1], positions[first], line, last > first)
                for first, last, line in sorted(spans, key=lambda span: (span[0], -span[1]))
            ),
        )
        for name, spans in clusters.items()
        if spans
    )
    return Document(document.id, document.sentences, tuple(entities))
