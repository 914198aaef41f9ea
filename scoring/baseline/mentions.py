"""Candidate mentions: every noun phrase, name, referring pronoun and zero."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum, auto

from scoring.baseline.trees import Tree, Word, parse_features
from scoring.baseline.zeros import agreement
from scoring.corpus.model import Mention, Row, position

# How far a span may reach on each side of its head, in words.
_REACH = 40
_WORD = position(0, 1)
_NOMINAL = ("NOUN", "PROPN", "PRON", "DET")
_PARTS_OF_A_WORD = ("flat", "fixed", "compound", "goeswith", "expl")
# Dependents of a noun that belong to its clause or coordination, not to its phrase.
_OUTSIDE = frozenset(
    (
        "case",
        "cc",
        "conj",
        "cop",
        "aux",
        "mark",
        "nsubj",
        "csubj",
        "advcl",
        "obl",
        "parataxis",
        "punct",
        "expl",
    )
)


# An IntEnum hashes without a call to Python.
class Kind(IntEnum):
    NAME = auto()
    NOUN = auto()
    PERSONAL = auto()
    REFLEXIVE = auto()
    RELATIVE = auto()


# Never changed, but not frozen: that would triple the time to make one.
@dataclass(slots=True, eq=False)
class Candidate:
    mention: Mention
    kind: Kind
    word: Word | None  # None for a zero
    governor: Word | None
    relation: str
    features: Mapping[str, str]  # of the referent, so for a possessive those of the possessor


def find_mentions(tree: Tree, zeros: Mapping[int, Row]) -> list[Candidate]:
    """A sentence's candidates, in the order of their heads."""
    found = [
        Candidate(_span(tree, word, kind, zeros), kind, word, word.parent, word.relation, _referent(word))
        for word in tree.words
        if word.row.upos in _NOMINAL and (kind := _kind(word))
    ]
    return sorted([*found, *_zero_mentions(tree, zeros)], key=lambda candidate: candidate.mention.head)


def _kind(word: Word) -> Kind | None:
    """For a word with a nominal tag."""
    upos = word.row.upos
    if word.relation in _PARTS_OF_A_WORD:
        return None
    if upos == "PROPN" or (upos == "NOUN" and any(w.row.upos == "PROPN" for w in word.dependents("flat"))):
        return Kind.NAME
    if upos == "NOUN":
        return Kind.NOUN
    types = word.features.get("PronType", "").split(",")
    if "Rel" in types and word.relation != "det":
        return Kind.RELATIVE
    if "Prs" in types:
        return Kind.REFLEXIVE if "Reflex" in word.features else Kind.PERSONAL
    # Some treebanks give pronouns no type. Such a pronoun can still match itself, like a noun.
    return Kind.NOUN if upos == "PRON" and types == [""] else None


def _referent(word: Word) -> Mapping[str, str]:
    features = word.features
    if "Poss" not in features or word.row.upos != "DET":
        return features
    # A possessive determiner's own gender and number are those of the thing possessed.
    sources = {"Person": "Person", "Gender": "Gender[psor]", "Number": "Number[psor]"}
    return {name: features[source] for name, source in sources.items() if source in features}


def _span(tree: Tree, head: Word, kind: Kind, zeros: Mapping[int, Row]) -> Mention:
    """The unbroken stretch of the head's phrase around it, with the zeros that lie inside."""
    phrase = _phrase(head) if kind in (Kind.NAME, Kind.NOUN) else {head.id}
    first = last = head.id
    while first - 1 in phrase:
        first -= 1
    while last + 1 in phrase:
        last += 1
    while first < head.id and tree.words[first - 1].row.upos == "PUNCT":
        first += 1
    while last > head.id and tree.words[last - 1].row.upos == "PUNCT":
        last -= 1
    start, end = position(tree.index, first), position(tree.index, last)
    nodes = [*range(start, end + 1, _WORD), *[zero for zero in zeros if start <= zero < end]]
    return Mention(tuple(sorted(nodes)), position(tree.index, head.id))


def _phrase(head: Word) -> set[int]:
    phrase, waiting = {head.id}, [child for child in head.children if child.relation not in _OUTSIDE]
    while waiting:
        word = waiting.pop()
        if word.id not in phrase and abs(word.id - head.id) <= _REACH:
            phrase.add(word.id)
            waiting += word.children
    return phrase


def _zero_mentions(tree: Tree, zeros: Mapping[int, Row]) -> Iterator[Candidate]:
    for node, row in zeros.items():
        # Other empty nodes restore elided verbs and nouns.
        if row.upos in ("PRON", "_") and row.dependencies:
            parent, relation = row.dependencies[0]
            governor, relation = tree.by_id.get(parent), relation.partition(":")[0]
            agreed = agreement(governor) if governor and relation == "nsubj" else {}
            features = {**agreed, **parse_features(row.feats)}
            yield Candidate(Mention((node,), node), Kind.PERSONAL, None, governor, relation, features)
