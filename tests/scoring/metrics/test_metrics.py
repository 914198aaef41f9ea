"""Worked examples. Most score the answer {a,b} {c,d} {f,g,h,i} against the gold {a,b,c} {d,e,f,g}."""

import pytest

from scoring import Counts, Score, Scores, Setting, count, macro_average
from scoring.metrics.counts import conll_f1
from scoring.metrics.evaluate import matched_mentions
from tests.scoring.shorthand import chains, corpus, scores

KEY, RESPONSE = chains("AAABBBB.."), chains("XXYY.ZZZZ")


def score(recall, precision):
    f1 = 2 * recall * precision / (recall + precision) if recall else 0
    return pytest.approx((100 * recall, 100 * precision, 100 * f1))


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [
        ("muc", 2 / 5, 2 / 5),
        ("bcub", (4 / 3 + 1 / 3 + 1 / 4 + 4 / 4) / 7, (4 / 2 + 1 / 2 + 1 / 2 + 4 / 4) / 8),
        ("ceafe", (4 / 5 + 4 / 8) / 2, (4 / 5 + 4 / 8) / 3),
        ("ceafm", 4 / 7, 4 / 8),
        ("lea", (3 * 1 / 3 + 4 * 1 / 6) / 7, (2 * 1 + 2 * 0 + 4 * 1 / 6) / 8),
        ("mor", 6 / 7, 6 / 8),
        ("zero", 0, 0),
    ],
)
def test_each_metric_gives_the_worked_figures(metric, recall, precision):
    assert scores(KEY, RESPONSE)[metric] == score(recall, precision)


def test_blanc_averages_links_and_non_links():
    expected = (50 * (2 / 9 + 8 / 12), 50 * (2 / 8 + 8 / 20), 50 * (4 / 17 + 1 / 2))
    assert scores(KEY, RESPONSE).blanc == pytest.approx(expected)


def test_blanc_leaves_out_a_kind_of_link_that_neither_side_has():
    assert scores(chains("AAA"), chains("XX.")).blanc == score(1 / 3, 1)


def test_conll_is_the_mean_of_three_f1_scores():
    assert scores(KEY, RESPONSE).conll == pytest.approx(100 * (0.4 + 5 / 11 + 0.52) / 3)


def test_lea_credits_a_singleton_only_if_it_is_one_on_both_sides():
    assert scores(chains("ABC"), chains("XYY"), "head+singletons").lea == score(1 / 3, 1 / 3)


def test_singletons_go_from_both_sides_unless_they_are_kept():
    gold, answer = chains("AAB."), chains("XX.Y")
    assert scores(gold, answer).ceafm == score(1, 1)
    assert scores(gold, answer, "head+singletons").ceafm == score(2 / 3, 2 / 3)


def test_a_mention_written_twice_is_still_a_singleton():
    assert scores(chains("AAB"), "w|(X--1) w|(X--1) w|(Y--1)(Y--1)").bcub == score(1, 1)


def test_counts_are_summed_over_documents_before_dividing():
    gold, answer = f"{chains('AAAA')} // {chains('AA')}", f"{chains('XXXX')} // {chains('XY')}"
    assert scores(gold, answer).muc == score(3 / 4, 1)


def test_mor_pairs_mentions_for_the_largest_total_overlap():
    gold = "a|(A--1 b c|A) d|(A--1 e|A)"
    answer = "a|(X--1) b|(X--1 c d e|X)"
    assert scores(gold, answer).mor == score(3 / 5, 3 / 5)


@pytest.mark.parametrize(
    ("answer", "matches"),
    [
        ("the|(X--2 old cat|X) it|(X--1)", {"partial", "exact"}),
        ("the|(X--3 old cat|X) it|(X--1)", {"head", "partial", "exact"}),
        ("the old cat|(X--1) it|(X--1)", {"head", "partial"}),
        ("the|(X--1 old|X) cat it|(X--1)", set()),
        ("the old cat|(X--1 it|(X--1)X)", {"head"}),
        ("the|(X[1/2]--2) old cat|(X[2/2]--2) it|(X--1)", {"head", "partial"}),
    ],
)
def test_each_kind_of_match_admits_its_own_mentions(answer, matches):
    gold = "the|(A--3 old cat|A) it|(A--1)"
    assert {m for m in ("head", "partial", "exact") if scores(gold, answer, m).conll == 100} == matches


