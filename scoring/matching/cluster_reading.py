"""Clusters in memory, checked and laid out as the tables that the metrics read."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from itertools import chain
from reprlib import repr as brief
from typing import Any, NamedTuple, cast

import numpy as np

from scoring.matching.arrays import Ints, is_first
from scoring.matching.mention_table import MentionTable, table_of_points
from scoring.matching.sides import Identities

_PLAIN = frozenset({list, tuple})
_SHAPE = "Give a list of documents, each a list of clusters, each a list of mentions."


class Listing(NamedTuple):
    """One side's mentions in one list, with the place of each."""

    name: str
    documents: int
    mentions: list[Any]
    cluster: Ints  # by mention, numbered through all documents
    cluster_document: Ints

    @property
    def document(self) -> Ints:
        return self.cluster_document[self.cluster]

    def describe(self, row: int) -> str:
        cluster = self.cluster[row]
        document = self.cluster_document[cluster]
        within = cluster - np.searchsorted(self.cluster_document, document)
        return f"{self.name}, document {document}, cluster {within}, mention {brief(self.mentions[row])}"

    def table(self, identity: Ints) -> MentionTable:
        return table_of_points(identity, self.cluster, self.cluster_document)


class Clusters(NamedTuple):
    gold: Listing
    predicted: Listing
    same: Identities


def read_clusters(gold: object, predicted: object) -> Clusters:
    """Two lists of documents, with a number for each distinct mention. Raises ValueError."""
    golds, answers = _listing("gold", gold), _listing("predicted", predicted)
    if golds.documents != answers.documents:
        raise ValueError(
            f"Expected {golds.documents} predicted documents, as in gold, found {answers.documents}. "
            f"{_SHAPE} A document without clusters is []."
        )
    numbers = _number_spans(golds, answers)
    if numbers is None:
        numbers = _number_anything(golds, answers)
    split = len(golds.mentions)
    same = Identities(numbers[:split], numbers[split:], int(numbers.max(initial=-1)) + 1)
    return Clusters(golds, answers, same)


def repeats(identity: Ints) -> Ints:
    """The rows whose mention an earlier row has."""
    return np.flatnonzero(~is_first(identity)) if np.bincount(identity).max(initial=0) > 1 else identity[:0]


def has_integer_mentions(clusters: Clusters) -> bool:
    first = [*clusters.gold.mentions[:1], *clusters.predicted.mentions[:1]]
    return any(type(_key(mention)) is int for mention in first)


def refuse_bare_document(clusters: Clusters) -> None:
    """Raises ValueError if every cluster could be a span, as when one document is given without its list."""
    sides = [side for side in (clusters.gold, clusters.predicted) if side.mentions]
    for side in sides:
        keys = [_key(mention) for mention in side.mentions]
        if set(map(type, keys)) != {int} or (np.bincount(side.cluster) != 2).any():
            return
        if any(
            start > end
            for start, end in zip(cast(list[int], keys[::2]), cast(list[int], keys[1::2]), strict=True)
        ):
            return
    raise ValueError(
        f"{sides[0].describe(0)}: every cluster is two integers, and so looks like a [start, end] mention. "
        "For one document, pass [clusters]. If the mentions are single words, write each as (word, word)."
    )


def _listing(name: str, documents: object) -> Listing:
    by_document = [
        each if type(each) in _PLAIN else _items(each, "clusters", f"{name}, document {number}")
        for number, each in enumerate(_items(documents, "documents", name))
    ]
    clusters = list(chain.from_iterable(by_document))
    if not _PLAIN.issuperset(map(type, clusters)):
        clusters = [
            _items(each, "mentions", f"{name}, document {number}, cluster {within}")
            for number, document in enumerate(by_document)
            for within, each in enumerate(document)
        ]
    mentions = list(chain.from_iterable(clusters))
    return Listing(name, len(by_document), mentions, _owners(clusters), _owners(by_document))


