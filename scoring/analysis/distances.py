"""How far coreference reaches: the ranges of entities, and links by the distance that they bridge."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, Self

from scoring.corpus.heads import gold_for
from scoring.corpus.model import Corpus, Document, Mention, position_of, sentence_of, word_of
from scoring.metrics.evaluate import matched_mentions
from scoring.settings import ALLOWED_SETTINGS, Match, Rules, Setting, ZeroMatch

# The longest distance of each class, in nodes. One more class holds all that is longer.
BOUNDS = tuple(2**power for power in range(3, 15))
CLASSES = (
    *(f"{low + 1}–{high}" for low, high in pairwise((-1, *BOUNDS))),
    f"over {BOUNDS[-1]}",
)


def entity_ranges(document: Document) -> Iterator[int]:
    """For each entity but singletons, the nodes from the head of its first mention to that of its last."""
    distance = _ruler(document)
    return (distance(e.mentions[0], e.mentions[-1]) for e in document.entities if len(e.mentions) > 1)


def percentile_95(histogram: Sequence[tuple[int, int]]) -> int | None:
    """The sorted value at index ⌊0.95 (n − 1)⌋, from ascending (value, count) pairs. None without any."""
    reached = list(accumulate(count for _, count in histogram))
    return histogram[bisect_right(reached, 95 * (reached[-1] - 1) // 100)][0] if reached else None


@dataclass(frozen=True, slots=True)
class Links:
    """Counts for each of CLASSES, so that datasets add up."""

    gold: tuple[int, ...] = (0,) * len(CLASSES)  # mentions that have an antecedent
    linked: tuple[int, ...] = (0,) * len(CLASSES)  # those that the answer links to the nearest one

    @property
    def shares(self) -> list[float | None]:
        """The percentage linked in each class. None where gold has no such link."""
        return [
            100 * part / whole if whole else None for part, whole in zip(self.linked, self.gold, strict=True)
        ]

    def __add__(self, other: Self) -> "Links":
        return Links(
            tuple(map(sum, zip(self.gold, other.gold, strict=True))),
            tuple(map(sum, zip(self.linked, other.linked, strict=True))),
        )

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(tuple(data["gold"]), tuple(data["linked"]))


def links_by_distance(
    gold: Corpus, answer: Corpus, setting: Setting | None = None, zeros: ZeroMatch = ZeroMatch.DEPENDENT
) -> Links:
    """How often a gold mention and its nearest antecedent are matched to mentions of one predicted entity.

    Gold has an entity at nodes 1, 5 and 105, so its links bridge 4 and 100 nodes.
    The answer has the entities {1, 5} and {105, 200}.
    That is 1 of 1 in the class 0–8, and 0 of 1 in the class 65–128.

    `setting` is by default gold's primary one.
    """
    setting = setting or ALLOWED_SETTINGS[gold.rules][0]
    found, linked = [0] * len(CLASSES), [0] * len(CLASSES)
    for expected, predicted in zip(gold_for(gold, answer).documents, answer.documents, strict=True):
        for distance, is_linked in _links(expected, predicted, setting, zeros, gold.rules):
            place = bisect_left(BOUNDS, distance)
            found[place] += 1
            linked[place] += is_linked
    return Links(tuple(found), tuple(linked))


def _links(
    gold: Document, answer: Document, setting: Setting, zeros: ZeroMatch, rules: Rules
) -> Iterator[tuple[int, bool]]:
    def key(mention: Mention) -> object:
        """Equal for the copies of a mention, as in scoring."""
        return mention.nodes, mention.head if setting.match == Match.HEAD else None

    holders = defaultdict(set)
    for number, entity in enumerate(answer.entities):
        for mention in entity.mentions:
            # By the CoNLL-2012 rules, a span that an answer repeats counts in its first entity.
            if rules is Rules.COREFUD or key(mention) not in holders:
                holders[key(mention)].add(number)
    pairs = matched_mentions(gold, answer, setting, zeros, rules)
    predicted = {key(g): holders[key(a)] for g, a in pairs}
    distance = _ruler(gold)
    for entity in gold.entities:
        distinct = {key(mention): mention for mention in entity.mentions}.values()
        for antecedent, mention in pairwise(sorted(distinct, key=lambda m: m.head)):
            shared = predicted.get(key(antecedent), set()) & predicted.get(key(mention), set())
            yield distance(antecedent, mention), bool(shared)


def _ruler(document: Document) -> Callable[[Mention, Mention], int]:
    """Measures from head to head, in words and empty nodes. Neighbours are 1 apart."""
    words_before = [0, *accumulate(sentence.word_count for sentence in document.sentences)]
    empty_nodes = sorted(
        node
        for index, sentence in enumerate(document.sentences)
        for row in sentence.empty_nodes
        if (node := position_of(index, row.id)) is not None
    )

    def rank(node: int) -> int:
        return words_before[sentence_of(node)] + word_of(node) + bisect_right(empty_nodes, node)

    return lambda one, other: abs(rank(other.head) - rank(one.head))