def test_of_two_mentions_with_the_gold_head_the_larger_overlap_wins():
    gold, answer = corpus("the|(A--3 old cat|A)"), corpus("the old|(X--2 cat|(Y--1)X)")
    [(_, chosen)] = matched_mentions(gold.documents[0], answer.documents[0], Setting(singletons=True))
    assert len(chosen.nodes) == 2


def test_a_zero_is_matched_by_its_dependencies_unless_matching_is_linear():
    gold, answer = "Ann|(A--1) 2:nsubj|(A--1) left", "Ann|(X--1) left 2:nsubj|(X--1)"
    assert scores(gold, answer).conll == 100
    assert scores(gold, answer, zeros="linear").muc.f1 == 0


def test_the_relation_outweighs_the_order_of_zeros():
    gold = "Ann|(A--1) Bo|(B--1) 3:nsubj|(A--1) 3:obj|(B--1) saw"
    assert scores(gold, "Ann|(X--1) Bo|(Y--1) saw 3:obj|(Y--1) 3:nsubj|(X--1)").conll == 100


def test_zeros_that_swap_places_with_a_third_lose_credit_as_in_the_official_scorer():
    gold = "Ann|(A--1) Bo|(B--1) 3:nsubj|(A--1) saw 3:obj|(B--1) it"
    answer = "Ann|(X--1) Bo|(Y--1) saw 3:nsubj|(X--1) it 3:obj|(Y--1)"
    assert scores(gold, answer).muc == score(1 / 2, 1)


def test_the_zero_score_tells_resolved_wrong_missed_and_spurious_zeros_apart():
    gold = "Ann|(A--1) Bo|(B--1) / 1:s|(A--1) a / 1:s|(B--1) b / 1:s|(B--1) c / d / 1:s|(A--1) e"
    answer = "Ann|(X--1) Bo|(Y--1) / 1:s|(X--1) a / 1:s|(X--1) b / c / 1:s|(Y--1) d / e"
    assert scores(gold, answer).zero == score(1 / 4, 1 / 3)


def test_a_span_in_two_entities_stays_in_both_and_belongs_to_the_last():
    assert scores(chains("AAA"), "w|(X--1) w|(Y--1) w|(X--1)(Y--1)").muc == score(1 / 2, 1)


def test_count_refuses_an_answer_with_other_words():
    with pytest.raises(ValueError, match="check_answer"):
        count(corpus("a b"), corpus("a c"))


def test_metrics_that_are_not_asked_for_count_zero():
    some = scores(KEY, RESPONSE, metrics=["muc", "blanc"])
    assert (some.muc, some.blanc, some.lea) == (
        scores(KEY, RESPONSE).muc,
        scores(KEY, RESPONSE).blanc,
        Score(),
    )


def test_counts_and_scores_survive_storage():
    counts = count(corpus(f"{KEY} // {KEY}"), corpus(f"{RESPONSE} // {KEY}"))
    stored = Counts.from_bytes(counts.to_bytes())
    assert (stored.document_ids, stored.scores()) == (("d1", "d2"), counts.scores())
    assert Scores.from_dict(stored.scores()["exact"].as_dict()) == counts.scores()["exact"]
    assert conll_f1(stored.conll_counts(Setting())) == pytest.approx([scores(KEY, RESPONSE).conll, 100])


@pytest.mark.parametrize("data", [b"", b"corefboard counts 2\n", b"corefboard counts 1\nx"])
def test_foreign_bytes_are_not_taken_for_counts(data):
    with pytest.raises(ValueError, match="counts"):
        Counts.from_bytes(data)


def test_a_missing_dataset_counts_zero_in_the_macro_average():
    average = macro_average([{"head": scores(KEY, KEY)}, None, {"head": scores(KEY, RESPONSE)}])["head"]
    assert average.muc == pytest.approx((140 / 3,) * 3)
    assert list(macro_average([None]).values()) == [Scores()] * 6