def _owners(lists: list[Any]) -> Ints:
    return np.repeat(np.arange(len(lists)), np.fromiter(map(len, lists), np.int64, len(lists)))


def _items(container: object, what: str, place: str) -> list[Any]:
    container = _plain(container)
    # Documents pair by their order, which a set lacks.
    unfit = (str, bytes, Mapping, Set) if what == "documents" else (str, bytes, Mapping)
    if isinstance(container, unfit) or not isinstance(container, Iterable):
        raise ValueError(f"{place}: expected a list of {what}, found {brief(container)}. {_SHAPE}")
    return list(container)


def _plain(value: Any) -> Any:
    """An array or a tensor as lists and Python numbers. A tensor hashes by identity, not by value."""
    return value.tolist() if hasattr(value, "tolist") else value


def _number_spans(gold: Listing, predicted: Listing) -> Ints | None:
    """The usual case, by array operations. None unless every mention is a well-formed pair of integers."""
    mentions = gold.mentions + predicted.mentions
    if not _PLAIN.issuperset(map(type, mentions)) or set(map(len, mentions)) != {2}:
        return None
    ends = list(chain.from_iterable(mentions))
    if not all(kind is int or issubclass(kind, np.integer) for kind in set(map(type, ends))):
        return None
    try:
        start, end = np.fromiter(ends, np.int64, len(ends)).reshape(-1, 2).T
    except OverflowError:
        return None
    width = int(end.max()) + 1
    if start.min() < 0 or (start > end).any() or gold.documents * width**2 >= 2**63:
        return None
    document = np.concatenate([gold.document, predicted.document])
    return np.unique((document * width + start) * width + end, return_inverse=True)[1]


def _number_anything(gold: Listing, predicted: Listing) -> Ints:
    keys = list(_keys(gold)), list(_keys(predicted))
    numbers: dict[Hashable, int] = {}
    golds, answers = (
        [numbers.setdefault(key, len(numbers)) for key in zip(side.document.tolist(), own, strict=True)]
        for side, own in zip((gold, predicted), keys, strict=True)
    )
    if golds and answers and set(golds).isdisjoint(answers):
        kinds = [set(map(_kind, own)) for own in keys]
        if kinds[0].isdisjoint(kinds[1]):
            raise ValueError(
                f"{predicted.describe(0)}: no predicted mention is of the same kind as gold's, such as "
                f"{brief(gold.mentions[0])}, so none can match. Write both sides alike. {_SHAPE}"
            )
    return np.array(golds + answers, np.int64)


def _kind(key: Hashable) -> object:
    return frozenset(map(_kind, key)) if isinstance(key, tuple) else type(key)


def _keys(side: Listing) -> Iterator[Hashable]:
    for row, mention in enumerate(side.mentions):
        try:
            yield _key(mention)
        except (ValueError, TypeError) as error:
            raise ValueError(f"{side.describe(row)}: {error}") from None


def _key(mention: object) -> Hashable:
    """A value that is equal for equal mentions, however they are written. Raises ValueError or TypeError."""
    mention = _plain(mention)
    if isinstance(mention, list | tuple) and len(mention) == 2:
        start, end = _plain(mention[0]), _plain(mention[1])
        if type(start) is int and type(end) is int:
            if min(start, end) < 0:
                raise ValueError("a position is negative. Remove any padding.")
            if start > end:
                raise ValueError("the start is after the end.")
            return start, end
        if isinstance(start, int | float) and isinstance(end, int | float):
            raise ValueError("expected integers as the start and the end.")
    if isinstance(mention, float | bool) or mention is None or not isinstance(mention, Hashable):
        raise ValueError(f"expected [start, end] in integers, or a hashable value that is no float. {_SHAPE}")
    key: Hashable = _by_value(mention)
    hash(key)
    return key


def _by_value(value: Any) -> Any:
    value = _plain(value)
    if isinstance(value, tuple):
        return tuple(map(_by_value, value))
    return frozenset(map(_by_value, value)) if isinstance(value, frozenset) else value
