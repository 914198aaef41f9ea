"""Stanza's CoNLL-U: each word of a mention has `coref_chains=start-repr-id0` or the like in MISC."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from scoring.corpus.model import Corpus, Document, position_of
from scoring.corpus.spans import SpanDocument, WordSpan
from scoring.formats.conllu.sentences import read_blocks
from scoring.formats.conllu.writer import (
    ENTITY_HEADER,
    bare_row,
    brackets_of,
    continuous_spans,
    with_attribute,
)
from scoring.limits import Limits
from scoring.problems import Findings, quote
from scoring.reading import Reading
from scoring.settings import Rules

ATTRIBUTE = "coref_chains="
# What Stanza does not write, so that an answer is not warned of its absence.
UNWRITTEN = frozenset({"no-global-entity", "newdoc", "sent-id"})

_CHAINS = re.compile(rf"(?<=[\t|]){ATTRIBUTE}([^|\t]*)(?=[^\t]*$)")
_SIGN = re.compile(rf"{ATTRIBUTE}(?<=[\t|]{ATTRIBUTE})")
_ATTACHMENT = re.compile(r"(unit|start|middle|end)-(?:repr-)?id([0-9]{1,12})")
_ENTITY = re.compile(r"Entity=(?<=[\t|]Entity=)[^|\t\n]*[()]")
_HEADER = re.compile(r"^#\s*global\.Entity\b.*", re.M)
_NODE = re.compile(r"([0-9]{1,6})(\.[0-9]{1,6})?\t")
_DOC_ID = re.compile(r"# ?doc_id ?= ?(.*)")


class _Found(NamedTuple):
    """A mention, between two indices into the file's lines."""

    first: int
    last: int
    entity: str


def has_chains(text: str) -> bool:
    # A plain search skips ahead, and so passes a file without chains several times sooner.
    return ATTRIBUTE in text and bool(_SIGN.search(text))


def shows_stanza(text: str) -> bool:
    """Whether chains are the file's only coreference. Beside `Entity` they do not count."""
    return not _ENTITY.search(text) and has_chains(text)


def with_entities(text: str, findings: Findings, limits: Limits, words: int) -> str:
    """The text with brackets that name no heads in place of its chains, line for line. Raises Refused.

    `words` is the size of the input. `start-id4`, `middle-id4` and `end-id4` become `(e4`, nothing and `e4)`.
    """
    lines = _HEADER.sub(ENTITY_HEADER, text).split("\n")
    _order_zeros(lines)
    mentions = sorted(_mentions(lines, findings, limits, words), key=lambda found: (found.first, -found.last))
    for place, line in enumerate(lines):
        if ATTRIBUTE in line and line[0] != "#":
            columns, _, misc = line.rstrip().rpartition("\t")
            kept = "|".join([each for each in misc.split("|") if not each.startswith(ATTRIBUTE)])
            lines[place] = f"{columns}\t{kept or '_'}"
    parts = [(*mention, "") for mention in _uncrossed(mentions, findings)]
    for place, brackets in brackets_of(parts).items():
        lines[place] = with_attribute(lines[place], "Entity=", brackets)
    return "\n".join(lines)


def _order_zeros(lines: list[str]) -> None:
    """Stanza numbers its zeros through the sentence, and in the order of their chains: `7.1`, then `2.2`.

    They become `2.1` and `7.1`, each below its word, unless they have DEPS and so come from elsewhere.
    """
    blanks = [-1, *(place for place, line in enumerate(lines) if not line.strip()), len(lines)]
    for above, stop in pairwise(blanks):
        rows = lines[above + 1 : stop]
        zeros = {
            n: found
            for n, row in enumerate(rows)
            if "." in row[:7] and (found := _NODE.match(row)) and found[2]
        }
        if not zeros or any(rows[n].split("\t")[8:9] != ["_"] for n in zeros):
            continue
        after: dict[str, list[str]] = defaultdict(list)
        for n, found in zeros.items():
            after[found[1]].append(f"{found[1]}.{len(after[found[1]]) + 1}\t{rows[n][found.end() :]}")
        ordered = []
        for row in (row for n, row in enumerate(rows) if n not in zeros):
            ordered += [] if row[0] == "#" else after.pop("0", [])
            ordered += [row, *after.pop(row.partition("\t")[0], [])]
        lines[above + 1 : stop] = [*ordered, *(row for left in after.values() for row in left)]


def _mentions(lines: Sequence[str], findings: Findings, limits: Limits, words: int) -> list[_Found]:
    """Raises Refused. A word lists a chain's mentions in the order in which they start.

    So `middle-id0,end-id0` ends the later of two open mentions, and `end-id0,middle-id0` the earlier.
    """
    mentions = []
    opened: dict[str, list[int]] = defaultdict(list)
    allowance = 100_000 + limits.max_mean_mentions_per_word * words
    for place, line in enumerate(lines):
        if ATTRIBUTE not in line or line[0] == "#":
            continue
        found = _CHAINS.search(line := line.rstrip(), max(line.rfind("\t"), 0))
        count = found[1].count(",") + 1 if found else 0
        allowance -= count
        if count > limits.max_mentions_per_word or allowance < 0:
            message = "Found far more mentions than any corpus has. See that your system did not loop."
            findings.error("too-many-mentions", place + 1, message)
            break
        attachments = [_ATTACHMENT.fullmatch(text.strip()) for text in found[1].split(",")] if found else []
        if not found or not all(attachments) or not _NODE.match(line):
            message = (
                f"Expected {ATTRIBUTE}unit-id0, or start-, middle- or end-, in the last column of a word, "
                f"found {quote(line[line.find(ATTRIBUTE) :])}. Write the file as Stanza does."
            )
            findings.error("entity-syntax", place + 1, message)
            continue
        by_chain = sorted(filter(None, attachments), key=lambda attachment: int(attachment[2]))
        for number, group in groupby(by_chain, lambda attachment: int(attachment[2])):
            entity, roles = f"e{number}", [attachment[1] for attachment in group]
            starts = _ended(opened[entity], [role for role in roles if role in ("middle", "end")])
            if len(starts) < roles.count("end"):
                message = f"A mention of id{number} ends here, but none has started. Write start-id{number}."
                findings.error("unopened-mention", place + 1, message)
            mentions += [_Found(first, place, entity) for first in starts + [place] * roles.count("unit")]
            opened[entity] += [place] * roles.count("start")
    findings.refuse_on_error()
    for first, entity in sorted((first, entity) for entity, starts in opened.items() for first in starts):
        message = f"A mention of id{entity[1:]} starts here and never ends, so it is dropped."
        findings.warn("unclosed-mention", first + 1, message)
    return mentions


