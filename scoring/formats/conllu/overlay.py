"""Laying cleaned documents over the input: the CoNLL-U text and its corpus, made together in one pass.

The corpus is what reading that text would give, so no one has to read it.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, count
from operator import itemgetter
from typing import Any, NamedTuple, cast

from scoring.corpus.flat import ZERO, FlatDocument, Span
from scoring.corpus.heads import Tree
from scoring.corpus.model import Corpus, Document, Entity, Mention, Row, Sentence, position, word_of
from scoring.formats.conllu.writer import (
    bare_lines,
    brackets_of,
    empty_node,
    overt_rows,
    with_attribute,
    with_entity_header,
)

_WORD = position(0, 1)
# Skips the Python-level constructor of a named tuple.
_new = tuple.__new__
# A mention's first token, minus its last, its entity's label, and the entity's mentions so far.
_Pending = tuple[int, int, str, list[Mention]]


class _Blank(NamedTuple):
    """A sentence of the input, without empty nodes and coreference."""

    sentence: Sentence
    comments: tuple[str, ...]
    body: str
    length: int  # of the body, in lines
    rows: Sequence[int]  # by word: its line in the body
    parents: list[int]  # by word: its parent's ID, or 0
    is_basic: bool  # `parents` is all that its columns say of the tree


def overlaid(flats: Iterable[FlatDocument], reference: Corpus, name: str) -> tuple[str, Corpus]:
    """Put zeros and mentions on the reference's sentences, with heads from its trees."""
    lines: list[str] = []
    documents = []
    labels = map("e{}".format, count(1))
    line = 1
    for flat, document, blanks in zip(flats, reference.documents, _blanks(reference), strict=True):
        chains: dict[str, list[Mention]] = {}
        pending: list[_Pending] = []
        for spans, label in zip(filter(None, flat.entities.values()), labels, strict=False):
            chain = chains[label] = []
            pending += [(first, -last, label, chain) for first, last in _uncrossed(spans)]
        pending.sort(key=itemgetter(0, 1))
        firsts, zeros = [mention[0] for mention in pending], _zeros(flat, blanks)
        sentences = []
        start = done = 0
        for index, blank in enumerate(blanks):
            line += len(blank.comments)
            own = zeros.get(index, ())
            stop = start + len(blank.rows) + len(own)
            until = bisect_left(firsts, stop, done)
            body, empty = blank.body, cast(tuple[Row, ...], ())
            if own or until > done:
                body, empty = _annotated(blank, index, own, pending[done:until], start, line)
            model = blank.sentence
            sentences.append(Sentence(model.id, blank.comments, body, line, model.spelling, empty))
            lines += (*blank.comments, body, "")
            start, done, line = stop, until, line + blank.length + len(own) + 1
        entities = tuple([_new(Entity, (label, tuple(chain))) for label, chain in chains.items()])
        documents.append(Document(document.id, tuple(sentences), entities))
    return "\n".join([*lines, ""]), Corpus(
        name, tuple(documents), heads_from=reference, rules=reference.rules
    )


def _blanks(reference: Corpus) -> list[list[_Blank]]:
    """By document. They are kept for the next answer."""
    if _blanks not in reference.cache:
        reference.cache[_blanks] = [
            [_blank(sentence, index == 0) for index, sentence in enumerate(document.sentences)]
            for document in reference.documents
        ]
    return cast(list[list[_Blank]], reference.cache[_blanks])


def _blank(sentence: Sentence, is_first: bool) -> _Blank:
    lines = bare_lines(sentence, {row.id for row in sentence.empty_nodes})
    rows: Sequence[int] = range(len(lines))
    if len(lines) != sentence.word_count:
        rows = [row for row, line in enumerate(lines) if line[: line.index("\t")].isdigit()]
    columns = [lines[row].split("\t", 9) for row in rows]
    parents = [int(head) if (head := row[6][:6]).isdecimal() else 0 for row in columns]
    is_basic = all(row[8] == "_" and row[6] in ("_", str(n)) for row, n in zip(columns, parents, strict=True))
    comments, body = tuple(with_entity_header(sentence.comments, first=is_first)), "\n".join(lines)
    body = sentence.body if body == sentence.body else body
    return _Blank(sentence, comments, body, len(lines), rows, parents, is_basic)


