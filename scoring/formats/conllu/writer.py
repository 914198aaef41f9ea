"""Writing CorefUD CoNLL-U: a document's sentences, with other empty nodes and mentions put on them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, groupby
from typing import NamedTuple

from scoring.corpus.model import (
    DEFAULT_ENTITY_FIELDS,
    Corpus,
    Document,
    Mention,
    Row,
    Sentence,
    id_of,
    position,
    sentence_of,
)
from scoring.formats.conllu import free_spans
from scoring.settings import Rules

ENTITY_HEADER = "# global.Entity = " + "-".join(DEFAULT_ENTITY_FIELDS)

_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=", "Split=", free_spans.ATTRIBUTE, "coref_chains=")
_HEADER = re.compile(r"#\s*global\.Entity\b")
_NEWDOC = re.compile(r"#\s*newdoc\b")


@dataclass(frozen=True, slots=True)
class Annotated:
    """A document to write. Its own empty nodes and coreference give way to these."""

    document: Document
    empty_nodes: Mapping[int, Row]  # by position
    entities: Sequence[Sequence[Mention]]


class _Part(NamedTuple):
    """A continuous piece of a mention, between two indices into its sentence's nodes."""

    first: int
    last: int
    label: str
    head: str


def empty_node(node: int, parent: int, relation: str = "dep", *, form: str = "_", upos: str = "_") -> Row:
    """The row of a new empty node. `node` and `parent` are positions."""
    return Row(id_of(node), form, "_", upos, "_", "_", "_", "_", f"{id_of(parent)}:{relation}", "_")


def write_annotation(corpus: Corpus) -> str:
    """The corpus with its mentions as they are in memory, whatever its lines say."""
    documents = (
        Annotated(document, _empty_nodes(document), [entity.mentions for entity in document.entities])
        for document in corpus.documents
    )
    return write_conllu(documents, corpus.rules)


def _empty_nodes(document: Document) -> dict[int, Row]:
    holders = (index for index, sentence in enumerate(document.sentences) if sentence.empty_nodes)
    return {node: row for index in holders for node, row in document.nodes(index).items() if row.is_empty}


def without_empty_nodes(document: Document) -> Document:
    """The document's words alone. Its mentions are not adjusted."""
    sentences = (
        replace(s, body="\n".join(_body(s, 0, {}, {}, {})), empty_nodes=()) if s.empty_nodes else s
        for s in document.sentences
    )
    return replace(document, sentences=tuple(sentences))


