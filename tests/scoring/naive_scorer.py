"""The metrics, pair by pair from their definitions, on the random corpora's own structures."""

from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment


def best_pairs(left, right, weight):
    matrix = np.array([[weight(a, b) for b in right] for a in left], float).reshape(len(left), len(right))
    chosen = zip(*linear_sum_assignment(-matrix), strict=True)
    return [(left[i], right[j]) for i, j in chosen if matrix[i, j] > 0]


def best_total(left, right, weight):
    return sum(weight(a, b) for a, b in best_pairs(left, right, weight))


def common(a, b):
    return len(set(a.nodes) & set(b.nodes)) if a.sentence == b.sentence else 0


def order(span):
    return span.sentence, span.nodes[0], span.nodes[-1], len(span.nodes)


def is_zero(span):
    return span.head[1] > 0


def dice(one, other):
    return 2 * len(one & other) / (len(one) + len(other))


def match(gold_doc, answer_doc, gold, answer, method, same):
    def by_dependencies(g, a):
        if g.sentence != a.sentence:
            return 0
        deps = [set(d.empties[m.sentence][m.head].split("|")) for d, m in ((gold_doc, g), (answer_doc, a))]
        return 10 * dice(*deps) + dice(*({dep.split(":")[0] for dep in side} for side in deps))

    def by_overlap(g, a):
        admitted = (
            g.head == a.head if method == "head" else g.head in a.nodes and set(a.nodes) <= set(g.nodes)
        )
        return common(g, a) / len(g.nodes) if admitted else 0

    def rest():
        return [g for g in gold if g not in dict(pairs)], [a for a in answer if a not in dict(pairs).values()]

    pairs = best_pairs(list(filter(is_zero, gold)), list(filter(is_zero, answer)), by_dependencies)
    golds, answers = rest()
    pairs += [(g, a) for g in golds for a in answers if same(g) == same(a)]
    return pairs if method == "exact" else pairs + best_pairs(*rest(), by_overlap)


def document_counts(gold_doc, answer_doc, setting):
    """Recall's numerator and denominator, then precision's. No span may be in two entities."""

    def same(span):
        return span.sentence, span.nodes, span.head if setting.match == "head" else None

    gold, answer = (
        [sorted(spans, key=order) for spans in doc.entities.values() if len(spans) > 1 or setting.singletons]
        for doc in (gold_doc, answer_doc)
    )
    golds, answers = (sorted((m for e in side for m in e), key=order) for side in (gold, answer))
    pairs = [(same(g), same(a)) for g, a in match(gold_doc, answer_doc, golds, answers, setting.match, same)]
    two_way = {g: a for g, a in pairs if g != a} | {a: g for g, a in pairs if g != a}

    def entity_of(mention, side):
        return next((index for index, entity in enumerate(side) if mention in map(same, entity)), None)

    def seen_in(keys, responses):
        return [[entity_of(two_way.get(same(m), same(m)), responses) for m in key] for key in keys]

    found, confirmed = seen_in(gold, answer), seen_in(answer, gold)
    indices = range(len(answer))
    entities = best_total(found, indices, lambda k, r: 2 * k.count(r) / (len(k) + len(answer[r])))
    mentions = best_total(found, indices, list.count)
    nodes = best_total(golds, answers, common)
    return {
        "muc": (*muc(found), *muc(confirmed)),
        "bcub": (*b_cubed(found), *b_cubed(confirmed)),
        "ceafe": (entities, len(gold), entities, len(answer)),
        "ceafm": (mentions, len(golds), mentions, len(answers)),
        "blanc-links": blanc(found, answer, coreferent=True),
        "blanc-non-links": blanc(found, answer, coreferent=False),
        "lea": (*lea(found, answer), *lea(confirmed, gold)),
        "mor": (nodes, sum(len(m.nodes) for m in golds), nodes, sum(len(m.nodes) for m in answers)),
        "zero": zero(gold, answer, two_way, same, entity_of),
    }


def muc(keys):
    partitions = [len(set(key) - {None}) + key.count(None) for key in keys]
    return sum(map(len, keys)) - sum(partitions), sum(len(key) - 1 for key in keys)


def b_cubed(keys):
    return sum(key.count(r) / len(key) for key in keys for r in key if r is not None), sum(map(len, keys))


def lea(keys, responses):
    def resolution(key):
        if len(key) == 1:
            return key[0] is not None and len(responses[key[0]]) == 1
        return np.mean([a is not None and a == b for a, b in combinations(key, 2)])

    return sum(len(key) * resolution(key) for key in keys), sum(map(len, keys))


def blanc(found, answer, coreferent):
    def pairs(side):
        members = [(index, member) for index, entity in enumerate(side) for member in entity]
        return [(a, b) for (i, a), (j, b) in combinations(members, 2) if (i == j) == coreferent]

    shared = sum(a is not None and b is not None and (a == b) == coreferent for a, b in pairs(found))
    return shared, len(pairs(found)), shared, len(pairs(answer))


def zero(gold, answer, two_way, same, entity_of):
    def partner(mention):
        return same(mention) if entity_of(same(mention), answer) is not None else two_way.get(same(mention))

    anaphors = [(partner(m), e[:i]) for e in gold for i, m in enumerate(e) if i and is_zero(m)]
    predicted = {same(m): m for entity in answer for m in entity[1:]}
    linked = [(m, antecedents) for m, antecedents in anaphors if m in predicted]
    right = sum(
        entity_of(m, answer) in [entity_of(partner(a), answer) for a in before] for m, before in linked
    )
    spurious = sum(is_zero(m) and key not in dict(anaphors) for key, m in predicted.items())
    return right, len(anaphors), right, len(linked) + spurious