def _ended(opened: list[int], roles: list[str]) -> list[int]:
    """Take out the starts of the mentions that end at a word. Where `middle-` is missing, the latest do."""
    if len(roles) != len(opened):
        return [opened.pop() for role in roles if role == "end" and opened]
    ended = [start for start, role in zip(opened, roles, strict=True) if role == "end"]
    opened[:] = [start for start, role in zip(opened, roles, strict=True) if role != "end"]
    return ended


def _uncrossed(mentions: Sequence[_Found], findings: Findings) -> Iterator[_Found]:
    ends: dict[str, list[int]] = defaultdict(list)
    for mention in mentions:
        own = ends[mention.entity]
        while own and own[-1] <= mention.first:
            own.pop()
        if own and mention.last > own[-1]:
            message = (
                "This mention crosses another of its chain, which CorefUD cannot express. It is dropped."
            )
            findings.warn("crossing-mentions", mention.first + 1, message)
        else:
            own.append(mention.last)
            yield mention


def read_chains(
    text: str, findings: Findings, reading: Reading, limits: Limits, reference: Corpus | None
) -> list[SpanDocument] | None:
    """An answer to gold that is not CoNLL-U, and may have other sentences. None in every other case."""
    if reference is None or reference.rules is Rules.COREFUD:
        return None
    if text.count("\n") > 100_000 + limits.max_lines_per_word * (size := reference.word_count):
        findings.error("too-large", None, f"Found far more lines than an input of {size:,} words needs.")
        findings.refuse_on_error()
    blocks, lines = read_blocks(text, findings, limits), text.split("\n")
    nodes = ((place, _NODE.match(line)) for place, line in enumerate(lines))
    places = [place for place, node in nodes if node and not node[2]]
    forms = [lines[place].split("\t")[1] for place in places]
    starts = list(accumulate((block.sentence.word_count for block in blocks), initial=0))
    names: dict[int, str | None] = {}
    latest = None
    for start, block in zip(starts, blocks, strict=False):
        own = next((found[1] for found in map(_DOC_ID.match, block.sentence.comments) if found), latest)
        if block.newdoc is not None or own != latest:
            names[start] = block.newdoc or own
        latest = own
    if not names and len(forms) == size:
        # Stanza marks no documents.
        counts = accumulate((document.word_count for document in reference.documents), initial=0)
        names = {start: document.id for start, document in zip(counts, reference.documents, strict=False)}
    bounds = sorted({0, *names})
    clusters: list[dict[str, list[WordSpan]]] = [defaultdict(list) for _ in bounds]
    for mention in sorted(_mentions(lines, findings, limits, size)):
        first, last = bisect_left(places, mention.first), bisect_right(places, mention.last) - 1
        if first > last:
            message = "This mention is a zero, which gold in this format cannot have. It is left out."
            findings.warn("zeros-left-out", mention.first + 1, message)
            continue
        index = bisect_right(bounds, first) - 1
        span = WordSpan(first - bounds[index], last - bounds[index], mention.first + 1)
        clusters[index][mention.entity].append(span)
    return [
        SpanDocument(names.get(start), [forms[start:stop]], own, places[start] + 1)
        for (start, stop), own in zip(pairwise([*bounds, len(forms)]), clusters, strict=True)
    ]


def write_stanza(corpus: Corpus) -> str:
    """The corpus's columns, with chains. A discontinuous mention is reduced to the part with its head."""
    return "".join(f"{line}\n" for document in corpus.documents for line in _lines(document))


def _lines(document: Document) -> Iterator[str]:
    nodes = list(document.nodes())
    places = {node: place for place, node in enumerate(nodes)}
    attachments: dict[int, list[str]] = defaultdict(list)
    for number, entity in enumerate(document.entities):
        parts = (
            next(span for span in continuous_spans([places[n] for n in m.nodes]) if span[1] >= places[m.head])
            for m in entity.mentions
        )
        spans = sorted(set(parts))
        longest = max(spans, key=lambda span: span[1] - span[0])
        for first, last in spans:
            roles = ["start", *["middle"] * (last - first - 1), "end"] if first < last else ["unit"]
            for node, role in zip(nodes[first : last + 1], roles, strict=True):
                attachments[node].append(f"{role}-{'repr-' * ((first, last) == longest)}id{number}")
    for index, sentence in enumerate(document.sentences):
        yield from (comment for comment in sentence.comments if not _HEADER.match(comment))
        for row in sentence.rows():
            line, own = "\t".join(bare_row(row, ())), attachments.get(position_of(index, row.id) or 0)
            yield with_attribute(line, ATTRIBUTE, ",".join(own)) if own else line
        yield ""
