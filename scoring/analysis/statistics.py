"""Sizes of a corpus and of its entities and mentions, as udapi's `corefud.Stats` defines them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple, Self

from scoring.analysis.distances import entity_ranges, percentile_95
from scoring.analysis.syntax import UPOS, tagged_nodes
from scoring.corpus.model import Corpus, Document, Mention, Row, is_empty, position_of

HEAD_TAGS = (*UPOS, "_", "other")
LONG = 5  # lengths from here on share one class, "5+"


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


def _added(first: Sequence[int], second: Sequence[int]) -> tuple[int, ...]:
    return tuple(a + b for a, b in zip(first, second, strict=True))


@dataclass(frozen=True, slots=True)
class Lengths:
    """Lengths of entities, in mentions, or of mentions, in words (so a zero has length 0)."""

    histogram: tuple[int, ...] = (0,) * (LONG + 1)
    total: int = 0
    longest: int = 0

    @classmethod
    def of(cls, lengths: Sequence[int]) -> Self:
        classes = Counter(min(length, LONG) for length in lengths)
        return cls(tuple(classes[n] for n in range(LONG + 1)), sum(lengths), max(lengths, default=0))

    @property
    def count(self) -> int:
        return sum(self.histogram)

    @property
    def mean(self) -> float:
        return self.total / self.count if self.count else 0.0

    def share(self, length: int) -> float:
        """The percentage that has this length; 5 stands for 5 or more."""
        return _percent(self.histogram[length], self.count)

    def __add__(self, other: Self) -> "Lengths":
        histogram = _added(self.histogram, other.histogram)
        return Lengths(histogram, self.total + other.total, max(self.longest, other.longest))

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(tuple(data["histogram"]), data["total"], data["longest"])


@dataclass(frozen=True, slots=True)
class MentionStatistics:
    lengths: Lengths = field(default_factory=Lengths)
    with_empty: int = 0
    with_gap: int = 0
    non_tree: int = 0
    heads: tuple[int, ...] = (0,) * len(HEAD_TAGS)  # in the order of HEAD_TAGS

    def percent(self, count: int) -> float:
        """A count as a percentage of these mentions."""
        return _percent(count, self.lengths.count)

    def head_share(self, tag: str) -> float:
        return self.percent(self.heads[HEAD_TAGS.index(tag)])

    def __add__(self, other: Self) -> "MentionStatistics":
        return MentionStatistics(
            self.lengths + other.lengths,
            self.with_empty + other.with_empty,
            self.with_gap + other.with_gap,
            self.non_tree + other.non_tree,
            _added(self.heads, other.heads),
        )

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        lengths = Lengths.from_dict(data["lengths"])
        return cls(lengths, data["with_empty"], data["with_gap"], data["non_tree"], tuple(data["heads"]))


@dataclass(frozen=True, slots=True)
class Statistics:
    """Counts only, so that the sum for several datasets describes their concatenation."""

    documents: int = 0
    sentences: int = 0
    words: int = 0
    empty_nodes: int = 0
    chains: Lengths = field(default_factory=Lengths)  # entities of two or more mentions
    mentions: MentionStatistics = field(default_factory=MentionStatistics)  # the mentions of those
    singletons: MentionStatistics = field(default_factory=MentionStatistics)
    # The chains' ranges, as ascending (range, count) pairs. None in what was stored without them.
    ranges: tuple[tuple[int, int], ...] | None = ()

    @property
    def range_p95(self) -> int | None:
        """None where there are only singletons."""
        return percentile_95(self.ranges or ())

    @property
    def entities(self) -> Lengths:
        """All entities, singletons included."""
        return self.chains + Lengths.of([1] * self.singletons.lengths.count)

    def per_1000_words(self, count: int) -> float:
        return 10 * _percent(count, self.words)

    def __add__(self, other: Self) -> "Statistics":
        ranges = None
        if self.ranges is not None and other.ranges is not None:
            ranges = tuple(sorted((Counter(dict(self.ranges)) + Counter(dict(other.ranges))).items()))
        return Statistics(
            self.documents + other.documents,
            self.sentences + other.sentences,
            self.words + other.words,
            self.empty_nodes + other.empty_nodes,
            self.chains + other.chains,
            self.mentions + other.mentions,
            self.singletons + other.singletons,
            ranges,
        )

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"range_p95": self.range_p95}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            data["documents"],
            data["sentences"],
            data["words"],
            data["empty_nodes"],
            Lengths.from_dict(data["chains"]),
            MentionStatistics.from_dict(data["mentions"]),
            MentionStatistics.from_dict(data["singletons"]),
            None if data.get("ranges") is None else tuple(map(tuple, data["ranges"])),
        )


def corpus_statistics(corpus: Corpus, *, fallback: Corpus | None = None) -> Statistics:
    """`fallback` has the same words, and supplies the tags and trees that `corpus` leaves blank."""
    fallbacks = fallback.documents if fallback else [None] * len(corpus.documents)
    pairs = zip(corpus.documents, fallbacks, strict=True)
    ranges = Counter(found for document in corpus.documents for found in entity_ranges(document))
    total = sum((_document_statistics(*pair) for pair in pairs), Statistics())
    return replace(total, ranges=tuple(sorted(ranges.items())))


def _document_statistics(document: Document, fallback: Document | None) -> Statistics:
    nodes = tagged_nodes(document, fallback)
    ranks = {node: rank for rank, node in enumerate(nodes)}
    chains = [entity.mentions for entity in document.entities if len(entity.mentions) > 1]
    singletons = [entity.mentions[0] for entity in document.entities if len(entity.mentions) == 1]
    return Statistics(
        documents=1,
        sentences=len(document.sentences),
        words=document.word_count,
        empty_nodes=sum(len(sentence.empty_nodes) for sentence in document.sentences),
        chains=Lengths.of([len(chain) for chain in chains]),
        mentions=_summarize(_shape(mention, nodes, ranks) for chain in chains for mention in chain),
        singletons=_summarize(_shape(mention, nodes, ranks) for mention in singletons),
    )


class _Shape(NamedTuple):
    words: int
    has_empty: bool
    has_gap: bool
    is_tree: bool
    head_tag: str


def _shape(mention: Mention, nodes: Mapping[int, Row], ranks: Mapping[int, int]) -> _Shape:
    words = len(mention.nodes) - sum(map(is_empty, mention.nodes))
    tag = nodes[mention.head].upos or "_"
    return _Shape(
        words=words,
        has_empty=words < len(mention.nodes),
        has_gap=ranks[mention.nodes[-1]] - ranks[mention.nodes[0]] >= len(mention.nodes),
        is_tree=len(mention.nodes) == 1 or _count_tops(mention, nodes) <= 1,
        head_tag=tag if tag in HEAD_TAGS else "other",
    )


def _count_tops(mention: Mention, nodes: Mapping[int, Row]) -> int:
    """How many of a mention's nodes have no parent inside it."""
    inside, sentence, tops = set(mention.nodes), mention.sentence, 0
    for node in mention.nodes:
        row = nodes[node]
        if is_empty(node):
            tops += inside.isdisjoint([position_of(sentence, parent) for parent, _ in row.dependencies])
        else:
            tops += position_of(sentence, row.head) not in inside
    return tops


def _summarize(found: Iterable[_Shape]) -> MentionStatistics:
    shapes = list(found)
    heads = Counter(shape.head_tag for shape in shapes)
    return MentionStatistics(
        Lengths.of([shape.words for shape in shapes]),
        with_empty=sum(shape.has_empty for shape in shapes),
        with_gap=sum(shape.has_gap for shape in shapes),
        non_tree=sum(not shape.is_tree for shape in shapes),
        heads=tuple(heads[tag] for tag in HEAD_TAGS),
    )
