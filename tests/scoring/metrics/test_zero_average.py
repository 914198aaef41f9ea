import pytest

from scoring import sample
from scoring.analysis.upos import conll_by_upos, scorable_tags
from scoring.formats.conllu.reader import read_corpus
from scoring.metrics.counts import Score, Scores, macro_average
from scoring.metrics.evaluate import count, has_zero_anaphors

GOLD = {name[:2]: read_corpus(data, name) for name, data in sample.gold_files().items()}
PERFECT = {name: count(gold, gold).scores() for name, gold in GOLD.items()}


def test_gold_and_counts_agree_on_which_datasets_have_zero_anaphors():
    expected = {"cs": True, "en": False, "es": True, "he": False}
    assert {name: has_zero_anaphors(gold) for name, gold in GOLD.items()} == expected
    assert {name: scores["exact"].has_zero_anaphors for name, scores in PERFECT.items()} == expected


def test_a_perfect_answer_averages_100_on_zeros_though_some_datasets_have_none():
    assert macro_average(list(PERFECT.values()))["head"].zero == Score(100, 100, 100)


@pytest.mark.parametrize(("missing", "zero"), [("cs", 50), ("en", 100)])
def test_a_missing_dataset_counts_0_on_zeros_only_if_it_has_some(missing, zero):
    scores = [None if name == missing else found for name, found in PERFECT.items()]
    average = macro_average(scores, zero_anaphors=list(map(has_zero_anaphors, GOLD.values())))["head"]
    assert (average.zero.f1, average.conll) == (zero, 75)


def test_an_average_over_no_zeros_says_so_and_keeps_its_json():
    average = macro_average([PERFECT["en"], PERFECT["he"]])["head"]
    assert not average.has_zero_anaphors
    assert average.as_dict()["zero"] == {"recall": 0, "precision": 0, "f1": 0}
    assert Scores.from_dict(average.as_dict()) == average


@pytest.mark.parametrize("gold", GOLD.values(), ids=GOLD)
def test_the_scorable_tags_are_those_on_which_a_perfect_answer_scores(gold):
    perfect = conll_by_upos(gold, gold)
    scored = [tuple(tag for tag, f1 in part.items() if f1) for part in (perfect.entities, perfect.mentions)]
    assert list(scorable_tags(gold)) == scored
