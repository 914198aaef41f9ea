"""Reading a line whose tags stand around the mentions: `<e1>a kite</e1>` or `[a kite](#cluster_1)`."""

import html
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from scoring.cleaning.bounds import Bound
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.tokens import Tag, Token
from scoring.corpus.flat import ZERO
from scoring.corpus.markup import ELEMENT, LINK_END
from scoring.limits import Limits
from scoring.problems import quote, refusal

_ELEMENT = re.compile(ELEMENT, re.I)
_LINK = re.compile(rf"\\[\[\]\\]|{LINK_END}|[\[\]]", re.I)
_LOOKALIKE = re.compile(f"{ELEMENT}|{LINK_END}", re.I)
_ATTRIBUTE = re.compile(r"""([\w-]+) ?= ?\\?(?:["“]([^"”\\]*)|'([^']*)|([^\s/]+))""")
# Where a tag has several of these, the first names its entity. An `id` beside them names the mention.
_ENTITY_KEYS = [f"{name}{end}" for name in ("cluster", "chain", "entity", "coref") for end in ("id", "")]
_NUMBERED = re.compile(r"#?(?:cluster|chain|entity|coref|ent|e|c)?[_ -]?([0-9]{1,12})", re.I)
_ESCAPE = re.compile(r"\\([\[\]\\])")


class _Mark(NamedTuple):
    """Markup at `start:stop` of a line. Without an entity it is only removed."""

    start: int
    stop: int
    entity: str = ""
    opens: bool = False
    closes: bool = False
    zero: bool = False  # it stands for an empty node too