def write_conllu(documents: Iterable[Annotated], rules: Rules = Rules.COREFUD) -> str:
    """Valid CorefUD text, with entities numbered through the whole file.

    The format cannot express two mentions of one entity that cross, nor two discontinuous ones that
    interleave. Of such a pair the later is left out, and so is a mention's copy within its entity.
    Under the CoNLL-2012 rules, such mentions are kept as `free_spans` says.
    """
    numbers = count(1)
    lines: list[str] = []
    for annotated in documents:
        empty_nodes: dict[int, dict[int, Row]] = defaultdict(dict)
        for node, row in annotated.empty_nodes.items():
            empty_nodes[sentence_of(node)][node] = row
        entities: dict[int, dict[str, list[Mention]]] = defaultdict(lambda: defaultdict(list))
        free: dict[int, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        for mentions, number in zip(filter(None, annotated.entities), numbers, strict=False):
            usual, others = (mentions, []) if rules is Rules.COREFUD else free_spans.divided(mentions)
            for mention in usual:
                entities[mention.sentence][f"e{number}"].append(mention)
            for mention in others:
                free[mention.sentence][mention.nodes[0]].append(f"e{number}:{len(mention.nodes)}")
        for index, sentence in enumerate(annotated.document.sentences):
            lines += with_entity_header(sentence.comments, first=index == 0)
            lines += _body(sentence, index, empty_nodes[index], entities[index], free[index])
            lines.append("")
    return "\n".join([*lines, ""])


def with_entity_header(comments: Sequence[str], *, first: bool) -> list[str]:
    """A sentence's comments, with the standard `# global.Entity` if it is a document's first."""
    kept = [comment for comment in comments if not _HEADER.match(comment)]
    if first:
        below = [index + 1 for index, comment in enumerate(kept) if _NEWDOC.match(comment)]
        kept.insert(max(below, default=0), ENTITY_HEADER)
    return kept


def overt_rows(sentence: Sentence) -> list[Row]:
    """The sentence's words as they are written once its own empty nodes are gone."""
    gone = {row.id for row in sentence.empty_nodes}
    return [bare_row(row, gone) for row in sentence.words()] if gone else sentence.words()


def bare_lines(sentence: Sentence, gone: Collection[str]) -> list[str]:
    """The lines of words and multi-word tokens, without coreference and what points to the nodes `gone`."""
    if sentence.empty_nodes or any(attribute in sentence.body for attribute in _COREFERENCE):
        return ["\t".join(bare_row(row, gone)) for row in sentence.rows() if not row.is_empty]
    return [line for line in sentence.body.split("\n") if line[0] != "#"]


def _body(
    sentence: Sentence,
    index: int,
    empty_nodes: Mapping[int, Row],
    entities: Mapping[str, list[Mention]],
    free: Mapping[int, list[str]],
) -> list[str]:
    gone = {row.id for row in set(sentence.empty_nodes).difference(empty_nodes.values())}
    lines = bare_lines(sentence, gone)
    if not empty_nodes and not entities and not free:
        return lines
    words = range(position(index, 1), position(index, sentence.word_count + 1), position(0, 1))
    nodes = dict(zip(words, lines if len(lines) == len(words) else _with_multiwords(lines), strict=True))
    nodes.update((node, "\t".join(bare_row(row, gone))) for node, row in empty_nodes.items())
    order = sorted(nodes)
    places = dict(zip(order, count(), strict=False))
    parts = [part for label, mentions in entities.items() for part in _parts(label, mentions, places)]
    for place, brackets in brackets_of(sorted(parts, key=lambda part: (part.first, -part.last))).items():
        nodes[order[place]] = with_attribute(nodes[order[place]], "Entity=", brackets)
    for node, spans in free.items():
        nodes[node] = with_attribute(nodes[node], free_spans.ATTRIBUTE, ",".join(spans))
    return [nodes[node] for node in order]


def _with_multiwords(lines: Iterable[str]) -> Iterator[str]:
    """Each word's line, below that of the multi-word token that it begins."""
    above = ""
    for line in lines:
        if line[: line.index("\t")].isdigit():
            yield above + line
            above = ""
        else:
            above += f"{line}\n"


def bare_row(row: Row, gone: Collection[str]) -> Row:
    """The row without coreference, and without what points to the empty nodes that are gone."""
    deps = [d for d in row.deps.split("|") if d.partition(":")[0] not in gone]
    misc = [
        attribute
        for attribute in row.misc.split("|")
        if not attribute.startswith(_COREFERENCE) and not _points_to(attribute, gone)
    ]
    return row._replace(deps="|".join(deps) or "_", misc="|".join(misc) or "_")


def _points_to(attribute: str, nodes: Collection[str]) -> bool:
    name, _, values = attribute.partition("=")
    if name == "CopyOf":
        return values in nodes
    return any(":" in value and value.partition(":")[0] in nodes for value in values.split(","))


def _parts(label: str, mentions: Sequence[Mention], places: Mapping[int, int]) -> Iterator[_Part]:
    written: list[tuple[int, int]] = []
    gaps_end = -1
    by_nodes = {mention.nodes: mention for mention in reversed(mentions)}
    for nodes in sorted(by_nodes, key=lambda nodes: (nodes[0], -nodes[-1])):
        spans = continuous_spans([places[node] for node in nodes])
        written = [span for span in written if span[1] > spans[0][0]]
        if written and any(a < c < b < d or c < a < d < b for a, b in written for c, d in spans):
            continue
        if len(spans) > 1:
            if spans[0][0] <= gaps_end:
                continue
            gaps_end = spans[-1][1]
        written += spans
        # A head that was never named must stay so, or it could not be derived later.
        head = "" if by_nodes[nodes].lacks_head else str(nodes.index(by_nodes[nodes].head) + 1)
        for number, span in enumerate(spans, 1):
            yield _Part(*span, f"{label}[{number}/{len(spans)}]" if len(spans) > 1 else label, head)


def continuous_spans(places: Sequence[int]) -> list[tuple[int, int]]:
    """The first and last of each run of consecutive numbers, which must ascend."""
    if places[-1] - places[0] + 1 == len(places):
        return [(places[0], places[-1])]
    runs = (list(run) for _, run in groupby(enumerate(places), lambda pair: pair[1] - pair[0]))
    return [(run[0][1], run[-1][1]) for run in runs]


def brackets_of(parts: Iterable[tuple[int, int, str, object]]) -> dict[int, str]:
    """Each node's value of `Entity`, in the order that the UD validator asks for.

    A part is its first and last place, its label and its head. They come by first place, the longer first.
    """
    values: dict[int, str] = {}
    at = opened = -1  # where the latest part begins, and the latest of several nodes
    singles = 0  # the length of the one-node brackets that stand first at `at`
    for first, last, label, head in parts:
        if first != at:
            at, singles = first, 0
        value = values.get(first, "")
        if first < last:
            opened = first
            values[first] = f"{value}({label}--{head}"
            values[last] = f"{label}){values.get(last, '')}"
        elif opened == first:
            values[first] = f"{value}({label}--{head})"
        else:
            bracket = f"({label}--{head})"
            values[first] = f"{value[:singles]}{bracket}{value[singles:]}"
            singles += len(bracket)
    return values


def with_attribute(line: str, key: str, value: str) -> str:
    columns, _, misc = line.rpartition("\t")
    if misc in ("_", ""):
        return f"{columns}\t{key}{value}"
    attributes = misc.split("|")
    place = next((i for i, other in enumerate(attributes) if other.lower() > key.lower()), len(attributes))
    attributes.insert(place, key + value)
    return f"{columns}\t{'|'.join(attributes)}"
