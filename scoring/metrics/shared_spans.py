"""MUC, B³ and BLANC as the CoNLL-2012 reference scorer counts them where gold has a span in several entities.

That scorer walks the answer's mentions, and looks each up in the last gold entity that holds it. Where no
span is shared, these functions equal the plain ones.
"""

from dataclasses import replace

import numpy as np

from scoring.matching.arrays import Flags, count_pairs, join, pair_keys
from scoring.matching.mention_table import table_of_points
from scoring.matching.pairing import Pairs
from scoring.matching.sides import Identities, Side, sides
from scoring.metrics import entities
from scoring.metrics.comparison import Comparison, Measure, Ratio, sum_by_document


def muc(comparison: Comparison) -> Measure:
    """Both ratios have the numerator of precision."""
    recall, precision = entities.muc(comparison)
    return Measure(Ratio(precision.numerator, recall.denominator), precision)


def b_cubed(comparison: Comparison) -> Measure:
    """Each mention of the answer adds |K ∩ R| / |K| and |K ∩ R| / |R|, where K is its last gold entity."""
    last, every = comparison.precision_table, comparison.recall_table
    cells = np.searchsorted(pair_keys(every.row, every.column), pair_keys(last.column, last.row))
    credit, gold, answer = last.common * every.common[cells], last.response.size, last.key.size
    return Measure(
        Ratio(last.sum_cells(credit / gold[last.column]), last.sum_responses(gold)),
        Ratio(last.sum_cells(credit / answer[last.row]), last.sum_keys(answer)),
    )


def blanc_links(comparison: Comparison) -> Measure:
    """A pair of mentions is one link, however many entities hold both."""
    gold, home = comparison.gold, comparison.answer.home
    shared = _is_shared(gold)
    i, j = join(gold.entity[shared], gold.entity)
    one, other = gold.mention[shared][i], gold.mention[j]
    one, other, _ = count_pairs(np.minimum(one, other), np.maximum(one, other))
    document = gold.table.entity_document[gold.home[one]]
    links = sum_by_document(document, one != other, comparison.documents)
    found = (one != other) & (home[one] >= 0) & (home[one] == home[other])
    recall, precision = entities.blanc_links(_set_apart(comparison))
    right = recall.numerator + sum_by_document(document, found, comparison.documents)
    return Measure(Ratio(right, recall.denominator + links), Ratio(right, precision.denominator))


def blanc_non_links(comparison: Comparison) -> Measure:
    """A shared span has a non-link to every mention, and one to itself."""
    gold = comparison.gold
    shared = _is_shared(gold) & (gold.home[gold.mention] == gold.entity)
    own = sum_by_document(gold.table.document[gold.rows], shared, comparison.documents)
    recall, precision = entities.blanc_non_links(_set_apart(comparison))
    return Measure(Ratio(recall.numerator, recall.denominator + own), precision)


def _is_shared(gold: Side) -> Flags:
    shared: Flags = np.bincount(gold.mention)[gold.mention] > 1
    return shared


def _set_apart(comparison: Comparison) -> Comparison:
    """The same, with each shared span as an entity of its own."""
    gold, answer = comparison.gold, comparison.answer
    plain, documents = ~_is_shared(gold), gold.table.entity_document
    shared = np.unique(gold.mention[~plain])
    mention = np.concatenate([gold.mention[plain], shared])
    entity = np.concatenate([gold.entity[plain], len(documents) + np.arange(len(shared))])
    table = table_of_points(mention, entity, np.concatenate([documents, documents[gold.home[shared]]]))
    same = Identities(mention, answer.identity, len(gold.home))
    apart, _ = sides(table, answer.table, same, singletons=True, rules=comparison.rules)
    return replace(comparison, gold=apart, pairs=Pairs(mention[:0], mention[:0]))


PARTS = {"muc": muc, "bcub": b_cubed, "blanc-links": blanc_links, "blanc-non-links": blanc_non_links}
