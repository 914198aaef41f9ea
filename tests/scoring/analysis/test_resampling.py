from dataclasses import astuple

import numpy as np
import pytest
from scipy.stats import permutation_test, ttest_1samp

from scoring.analysis.randomization import Difference, p_digits
from scoring.analysis.resampling import Interval, resample
from scoring.formats.conllu.reader import read_corpus
from scoring.metrics.counts import PARTS, Counts, macro_average
from scoring.metrics.evaluate import count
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
    assert result.difference("nothing", "a", "x") is None


def pair(first, second, **options):
    """Each side lists, for each dataset, its documents' shares."""
    runs = {side: {str(n): counts(s) for n, s in enumerate(run)} for side, run in enumerate([first, second])}
    return resample(runs, list(runs[0]), **options)


def test_on_documents_of_one_size_p_and_bounds_are_those_of_the_exact_test_and_students():
    first = np.array([0.62, 0.55, 0.81, 0.70, 0.44, 0.66, 0.52, 0.71])
    second = np.array([0.601, 0.503, 0.822, 0.617, 0.411, 0.664, 0.458, 0.675])
    ours = pair([first], [second], resamples=50_000).difference(0, 1)

    def scipys(supposed):
        rest = first - second - supposed / 100
        exact = permutation_test([rest], np.mean, permutation_type="samples")
        return max(exact.pvalue, ttest_1samp(rest, 0).pvalue)

    assert ours.p_value == pytest.approx(scipys(0), rel=0.06)
    assert scipys(ours.low - 0.05) < 0.05 <= scipys(ours.low + 0.05)
    assert scipys(ours.high + 0.05) < 0.05 <= scipys(ours.high - 0.05)


@pytest.mark.parametrize(("loss", "significant"), [(0.16, True), (0.2, False)])
def test_a_lead_on_one_dataset_and_a_loss_on_another_are_not_noise(loss, significant):
    base, noise = np.full(30, 0.5), np.linspace(-0.05, 0.05, 30)
    found = pair([base + 0.2 + noise, base - loss + noise], [base, base]).difference(0, 1)
    assert found.value == pytest.approx(50 * (0.2 - loss), abs=1e-9)
    assert found.significant is significant
    assert found.high - found.low == pytest.approx(2 * 2.0 * 100 * noise.std(ddof=1) / 60**0.5, rel=0.1)


def test_p_is_under_5_percent_exactly_where_the_interval_excludes_0_also_as_printed():
    random, outcomes = np.random.default_rng(0), []
    for seed in range(150):
        runs = {0: {}, 1: {}}
        scale = random.choice([1, 1, 1e-3])
        for name in "xyz"[: random.integers(1, 4)]:
            n = random.choice([1, 2, 5, 6, 7, 12, 40])
            base, sizes = random.uniform(0.3, 0.7, n), random.choice([0, 5, 100, 100, 2000], n)
            lead = random.normal(random.normal(0, 0.03), random.choice([0, 0.01, 0.04]), n)
            lead *= scale * (random.random(n) < random.choice([0, 0.3, 1, 1, 1]))
            runs[0][name], runs[1][name] = counts(base + lead, sizes), counts(base, sizes)
        result = resample(runs, list(runs[0]), resamples=int(random.choice([200, 1001])), seed=seed)
        contrast = result.contrast(0, 1)
        assert contrast.average.value == pytest.approx(contrast.gap, abs=1e-8)
        assert result.p_values()[0, 1] == contrast.average.p_value
        back = result.difference(1, 0)
        assert astuple(contrast.average) == pytest.approx((-back.value, -back.high, -back.low, back.p_value))
        for found in (contrast.average, *contrast.datasets.values()):
            low, high = (float(f"{bound:.{found.digits}f}") for bound in (found.low, found.high))
            printed_p = float(f"{found.p_value:.{p_digits(found.p_value)}f}")
            assert found.low <= found.value <= found.high
            assert (found.p_value < 0.05) == (not found.low <= 0 <= found.high) == found.significant
            assert (printed_p < 0.05) == (not low <= 0 <= high) == found.significant
            outcomes.append(found.significant)
    assert 0.1 < np.mean(outcomes) < 0.9


def test_figures_at_the_threshold_get_the_decimals_that_tell_its_side():
    assert [p_digits(p) for p in (0.001, 0.049, 0.04996, 0.05, 0.0504)] == [3, 3, 5, 3, 3]
    assert Difference(1, 0.003, 2, 0.049).digits == 3
    assert Difference(1, -0.003, 2, 0.051).digits == 2


@pytest.mark.parametrize("seed", range(30))
def test_five_documents_rule_nothing_out_however_steady_the_lead(seed):
    found = pair([[0.7] * 5], [[0.6] * 5], resamples=100, seed=seed).difference(0, 1)
    assert (found.low, found.high) == (-100, 100) and found.p_value >= 2 / 2**5


def test_a_lead_without_variance_is_as_sure_as_its_documents_allow():
    found = pair([[0.7] * 7], [[0.6] * 7], resamples=20_000).difference(0, 1)
    assert astuple(found) == pytest.approx((10, 10, 10, 2 / 2**7), abs=0.003)


def test_a_lone_document_counts_as_error_in_the_average():
    steady = np.linspace(0.5, 0.52, 20)
    found = pair([steady, [0.9]], [steady[::-1], [0.4]]).difference(0, 1)
    assert found.value == pytest.approx(25) and not found.significant


def test_an_absent_answer_is_not_tested_and_the_shared_datasets_are():
    better, worse = counts(np.linspace(0.6, 0.8, 12)), counts(np.linspace(0.55, 0.65, 12))
    runs = {"whole": {"x": worse, "y": worse}, "x": {"x": better}, "x too": {"x": worse}, "y": {"y": worse}}
    result = resample(runs, ["x", "y"])
    contrast = result.contrast("whole", "x")
    assert (contrast.gap, contrast.shared.value) == pytest.approx((25, -10))
    assert contrast.average is None and contrast.shared.significant
    assert contrast.datasets == {"x": contrast.shared}
    assert result.contrast("x", "y").shared is None
    assert set(result.p_values()) == {("x", "x too"), ("x too", "x")}
    alike = result.contrast("x too", "x")
    assert (2 * alike.average.low, alike.average.p_value) == pytest.approx(
        (alike.shared.low, alike.shared.p_value)
    )


def test_one_document_supports_no_claim_and_small_datasets_are_flagged():
    runs = {"a": {"one": counts([0.9]), "nine": counts([0.5] * 9), "ten": counts([0.5] * 10)}}
    result = resample(runs | {"b": {"one": counts([0.4])}}, ["one", "nine", "ten", "unanswered"])
    assert result.difference("a", "b", "one") == Difference(pytest.approx(50), -100, 100, 1)
    assert result.difference("a", "a", "one") == Difference(0, -100, 100, 1)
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
