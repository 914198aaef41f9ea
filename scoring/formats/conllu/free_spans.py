"""What CoNLL-U needs in order to hold a corpus under the CoNLL-2012 reference scorer's rules.

A comment names the rules. They allow mentions that `Entity` cannot express: across sentences, or crossing
another of their entity. `CorefSpan=e5:12` in MISC is such a mention of e5, twelve words from this one on.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scoring.corpus.model import Document, Entity, Mention, Sentence, position, sentence_of
from scoring.corpus.spans import word_positions
from scoring.limits import Limits
from scoring.problems import Findings, quote
from scoring.settings import Rules

RULES_COMMENT = "# global.Rules = CoNLL-2012"
ATTRIBUTE = "CorefSpan="
_RULES = re.compile(r"#\s*global\.Rules\s*=\s*CoNLL-2012\s*", re.I)
_LINE = re.compile(rf"^([0-9]+)\t.*[\t|]{ATTRIBUTE}([^|\t\n]*)[^\t\n]*$", re.M)
_SPAN = re.compile(r"([^\s:]+):([1-9][0-9]{0,8})")
_NUMBERED = re.compile(r"e[0-9]{1,9}")
_ALLOWANCE = 100_000


def rules_named(first: Sentence) -> Rules:
    return Rules.CONLL2012 if any(map(_RULES.fullmatch, first.comments)) else Rules.COREFUD


def divided(mentions: Sequence[Mention]) -> tuple[list[Mention], list[Mention]]:
    """An entity's mentions that `Entity` can express, and the others."""
    usual: list[Mention] = []
    free: list[Mention] = []
    ends: list[int] = []
    for mention in sorted(mentions, key=lambda mention: (mention.nodes[0], -mention.nodes[-1])):
        first, last = mention.nodes[0], mention.nodes[-1]
        while ends and ends[-1] <= first:
            ends.pop()
        if sentence_of(first) != sentence_of(last) or (ends and last > ends[-1]):
            free.append(mention)
        else:
            ends.append(last)
            usual.append(mention)
    return usual, free


def with_free_spans(documents: Sequence[Document], findings: Findings, limits: Limits) -> Iterator[Document]:
    """With the mentions of `CorefSpan`, and with entities in the order of their numbers. Raises Refused."""
    allowance = _ALLOWANCE + limits.max_mean_mentions_per_word * sum(d.word_count for d in documents)
    for document in documents:
        entities = {name: list(mentions) for name, mentions in document.entities}
        written = list(_written(document))
        positions = tuple(word_positions(document.sentences)) if written else ()
        places = {node: place for place, node in enumerate(positions)}
        for node, text, line in written:
            found = _SPAN.fullmatch(text)
            if not found or places[node] + int(found[2]) > len(positions):
                message = f"Expected an entity and a length that fits, as e5:12, found {quote(text)}."
                findings.error("entity-syntax", line, message)
                continue
            if (allowance := allowance - int(found[2])) < 0:
                message = "Found far more mentions than any corpus has. Send the chosen mentions only."
                findings.error("too-many-mentions", line, message)
                findings.refuse_on_error()
            nodes = positions[places[node] : places[node] + int(found[2])]
            entities.setdefault(found[1], []).append(Mention(nodes, node, line, len(nodes) > 1))
        is_numbered = all(map(_NUMBERED.fullmatch, entities))
        names = sorted(entities, key=lambda name: int(name[1:])) if is_numbered else entities
        ordered = (sorted(entities[name], key=lambda m: (m.nodes[0], -len(m.nodes))) for name in names)
        yield replace(document, entities=tuple(map(Entity, names, map(tuple, ordered))))


def _written(document: Document) -> Iterator[tuple[int, str, int]]:
    for index, sentence in enumerate(document.sentences):
        if ATTRIBUTE in sentence.body:
            for word, value in _LINE.findall(sentence.body):
                line = sentence.line_of(word)
                yield from ((position(index, int(word)), text, line) for text in value.split(","))
