import numpy as np
import pytest
from scipy.stats import permutation_test, ttest_rel

from scoring.analysis.resampling import Difference, Interval, resample
from scoring.counts import PARTS, Counts, macro_average
from scoring.evaluate import count
from scoring.formats.conllu import read_corpus
from scoring.sample import degrade, gold_files
from scoring.settings import SETTINGS, Setting


def counts(shares, sizes=100):
    """Documents in which every recall and precision is the given share."""
    array = np.ones((1, len(shares), len(PARTS), 4)) * np.reshape(sizes, (-1, 1, 1))
    array[..., ::2] *= np.reshape(shares, (-1, 1, 1))
    return Counts(tuple(f"d{n}" for n in range(len(shares))), (Setting(),), array)


@pytest.fixture(scope="module")
def systems():
    def run(quality, seed):
        return {
            name: count(read_corpus(data, name), read_corpus(degrade(data, quality=quality, seed=seed), name))
            for name, data in gold_files().items()
        }

    return {"good": run(0.8, 1), "copy": run(0.8, 1), "alike": run(0.79, 1), "poor": run(0.1, 2)}


@pytest.mark.parametrize("setting", SETTINGS[::5])
def test_the_interval_surrounds_the_leaderboards_macro_average(systems, setting):
    interval = resample(systems, list(gold_files()), setting=setting).interval("good")
    expected = macro_average([c.scores() for c in systems["good"].values()])[setting.name].conll
    assert interval.low < interval.value == pytest.approx(expected)
    assert interval.value < interval.high


def test_identical_answers_give_p_1_and_a_poor_system_is_told_apart(systems):
    result = resample(systems, list(gold_files()))
    assert result.difference("good", "copy") == Difference(0, 0, 0, 1)
    assert result.differing_documents("good", "copy") == ()
    assert result.difference("good", "alike").p_value > 0.05
    p_values = result.p_values()
    assert len(p_values) == 12
    assert p_values["poor", "good"] == p_values["good", "poor"] < 0.01


def test_an_interval_depends_on_the_seed_and_not_on_other_systems(systems):
    datasets = list(gold_files())
    alone = resample({"poor": systems["poor"]}, datasets).interval("poor")
    assert resample(systems, datasets).interval("poor") == alone
    assert resample(systems, datasets, seed=1).interval("poor") != alone


def test_a_missing_dataset_counts_0_in_every_resample():
    scored = counts([0.5, 0.6, 0.7, 0.8])
    whole = resample({"a": {"x": scored}}, ["x"]).interval("a")
    result = resample({"a": {"x": scored, "y": None}, "nothing": {}}, ["x", "y", "z", "w"])
    quarter = result.interval("a")
    assert [4 * quarter.low, 4 * quarter.value, 4 * quarter.high] == pytest.approx(
        [whole.low, 65, whole.high]
    )
    assert result.interval("nothing") == Interval(0, 0, 0)
    assert result.difference("nothing", "a", "x").high == pytest.approx(-whole.low)


def test_on_documents_of_one_size_the_interval_is_students_and_the_p_value_the_larger_of_two_tests():
    first, second = [0.62, 0.55, 0.81, 0.70, 0.44, 0.66], [0.60, 0.50, 0.82, 0.61, 0.41, 0.66]
    result = resample({1: {"x": counts(first)}, 2: {"x": counts(second)}}, ["x"], resamples=20_000)
    ours, students = result.difference(1, 2, "x"), ttest_rel(100 * np.array(first), 100 * np.array(second))
    exact = permutation_test([np.subtract(first, second)], np.mean, permutation_type="samples")
    assert students.pvalue < exact.pvalue == pytest.approx(ours.p_value, rel=0.05)
    assert [ours.low, ours.high] == pytest.approx(students.confidence_interval(), abs=0.06)


def test_three_documents_cannot_be_significant_however_steady_the_lead():
    runs = {"a": {"x": counts([0.7, 0.6, 0.8])}, "b": {"x": counts([0.6, 0.5, 0.7])}}
    assert resample(runs, ["x"]).difference("a", "b").p_value == pytest.approx(2 / 2**3, abs=0.04)


def test_leaving_out_a_dataset_is_a_significant_loss():
    scored = counts(np.linspace(0.5, 0.7, 12))
    result = resample({"whole": {"x": scored, "y": scored}, "partial": {"x": scored}}, ["x", "y"])
    assert result.difference("whole", "partial").p_value < 0.05


def test_one_document_supports_no_claim_and_small_datasets_are_flagged():
    runs = {"a": {"one": counts([0.9]), "nine": counts([0.5] * 9), "ten": counts([0.5] * 10)}}
    result = resample(runs | {"b": {"one": counts([0.4])}}, ["one", "nine", "ten", "unanswered"])
    assert result.difference("a", "b", "one") == Difference(pytest.approx(50), -100, 100, 1)
    assert result.small_datasets == {"one": 1, "nine": 9}


def test_documents_are_ranked_by_what_they_do_to_the_macro_average():
    sizes = [2, 98, 100]
    runs = {"a": {"x": counts([1, 0.5, 0.7], sizes)}, "b": {"x": counts([0, 0.6, 0.7], sizes)}}
    large, tiny = resample(runs, ["x", "y"]).differing_documents("a", "b")
    assert (large.dataset, large.document, large.index, tiny.document) == ("x", "d1", 1, "d0")
    assert [large.first, large.second, large.impact, tiny.impact] == pytest.approx([50, 60, -2.45, 0.5])


@pytest.mark.parametrize("documents", [(4,), (3, 3, 4), (5, 12, 40)])
def test_intervals_cover_the_true_score_95_times_in_100(documents):
    random, trials, covered = np.random.default_rng(0), 500, 0
    for trial in range(trials):
        run = {
            str(i): counts(random.beta(12, 8, n), random.uniform(50, 150, n)) for i, n in enumerate(documents)
        }
        interval = resample({"a": run}, list(run), resamples=200, seed=trial).interval("a")
        covered += interval.low <= 60 <= interval.high
    assert 0.92 <= covered / trials <= 0.98
