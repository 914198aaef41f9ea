"""Reading CorefUD CoNLL-U into a Corpus."""

from collections.abc import Sequence
from itertools import count
from operator import attrgetter, itemgetter
from typing import NamedTuple

from scoring.corpus.collector import collector_paused
from scoring.corpus.model import DEFAULT_ENTITY_FIELDS, Corpus, Document, Entity, Mention
from scoring.formats.compression import unpacked
from scoring.formats.conllu.brackets import BadHeads, MentionReader
from scoring.formats.conllu.free_spans import rules_named, with_free_spans
from scoring.formats.conllu.sentences import Block, read_blocks
from scoring.formats.decoding import decode
from scoring.limits import DEFAULT_LIMITS, Limits
from scoring.problems import Findings, quote
from scoring.settings import Rules

_LINE = attrgetter("line")


class Section(NamedTuple):
    """The sentences of one document, before their mentions are read."""

    id: str
    blocks: Sequence[Block]


def read_corpus(data: bytes, name: str, *, limits: Limits = DEFAULT_LIMITS) -> Corpus:
    """Read a gold or input file. Raises Refused; warnings are in the result's `problems`."""
    return read_conllu(decode(unpacked(data, name, limits), name), name, limits)


def read_conllu(text: str, name: str, limits: Limits) -> Corpus:
    findings = Findings(name)
    with collector_paused():
        blocks = read_blocks(text, findings, limits)
        rules = rules_named(blocks[0].sentence)
        return build_corpus(split_documents(blocks), findings, limits, is_answer=False, rules=rules)


def split_documents(blocks: Sequence[Block]) -> list[Section]:
    starts = [index for index, block in enumerate(blocks) if index == 0 or block.newdoc is not None]
    return [
        Section(blocks[start].newdoc or str(number), blocks[start:end])
        for number, (start, end) in enumerate(zip(starts, [*starts[1:], len(blocks)], strict=True), 1)
    ]


def build_corpus(
    sections: Sequence[Section],
    findings: Findings,
    limits: Limits,
    *,
    any_head: bool = False,
    is_answer: bool = True,
    rules: Rules = Rules.COREFUD,
) -> Corpus:
    """Read the mentions of sentences that are already grouped into documents. Raises Refused.

    `any_head` is for an answer whose heads will be replaced, so that none is wrong.
    """
    bad_heads = BadHeads.REPLACED if any_head else BadHeads.REFUSED if is_answer else BadHeads.WARNED_OF
    fields = _entity_fields([block for section in sections for block in section.blocks], findings)
    reader = MentionReader(fields, findings, limits, bad_heads)
    ranks: dict[str, int] = {}
    documents = []
    for section in sections:
        if "GRP" in fields:
            ranks = {}
        entities = _in_order(reader.read(section.blocks), ranks)
        documents.append(Document(section.id, tuple(block.sentence for block in section.blocks), entities))
    if rules is not Rules.COREFUD:
        documents = list(with_free_spans(documents, findings, limits))
    elif reader.headless and not any_head:
        findings.warn(
            "missing-heads",
            min(reader.headless),
            f"{len(reader.headless):,} mentions of several words name no head, so their first word counts as "
            "the head, which usually costs many points. Write the head field, or have heads derived from the "
            "trees (--move-heads, or that option of the upload form).",
        )
    findings.refuse_on_error()
    return Corpus(findings.file, tuple(documents), fields, findings.problems(), rules=rules)


def _entity_fields(blocks: Sequence[Block], findings: Findings) -> tuple[str, ...]:
    headers = sorted((block.sentence.line, block.entity_fields) for block in blocks if block.entity_fields)
    if not headers:
        if any(block.marks for block in blocks):
            default = "-".join(DEFAULT_ENTITY_FIELDS)
            message = (
                f"The line `# global.Entity = {default}` is missing, and is assumed. Add it below `# newdoc`."
            )
            findings.warn("no-global-entity", None, message)
        return DEFAULT_ENTITY_FIELDS
    # udapi applies the last header to the whole file.
    line, header = headers[-1]
    fields = tuple(header.split("-"))
    if "eid" not in fields and "GRP" not in fields:
        message = f"Expected the field eid in the `# global.Entity` above, found {quote(header)}. Add it."
        findings.error("global-entity", line, message)
        findings.refuse_on_error()
    if any(other != header for _, other in headers):
        findings.warn(
            "mixed-global-entity",
            line,
            f"The `# global.Entity` lines differ. As in the official scorer, the last, {quote(header)}, "
            "applies to the whole file. Use the same fields throughout.",
        )
    return fields


def _in_order(mentions: dict[str, list[Mention]], ranks: dict[str, int]) -> tuple[Entity, ...]:
    """Order as udapi does, for whom an id that an earlier document used is an earlier entity."""
    for chain in mentions.values():
        # They come in the order of opening, which is wrong only among those that open on one line.
        if len(chain) > 1 and len(set(map(_LINE, chain))) < len(chain):
            chain.sort(key=_reading_order)
    firsts = [((nodes := chain[0].nodes)[0], -len(nodes), nodes[-1], id) for id, chain in mentions.items()]
    ids = [*map(itemgetter(3), sorted(firsts))]
    if ranks.keys().isdisjoint(ids):
        ranks.update(zip(ids, count(len(ranks))))
    else:
        for entity in ids:
            ranks.setdefault(entity, len(ranks))
        ids.sort(key=ranks.__getitem__)
    # Skips the Python-level constructor of a named tuple.
    return tuple([tuple.__new__(Entity, (entity, tuple(mentions[entity]))) for entity in ids])


def _reading_order(mention: Mention) -> tuple[int, int, int]:
    nodes = mention.nodes
    return nodes[0], -len(nodes), nodes[-1]
