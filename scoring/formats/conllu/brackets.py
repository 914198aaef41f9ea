"""The second stage of reading CoNLL-U: from the brackets of `Entity=` to one document's mentions."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, cast

from scoring.corpus.model import SENTENCE_SHIFT, Mention, sentence_of
from scoring.formats.conllu.plain_brackets import PlainBrackets
from scoring.formats.conllu.sentences import Block
from scoring.limits import Limits
from scoring.problems import Findings, quote

# An opening, maybe closed at once; a closing; or something else.
_BRACKET = re.compile(r"\([^()]+\)?|[^()]+\)|[^()]+|[()]")
_PART = re.compile(r"([^\[\]]+)\[([0-9]{1,4})/([0-9]{1,4})\]")
_ENTITY_ID = re.compile(r"[^\s=\[\]]+")
# Past this many errors a file is refused without reading on.
_ENOUGH_ERRORS = 10_000
# A mention takes far more time and memory than a node in it, so their number has a lower bound of its own.
_NODES_PER_MENTION = 5
_EXAMPLE = "Write (e1--2 on a mention's first node and e1) on its last, or (e1--1) on a single node."


class BadHeads(Enum):
    """What becomes of a head that is 0, too large or no number."""

    REFUSED = auto()  # in an answer
    WARNED_OF = auto()  # in gold, which a participant cannot mend
    REPLACED = auto()  # in an answer whose heads will be derived


class _Bracket(NamedTuple):
    opens: bool
    closes: bool
    entity: str
    head: int | None = None
    part: int = 0  # 0 in a continuous mention
    is_last_part: bool = True


@dataclass(slots=True, eq=False)
class _Draft:
    nodes: list[int]
    line: int
    head: int | None = None  # an index from 1, known once the last part closes
    open_parts: int = 0


class MentionReader:
    """Reads brackets as udapi does, for the official scorer sees a file through it."""

    def __init__(
        self, fields: Sequence[str], findings: Findings, limits: Limits, bad_heads: BadHeads
    ) -> None:
        self._id_field = max(index for index, name in enumerate(fields) if name in ("eid", "GRP"))
        self._head_field = fields.index("head") if "head" in fields else None
        self._plain = PlainBrackets(self._id_field, self._head_field, limits.max_mentions_per_word)
        self._bad_heads = bad_heads
        self._findings = findings
        self._limits = limits
        self._parsed: dict[str, _Bracket] = {}
        self._allowance = 100_000  # nodes that mentions may still cover; every word adds to it
        self._mentions_left = 100_000  # likewise, for their number
        self._drafts: defaultdict[str, list[_Draft | Mention]] = defaultdict(list)
        self._with_drafts: set[str] = set()  # the other entities have only finished mentions
        self._open: defaultdict[str, list[tuple[_Draft, int | None]]] = defaultdict(list)
        self._unfinished: defaultdict[str, list[_Draft]] = defaultdict(list)
        self.headless: list[int] = []  # lines of the mentions of several nodes that name no head

    def read(self, blocks: Sequence[Block]) -> dict[str, list[Mention]]:
        """One document's mentions by entity id, in the order in which they open."""
        drafts, mean = self._drafts, self._limits.max_mean_mentions_per_word
        for index, block in enumerate(blocks):
            words = len(block.nodes) - len(block.sentence.empty_nodes)
            self._allowance += words * mean
            self._mentions_left += words * mean // _NODES_PER_MENTION
            if not block.marks:
                continue
            plain = self._plain.read(block, index << SENTENCE_SHIFT, self._allowance)
            if plain is None or len(plain[0]) > self._mentions_left:
                self._read_sentence(block, index << SENTENCE_SHIFT)
                continue
            found, covered, headless = plain
            self._allowance -= covered
            self._mentions_left -= len(found)
            self.headless += headless
            for entity, mention in found:
                drafts[entity].append(mention)
        entities = {
            entity: self._finish(entity, own) if entity in self._with_drafts else own
            for entity, own in drafts.items()
        }
        for state in (self._drafts, self._with_drafts, self._open, self._unfinished):
            state.clear()
        return cast(dict[str, list[Mention]], {entity: found for entity, found in entities.items() if found})

    def _read_sentence(self, block: Block, offset: int) -> None:
        nodes = [offset + node for node in block.nodes]
        depth = 0
        most, mean = self._limits.max_mentions_per_word, self._limits.max_mean_mentions_per_word
        for index, value, line in block.marks:
            opened = value.count("(")
            self._allowance -= opened
            self._mentions_left -= opened
            if depth + opened > most:
                self._refuse_crowding(line, f"over {most} mentions on one word")
            if value.count(")") > _ENOUGH_ERRORS + most:
                self._refuse_crowding(line, f"over {most} mentions on one word")
            for text in _BRACKET.findall(value):
                bracket = self._parsed.get(text) or self._parse(text, line)
                if bracket is None:
                    continue
                if bracket.opens:
                    self._start(bracket, nodes[index], line)
                else:
                    self._close(bracket, nodes, index, line)
                depth += bracket.opens - bracket.closes
            if self._allowance < 0:
                self._refuse_crowding(line, f"over {mean} mentions a word on average")
            if self._mentions_left < 0:
                self._refuse_crowding(line, f"over {mean / _NODES_PER_MENTION:g} mentions for each word")
            if self._findings.error_count > _ENOUGH_ERRORS:
                self._findings.refuse_on_error()

    def _refuse_crowding(self, line: int, found: str) -> None:
        message = (
            f"Found {found}, far more than any corpus has. Send the chosen mentions, not all candidates."
        )
        self._findings.error("too-many-mentions", line, message)
        self._findings.refuse_on_error()

    def _parse(self, text: str, line: int) -> _Bracket | None:
        opens, closes = text[0] == "(", text[-1] == ")"
        if not opens and not closes:
            self._findings.warn(
                "ignored-entity", line, f"{quote(text)} has no bracket, so it is ignored. {_EXAMPLE}"
            )
            return None
        entity, head = text.strip("()"), ""
        if opens:
            values = entity.split("-")
            entity = values[self._id_field] if self._id_field < len(values) else ""
            if self._head_field is not None and self._head_field < len(values):
                head = values[self._head_field].strip()
        part, is_last_part = 0, True
        if "[" in entity and (found := _PART.fullmatch(entity)) and 0 < int(found[2]) <= int(found[3]):
            entity, part, is_last_part = found[1], int(found[2]), int(found[2]) == int(found[3])
        if not _ENTITY_ID.fullmatch(entity):
            self._findings.error("entity-syntax", line, f"Expected an entity id in {quote(text)}. {_EXAMPLE}")
            return None
        if head and not (head.isdecimal() and len(head) < 10 and int(head) > 0):
            self._report_head(
                line,
                f"Expected the head as a number from 1, found {quote(head)} in {quote(text)}. Count the "
                "mention's nodes from 1, and order the fields as `# global.Entity` names them.",
            )
            return _Bracket(opens, closes, entity, None, part, is_last_part)
        bracket = self._parsed[text] = _Bracket(
            opens, closes, entity, int(head) if head else None, part, is_last_part
        )
        return bracket

    def _start(self, bracket: _Bracket, node: int, line: int) -> None:
        _, closes, entity, head, part, _ = bracket
        if part > 1:
            draft = self._resume(bracket, node, line)
        else:
            draft = _Draft([node], line)
            self._drafts[entity].append(draft)
            self._with_drafts.add(entity)
            if part:
                self._unfinished[entity].append(draft)
        if not closes:
            draft.open_parts += 1
            self._open[entity].append((draft, head))
        elif not part:
            draft.head = head
        elif bracket.is_last_part:
            self._complete(bracket, draft, head)

    def _resume(self, bracket: _Bracket, node: int, line: int) -> _Draft:
        """The discontinuous mention that a later part belongs to."""
        waiting = self._unfinished[bracket.entity][: self._limits.max_mentions_per_word]
        draft = next((draft for draft in waiting if not draft.open_parts), None)
        if draft is None or draft.nodes[-1] >= node:
            self._findings.error(
                "mention-parts",
                line,
                f"Part {bracket.part} of a mention of {quote(bracket.entity)} follows no finished earlier "
                "part. Write the parts in order and apart, as (e1[1/2] … e1[1/2]) … (e1[2/2] … e1[2/2]).",
            )
            return _Draft([node], line)
        if sentence_of(draft.nodes[0]) != sentence_of(node):
            self._refuse_crossing(bracket, draft, line)
        draft.nodes.append(node)
        return draft

    def _close(self, bracket: _Bracket, nodes: list[int], index: int, line: int) -> None:
        opened = self._open.get(bracket.entity)
        if not opened:
            self._findings.error(
                "unopened-mention",
                line,
                f"A mention of {quote(bracket.entity)} closes here, but none is open. {_EXAMPLE}",
            )
            return
        draft, head = opened.pop()
        draft.open_parts -= 1
        if draft.nodes[-1] < nodes[0]:
            self._refuse_crossing(bracket, draft, line)
            return
        start, end = bisect_right(nodes, draft.nodes[-1]), index + 1
        if start == end:
            end = len(nodes)
            self._findings.warn(
                "split-brackets",
                line,
                f"A mention of {quote(bracket.entity)} opens and closes on one node in separate brackets. "
                "The official scorer runs it to the end of the sentence, and so does this one. Write a "
                "one-node mention as (e1--1), and a node's closings before its openings.",
            )
        draft.nodes += nodes[start:end]
        self._allowance -= end - start
        if not bracket.part:
            draft.head = head
        elif bracket.is_last_part:
            self._complete(bracket, draft, head)

    def _complete(self, bracket: _Bracket, draft: _Draft, head: int | None) -> None:
        """The last part of a discontinuous mention decides its head."""
        draft.head = head
        waiting = self._unfinished[bracket.entity]
        if waiting and waiting.pop() is not draft:
            self._findings.error(
                "mention-parts",
                draft.line,
                f"The parts of two discontinuous mentions of {quote(bracket.entity)} cannot be told apart. "
                "Write all parts of one before the next starts, or keep one inside a part of the other.",
            )

    def _report_head(self, line: int, message: str) -> None:
        if self._bad_heads is BadHeads.REFUSED:
            self._findings.error("bad-head", line, f"{message} Or use --move-heads.")
        elif self._bad_heads is BadHeads.WARNED_OF:
            self._findings.warn("bad-head", line, f"{message} The mention counts as naming no head.")

    def _refuse_crossing(self, bracket: _Bracket, draft: _Draft, line: int) -> None:
        self._findings.error(
            "mention-across-sentences",
            draft.line,
            f"A mention of {quote(bracket.entity)} opens here and goes on in another sentence, at line "
            f"{line}. End each mention in the sentence where it starts.",
        )
        draft.head = 1

    def _finish(self, entity: str, drafts: list[_Draft | Mention]) -> list[Mention]:
        for unfinished in self._unfinished.get(entity, ()):
            self._findings.warn(
                "missing-part",
                unfinished.line,
                f"A discontinuous mention of {quote(entity)} lacks its last part. It is scored as far as it "
                "goes, with its first node as head. Write all its parts.",
            )
        mentions = []
        for draft in drafts:
            if isinstance(draft, Mention):
                mentions.append(draft)
                continue
            nodes, head = draft.nodes, draft.head
            if draft.open_parts:
                self._findings.warn(
                    "unclosed-mention",
                    draft.line,
                    f"A mention of {quote(entity)} opens here and never closes, so it is dropped. {_EXAMPLE}",
                )
            elif head is None:
                mentions.append(Mention(tuple(nodes), nodes[0], draft.line, len(nodes) > 1))
                if len(nodes) > 1:
                    self.headless.append(draft.line)
            elif head <= len(nodes):
                mentions.append(Mention(tuple(nodes), nodes[head - 1], draft.line))
            else:
                mentions.append(Mention(tuple(nodes), nodes[0], draft.line, len(nodes) > 1))
                self._report_head(
                    draft.line,
                    f"Expected a head from 1 to {len(nodes)} in a mention of {quote(entity)}, found {head}. "
                    "Count the mention's own nodes from 1, empty nodes included; a head is not a word's ID.",
                )
        return mentions
