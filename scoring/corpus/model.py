"""A CorefUD file in memory: documents, sentences, nodes, entities and mentions.

A node's *position* is one integer that is the same in gold and in every answer, whichever empty nodes
each has, and that sorts in reading order within a document. Sentences keep their raw lines and split
them only on request, which keeps a corpus small and quick to read.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, count
from typing import NamedTuple

from scoring.problems import Problem
from scoring.settings import Heads, Rules

WORD_SHIFT = 12
SENTENCE_SHIFT = 32
MAX_EMPTY = (1 << WORD_SHIFT) - 1
MAX_WORD = (1 << (SENTENCE_SHIFT - WORD_SHIFT)) - 1

DEFAULT_ENTITY_FIELDS = ("eid", "etype", "head", "other")

_NODE_ID = re.compile(r"([0-9]{1,6})(?:\.([1-9][0-9]{0,2}))?")
_USUAL_IDS = {
    f"{word}.{empty}" if empty else str(word): word << WORD_SHIFT | empty
    for word in range(256)
    for empty in range(4)
}


def position(sentence: int, word: int, empty: int = 0) -> int:
    """The position of node `word.empty` in a document's sentence, counted from 0. Word 0 is the root."""
    return sentence << SENTENCE_SHIFT | word << WORD_SHIFT | empty


def position_of(sentence: int, node_id: str) -> int | None:
    """The position of an ID such as `7` or `7.1`. None for anything else, such as `7-8` or `_`."""
    if (word := _USUAL_IDS.get(node_id)) is not None:
        return sentence << SENTENCE_SHIFT | word
    found = _NODE_ID.fullmatch(node_id)
    return position(sentence, int(found[1]), int(found[2] or 0)) if found else None


def sentence_of(node: int) -> int:
    return node >> SENTENCE_SHIFT


def word_of(node: int) -> int:
    """A word's ID, or the ID of the word that an empty node follows."""
    return node >> WORD_SHIFT & MAX_WORD


def is_empty(node: int) -> bool:
    return node & MAX_EMPTY != 0


def id_of(node: int) -> str:
    """The node's ID as CoNLL-U spells it."""
    return f"{word_of(node)}.{node & MAX_EMPTY}" if is_empty(node) else str(word_of(node))


class Row(NamedTuple):
    """The ten columns of a word, an empty node or a multi-word token."""

    id: str
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: str
    deprel: str
    deps: str
    misc: str

    @property
    def is_empty(self) -> bool:
        return "." in self.id

    @property
    def dependencies(self) -> list[tuple[str, str]]:
        """DEPS as (parent's ID, relation) pairs."""
        if self.deps in ("_", ""):
            return []
        return [
            (parent, relation) for parent, _, relation in (d.partition(":") for d in self.deps.split("|"))
        ]


# Never changed, but not frozen: that would triple the time to make one.
@dataclass(slots=True, unsafe_hash=True)
class Sentence:
    id: str | None
    comments: tuple[str, ...]  # whole lines, with their "#"
    body: str  # the lines below the comments, without a final newline
    line: int  # where `body` starts in the file
    spelling: str  # the words' forms in NFC, joined by tabs: equal for equal sentences
    empty_nodes: tuple[Row, ...]

    @property
    def word_count(self) -> int:
        return self.spelling.count("\t") + 1

    def rows(self) -> list[Row]:
        """Words, empty nodes and multi-word tokens in file order. Splits the lines on every call."""
        # The reader has counted the columns, and `Row._make` would take as long as the split.
        return [tuple.__new__(Row, line.split("\t")) for line in self.body.split("\n") if line[0] != "#"]

    def words(self) -> list[Row]:
        """The syntactic words: word `n` is at index `n - 1`."""
        return [row for row in self.rows() if row.id.isdigit()]

    def line_of(self, node_id: str) -> int:
        """The line of the node with this ID, or the last line if there is none."""
        start = f"\n{self.body}".find(f"\n{node_id}\t")
        return self.line + self.body.count("\n", 0, start if start >= 0 else None)


class Mention(NamedTuple):
    nodes: tuple[int, ...]  # positions, ascending, empty nodes included
    head: int  # one of `nodes`
    line: int = 0  # where it opens
    lacks_head: bool = False  # it has several nodes and the file names no valid head, so `head` is the first

    @property
    def is_zero(self) -> bool:
        return is_empty(self.head)

    @property
    def sentence(self) -> int:
        return sentence_of(self.head)


class Entity(NamedTuple):
    id: str
    mentions: tuple[Mention, ...]  # by first node, the longer first; copies are kept


@dataclass(frozen=True, slots=True)
class Document:
    """Use `dataclasses.replace(document, entities=...)` to score a filtered or changed annotation."""

    id: str  # its number from 1, where `# newdoc` gives no id
    sentences: tuple[Sentence, ...]
    entities: tuple[Entity, ...]  # by the first mention of each id in the file

    @property
    def word_count(self) -> int:
        return sum(sentence.word_count for sentence in self.sentences)

    def mentions(self) -> Iterator[Mention]:
        return chain.from_iterable([entity.mentions for entity in self.entities])

    def nodes(self, sentence: int | None = None) -> dict[int, Row]:
        """Words and empty nodes by position, in reading order: of one sentence, or of all. Not cached."""
        indices = range(len(self.sentences)) if sentence is None else (sentence,)
        found: dict[int, Row] = {}
        for index in indices:
            found.update(_nodes(self.sentences[index], index))
        return found


def _nodes(sentence: Sentence, index: int) -> Iterable[tuple[int, Row]]:
    rows = sentence.rows()
    if rows and rows[-1].id == str(len(rows)):
        # Words count from 1, so these are all words.
        return zip(count(position(index, 1), position(0, 1)), rows)
    found = []
    for row in rows:
        if (usual := _USUAL_IDS.get(row.id)) is not None:
            found.append((index << SENTENCE_SHIFT | usual, row))
            continue
        word, _, empty = row.id.partition(".")
        if word.isdigit():
            found.append((position(index, int(word), int(empty or 0)), row))
    return sorted(found)


@dataclass(frozen=True, slots=True)
class Corpus:
    name: str  # the file's name, for messages
    documents: tuple[Document, ...]
    entity_fields: tuple[str, ...] = DEFAULT_ENTITY_FIELDS  # from `# global.Entity`
    problems: tuple[Problem, ...] = ()  # warnings only
    # In an answer whose heads were derived, the input whose trees gave them.
    heads_from: "Corpus | None" = field(default=None, repr=False, compare=False)
    rules: Rules = Rules.COREFUD  # of gold: the reference scorer that its format selects
    heads: Heads = Heads.GIVEN  # of an answer, for the signature
    # What scoring has derived from this corpus, kept for the next answer.
    cache: dict[object, object] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def word_count(self) -> int:
        return sum(document.word_count for document in self.documents)