def _uncrossed(spans: Sequence[Span]) -> Iterable[Span]:
    """CorefUD cannot express two mentions of one entity that cross. The later is left out."""
    if len(spans) == 1:
        return spans
    kept: list[Span] = []
    ends: list[int] = []
    for span in spans:
        while ends and ends[-1] <= span[0]:
            ends.pop()
        if not ends or span[1] <= ends[-1]:
            kept.append(span)
            ends.append(span[1])
    return kept


def _zeros(flat: FlatDocument, blanks: Sequence[_Blank]) -> dict[int, list[tuple[int, str]]]:
    """By sentence: each zero's parent, counted from 1, and its form."""
    found = defaultdict(list)
    starts = list(accumulate((len(blank.rows) for blank in blanks), initial=0)) if flat.zeros else []
    for earlier, place in enumerate(sorted(flat.zeros)):
        words = place - earlier
        index = bisect_right(starts, words - 1) - 1
        found[index].append((words - starts[index], flat.tokens[place].removeprefix(ZERO) or "_"))
    return found


def _annotated(
    blank: _Blank,
    index: int,
    zeros: Sequence[tuple[int, str]],
    mentions: Sequence[_Pending],
    start: int,
    line: int,
) -> tuple[str, tuple[Row, ...]]:
    """A sentence's body and empty nodes. Its mentions, whose tokens count from `start`, join their chains."""
    lines, rows, parents = blank.body.split("\n"), blank.rows, blank.parents
    nodes = tuple(range(position(index, 1), position(index, len(rows) + 1), _WORD))
    empty = dict(_empty_nodes(index, zeros)) if zeros else {}
    if empty:
        for node, row in reversed(empty.items()):
            lines.insert(rows[word_of(node) - 1] + 1, "\t".join(row))
        rows = [row for row, text in enumerate(lines) if "-" not in text[: text.index("\t")]]
        nodes = tuple(sorted([*nodes, *empty]))
    parts: list[Any] = []
    tree = None
    for first, last, label, chain in mentions:
        first, last = first - start, -last - start
        span, head = nodes[first : last + 1], 0
        if first < last:
            # Most spans have one word whose parent lies outside, and are settled without building the tree.
            low, high = (word_of(span[0]), word_of(span[-1])) if empty else (first + 1, last + 1)
            tops = [i for i, parent in enumerate(parents[low - 1 : high]) if not low <= parent <= high]
            if len(tops) == 1 and high - low == last - first and span[0] not in empty:
                head = tops[0]
            else:
                tree = tree or _tree(blank, index, empty.values())
                head = span.index(tree.head(span, span[0]))
        chain.append(_new(Mention, (span, span[head], line + rows[first], False)))
        parts.append((first, last, label, head + 1))
    for place, brackets in brackets_of(parts).items():
        text = lines[rows[place]]
        is_blank = text[-2:] == "\t_"
        lines[rows[place]] = (
            f"{text[:-1]}Entity={brackets}" if is_blank else with_attribute(text, "Entity=", brackets)
        )
    if not empty:
        return "\n".join(lines), ()
    written = (lines[row] for row, node in zip(rows, nodes, strict=True) if node in empty)
    return "\n".join(lines), tuple(Row._make(text.split("\t")) for text in written)


def _tree(blank: _Blank, index: int, empty_nodes: Iterable[Row]) -> Tree:
    if blank.is_basic:
        return Tree.of_parents(index, blank.parents, empty_nodes)
    return Tree(index, [*overt_rows(blank.sentence), *empty_nodes])


def _empty_nodes(index: int, zeros: Iterable[tuple[int, str]]) -> Iterator[tuple[int, Row]]:
    node = 0
    for word, form in zeros:
        parent = position(index, word)
        node = max(node, parent) + 1
        yield node, empty_node(node, parent, form=form)
