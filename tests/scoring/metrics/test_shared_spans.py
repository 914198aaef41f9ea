from dataclasses import replace

import pytest

from scoring import Counts, Setting, count
from scoring.settings import Rules
from tests.scoring.shorthand import corpus


def clusters(*entities):
    words = ["".join(f"(e{n}--1)" for n, own in enumerate(entities) if word in own) for word in range(14)]
    return corpus(" ".join(f"w|{brackets}" for brackets in words))


GOLD = replace(
    clusters([0], [1, 7, 8], [2], [3], [4, 8, 13], [5, 11], [5], [9], [9, 12]), rules=Rules.CONLL2012
)
ANSWER = clusters([0, 2, 12], [6, 10], [7, 8], [9, 11])


def test_spans_in_two_gold_entities_get_the_figures_that_the_reference_scorer_printed():
    counts = count(GOLD, ANSWER)
    printed = {
        "muc": (0, 0),
        "bcub": (4.5 / 15, 3.5 / 9),
        "ceafm": (4 / 15, 4 / 9),
        "ceafe": (1.96666666666667 / 9, 1.96666666666667 / 4),
        "blanc": (0.181902985074627, 0.35),
    }
    for each in (counts, Counts.from_bytes(counts.to_bytes())):
        scores = each.scores()["exact+singletons"]
        assert scores.signature.startswith("rules:conll-8.01|")
        for metric, (recall, precision) in printed.items():
            assert scores[metric][:2] == pytest.approx((100 * recall, 100 * precision)), metric


def test_these_rules_allow_only_exact_match():
    assert list(count(GOLD, ANSWER).scores()) == ["exact+singletons", "exact"]
    with pytest.raises(ValueError, match="has no heads"):
        count(GOLD, ANSWER, settings=[Setting("head")])
