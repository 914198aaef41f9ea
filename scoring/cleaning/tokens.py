"""An answer as it was written, in either format: lines of tokens that carry tags."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, partial
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from scoring.cleaning.repairs import Kind
from scoring.corpus.flat import ZERO

EntityKey = tuple[int, str]


class Trust(IntEnum):
    """How much a repair changed a mention. Of several mentions with one span, the least changed stays."""

    AS_WRITTEN = 0
    RESPELT = 1  # its span is clear, but was written in another way
    GUESSED = 2


# Never changed, but not frozen: that would triple the time to make one.
@dataclass(slots=True, unsafe_hash=True)
class Tag:
    """One end of a mention, or both. A tag that lost its brackets is neither."""

    entity: str
    opens: bool
    closes: bool
    trust: Trust = field(default=Trust.AS_WRITTEN, compare=False)
    mention: int = field(default=0, compare=False)  # shared by two ends that were written as a pair
    part: int = field(default=0, compare=False)  # the JSON object in which `entity` has its meaning

    @property
    def key(self) -> EntityKey:
        return self.part, self.entity

    def __str__(self) -> str:
        return f"{'[' * self.opens}{self.entity}{']' * self.closes}"


class Token(NamedTuple):
    form: str
    tags: tuple[Tag, ...] = ()
    flaw: tuple[Kind, str] | None = None  # what reading it repaired, and the text as it stood

    def __str__(self) -> str:
        return f"{self.form}|{','.join(map(str, self.tags))}" if self.tags else self.form


# From a tuple of all fields. It skips the Python-level constructor of a named tuple.
new_token = partial(tuple.__new__, Token)


@dataclass
class Written:
    """An answer's lines that are not blank. Zeros are kept aside, since alignment ignores them."""

    tokens: list[Token] = field(default_factory=list)
    zeros: dict[int, list[tuple[int, Token]]] = field(default_factory=dict)  # (line, token) by next token
    line_starts: list[int] = field(default_factory=list)
    line_numbers: list[int] = field(default_factory=list)  # in the file, from 1
    reasoning_ends: list[int] = field(default_factory=list)  # the line of each `</think>` with no opening
    objects: bool = False  # whether the lines are JSON objects
    inline: set[int] = field(default_factory=set)  # the numbers of the lines whose tags stand around mentions

    def add_line(self, number: int, tokens: Iterable[Token]) -> None:
        line, start, empty = len(self.line_starts), len(self.tokens), True
        for token in tokens:
            empty = False
            if ZERO in token.form and token.form.startswith(ZERO):
                self.zeros.setdefault(len(self.tokens), []).append((line, token))
            else:
                self.tokens.append(token)
        if not empty:
            self.line_starts.append(start)
            self.line_numbers.append(number)

    def add_words(self, number: int, tokens: list[Token]) -> None:
        """What `add_line` does, sooner, for a line that is known to have no zeros."""
        if tokens:
            self.line_starts.append(len(self.tokens))
            self.line_numbers.append(number)
            self.tokens += tokens

    def every_token(self) -> Iterator[Token]:
        """The words, and then the zeros."""
        return chain(self.tokens, (zero for found in self.zeros.values() for _, zero in found))

    @cached_property
    def forms(self) -> list[str]:
        """Of an answer that has been read to its end, as is `marked`."""
        return list(map(itemgetter(0), self.tokens))

    @cached_property
    def marked(self) -> list[int]:
        """The tokens that have tags or a flaw."""
        return [at for at, token in enumerate(self.tokens) if token.tags or token.flaw]

    def line_of(self, token: int) -> int:
        return bisect_right(self.line_starts, token) - 1

    def number_of(self, token: int) -> int:
        """The file's line number of a token."""
        return self.line_numbers[self.line_of(token)]

    def line(self, line: int) -> range:
        last = line + 1 == len(self.line_starts)
        return range(self.line_starts[line], len(self.tokens) if last else self.line_starts[line + 1])

    def has_tags(self, tokens: range) -> bool:
        return any(self.tokens[token].tags for token in tokens)

    def excerpt(self, tokens: range) -> str:
        return " ".join(str(self.tokens[token]) for token in tokens[:40])