class InlineReader:
    """One file's lines. An opening goes to the token after it, and a closing to the token before it."""

    def __init__(self, text: str, source: Source, log: Log, limits: Limits) -> None:
        self._text, self._source, self._log, self._limits = text, source, log, limits
        self._marks = self._characters = 0
        self._tokens: dict[str, Token] = {}
        self._antecedents: dict[str, str] = {}  # the entity of each mention's id, where tags have `ref`
        self._unclosed: list[tuple[str, str]] = []  # (name, entity) of elements; a document may be wrapped

    @cached_property
    def _lookalikes(self) -> frozenset[str]:
        """What the input's own words spell, and looks like markup."""
        return frozenset(found[0] for found in _LOOKALIKE.finditer(self._spelt))

    @cached_property
    def _has_closings(self) -> bool:
        return any(found["slash"] and not self._is_word(found) for found in _ELEMENT.finditer(self._text))

    def _is_word(self, found: re.Match[str]) -> bool:
        """Whether the input spells this too, and it does not cling to another word as a tag would."""
        if found[0].replace(" ", "") not in self._lookalikes:
            return False
        line, (start, stop) = found.string, found.span()
        before, after = line[max(start - 200, 0) : start].rpartition(" ")[2], line[stop : stop + 200]
        piece = f"{before}{found[0]}{after.partition(' ')[0]}"
        if piece in self._source.vocabulary or piece.partition("|")[0] in self._source.vocabulary:
            return True
        if found[0][0] == "]":
            return f"{before[-1:]}{found[0]}" in self._spelt
        return not (before[-1:] if found["slash"] else after[:1]).isalnum()

    @cached_property
    def _spelt(self) -> str:
        return "".join(self._source.words)

    def count(self, line: str, number: int) -> int:
        """How many tags the line has. Raises Refused if the file has too many to read."""
        self._marks += line.count("<") + line.count("[") + line.count("]")
        Bound.TAGS.check(self._marks // 2, self._log.findings.file, self._source, self._limits, number)
        return sum(not self._is_word(found) for found in _LOOKALIKE.finditer(line))

    def tokens(self, line: str, number: int) -> list[Token]:
        """A tag also ends a token, and a pair of tags around nothing is a zero.

        Input:   Ann 's son left .
        Answer:  <e2><e1>Ann</e1>'s son</e2> left<e2></e2>.
        Cleaned: Ann|[e1],[e2 's son|e2] left ##|[e2] .
        """
        elements = [found for found in _ELEMENT.finditer(line) if not self._is_word(found)]
        marks = self._elements(elements, number) if elements else self._links(line, number)
        tokens: list[Token] = []
        waiting: list[Tag] = []
        done, file, most = 0, self._log.findings.file, Bound.TOKENS.most(self._source, self._limits)
        for mark in [*marks, _Mark(len(line), len(line))]:
            if pieces := line[done : mark.start].split(maxsplit=most):
                Bound.TOKENS.check(len(tokens) + len(pieces), file, self._source, self._limits, number)
                tokens += map(self._token, pieces)
                tokens[-len(pieces)] = _with(tokens[-len(pieces)], waiting)
            done = mark.stop
            if not mark.entity:
                continue
            if mark.zero or (not mark.opens and waiting and waiting[-1].entity == mark.entity):
                tokens.append(_with(Token(ZERO), waiting))
            if not mark.closes:
                waiting.append(Tag(mark.entity, True, False))
            elif mark.opens and not mark.zero and _starts_word(mark, line):
                waiting.append(Tag(mark.entity, True, True))
            elif tokens:
                tokens[-1] = self._closed(tokens[-1], Tag(mark.entity, mark.opens, True), number)
            else:
                self._log.add(Kind.UNREADABLE_TAG, number, line[mark.start : mark.stop])
        if waiting:
            self._log.add(Kind.UNREADABLE_TAG, number, line[-40:], count=len(waiting))
        return tokens

    def _closed(self, token: Token, tag: Tag, number: int) -> Token:
        """The token with one more tag. That copies its tags, so their number is bounded here."""
        if len(token.tags) > 10 * (most := self._limits.max_mentions_per_word):
            message = f"Expected at most {most:,} mentions on a word, found more on {quote(token.form)}."
            remedy = "See that the model did not loop."
            raise refusal("too-many-mentions", self._log.findings.file, f"{message} {remedy}", number)
        return _with(token, [tag])

    def _token(self, piece: str) -> Token:
        if (token := self._tokens.get(piece)) is None:
            form = piece
            if piece not in self._source.vocabulary:
                self._characters += len(piece)
                Bound.SPELLINGS.check(self._characters, self._log.findings.file, self._source, self._limits)
                form = html.unescape(piece) if ";" in piece and "&" in piece else piece
                form = form if form in self._source.vocabulary else _ESCAPE.sub(r"\1", form)
            token = self._tokens[piece] = Token(form.strip() or piece)
        return token

    def _elements(self, elements: list[re.Match[str]], number: int) -> Iterator[_Mark]:
        """`</entity>` closes the latest open `<entity id="1">`. With no closings, a tag marks a word.

        Input:   Ann saw her son and left
        Answer:  Ann <ent1> saw her <ent1> son <ent2> and left <zero1>
        Cleaned: Ann|[e1] saw her|[e1] son|[e2] and left ##|[e1]
        """
        unclosed = self._unclosed
        for found in elements:
            name, entity = found["name"].lower(), self._entity(found)
            if found["slash"]:
                # A closing looks back only so far, or many that match nothing would take quadratic time.
                for back in range(1, min(len(unclosed), 50) + 1):
                    if unclosed[-back][1] == entity or (not entity and unclosed[-back][0] == name):
                        entity = unclosed.pop(-back)[1]
                        yield _Mark(*found.span(), entity, closes=True)
                        break
                else:
                    yield _Mark(*found.span(), entity, closes=True)
                continue
            if not entity:
                self._log.add(Kind.UNREADABLE_TAG, number, found[0])
            if found[0].endswith("/>") or not self._has_closings:
                yield _Mark(*found.span(), entity, True, True, name == "zero" or self._has_closings)
            elif name == "zero" and f"</{found['name']}" not in found.string[found.end() : found.end() + 20]:
                yield _Mark(*found.span(), entity, True, True, zero=True)
            else:
                unclosed.append((name, entity))
                yield _Mark(*found.span(), entity, opens=True)

    def _entity(self, found: re.Match[str]) -> str:
        """The entity that a tag names, or "". With `ref`, as in MUC, that of the mention it points to."""
        if found["number"] and not found["rest"]:
            return f"e{int(found['number'])}"
        pairs = _ATTRIBUTE.findall(found["rest"] or "")
        values = {re.sub("[_-]", "", key.lower()): "".join(value) for key, *value in pairs}
        named = next(filter(None, map(values.get, [*_ENTITY_KEYS, "eid"])), found["number"])
        own, antecedent = _label(values.get("id", "")), _label(values.get("ref", ""))
        entity = _label(named or "") or self._antecedents.get(antecedent, antecedent) or own
        if own:
            self._antecedents[own] = entity
        return entity

    def _links(self, line: str, number: int) -> list[_Mark]:
        """A link's end takes the latest open `[`. Brackets that pair up without a link are words.

        Input:   Ann [ sic ] saw her son
        Answer:  [Ann [sic]](#cluster_1) saw [[her](#cluster_1) son](#cluster_2)
        Cleaned: Ann|[e1 [ sic ]|e1] saw her|[e1],[e2 son|e2]
        """
        marks: list[_Mark] = []
        opened: list[int] = []
        for found in _LINK.finditer(line):
            at = found.start()
            spaced = line[at - 1 : at] == " "
            if found[0] == "[":
                opened.append(at)
            elif found[0][0] == "\\":
                continue
            elif found[0] == "]" or self._is_word(found):
                if opened and line.startswith(" ", opened[-1] + 1) == spaced:
                    opened.pop()
            else:
                while len(opened) > 1 and not spaced and line.startswith(" ", opened[-1] + 1):
                    opened.pop()
                entity = _label(found["target"] or found["braced"] or found["index"] or "")
                if not entity:
                    self._log.add(Kind.UNREADABLE_TAG, number, line[max(at - 20, 0) : found.end()])
                if opened:
                    marks.append(_Mark(opened[-1], opened.pop() + 1, entity, opens=True))
                marks.append(_Mark(*found.span(), entity, closes=True))
        return sorted(marks)


def _starts_word(mark: _Mark, line: str) -> bool:
    """Whether a tag is glued to the word after it, and to nothing before it."""
    return line[mark.stop : mark.stop + 1].isalnum() and not line[mark.start - 1 : mark.start].strip()


def _label(name: str) -> str:
    number = _NUMBERED.fullmatch(name)
    return f"e{int(number[1])}" if number else name.strip("# ").lower()


def _with(token: Token, tags: list[Tag]) -> Token:
    """The token with these tags too. They are taken out of their list."""
    if not tags:
        return token
    token = Token(token.form, (*token.tags, *tags))
    tags.clear()
    return token
