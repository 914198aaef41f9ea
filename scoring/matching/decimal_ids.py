"""Ten or more empty nodes after one word, as the official scorer sees them.

It keeps an empty node's ID as a decimal fraction, so 1.10 *is* 1.1, and 1.11 comes before 1.2. A corpus
holds the nodes as they were meant; only scoring takes this view, so that the figures agree.
"""

from bisect import bisect_right
from itertools import count, groupby
from typing import NamedTuple

import numpy as np

from scoring.corpus.model import MAX_EMPTY, Document, Mention
from scoring.matching.arrays import Ints

_THOUSANDTHS = [int(str(empty).ljust(3, "0")) for empty in range(1000)]
_THOUSANDTHS_ARRAY = np.array(_THOUSANDTHS)


def decimal_positions(nodes: Ints) -> Ints:
    """Positions that compare as the decimal fractions do."""
    positions: Ints = nodes & ~MAX_EMPTY | _THOUSANDTHS_ARRAY[nodes & MAX_EMPTY]
    return positions


class Crowded(NamedTuple):
    """A sentence in which this view differs from the plain one."""

    places: dict[int, int]  # of each node, in the plain order
    nodes: list[int]  # in decimal order
    decimal_places: dict[int, int]


def crowded_sentences(document: Document) -> dict[int, Crowded]:
    found = {}
    for index, sentence in enumerate(document.sentences):
        if sentence.empty_nodes and any(row.id[-2] != "." for row in sentence.empty_nodes):
            plain = document.nodes(index)
            nodes = sorted(plain, key=_decimal)
            found[index] = Crowded(dict(zip(plain, count())), nodes, dict(zip(nodes, count())))
    return found


def reread(mention: Mention, sentence: Crowded) -> Mention:
    """What the mention's brackets and head index mean among nodes in decimal order."""
    if len(mention.nodes) == 1:
        return mention._replace(nodes=(_without_final_zeros(mention.head),))
    nodes: list[int] = []
    for _, run in groupby(enumerate(mention.nodes), lambda pair: sentence.places[pair[1]] - pair[0]):
        part = [node for _, node in run]
        first, last = part[0], part[-1]
        if first == last or _decimal(last) < _decimal(first):
            # The second is a closing before its opening, on which the official scorer fails.
            nodes += part
        else:
            start = bisect_right(sentence.nodes, _decimal(first), key=_decimal)
            end = sentence.decimal_places[last] + 1
            nodes += [first, *sentence.nodes[start : end if end > start else None]]
    nodes.sort(key=_decimal)
    head = nodes[min(mention.nodes.index(mention.head), len(nodes) - 1)]
    return Mention(tuple(map(_without_final_zeros, nodes)), head, mention.line)


def _decimal(node: int) -> int:
    return node & ~MAX_EMPTY | _THOUSANDTHS[node & MAX_EMPTY]


def _without_final_zeros(node: int) -> int:
    return node & ~MAX_EMPTY | int(str(node & MAX_EMPTY).rstrip("0") or 0)
