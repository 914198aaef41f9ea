import gc
import threading
import tracemalloc

import pytest
from django.core.cache import caches

import scoring
from leaderboard.storage.caches import BytesCache, kept, weight
from leaderboard.tables import significance
from scoring.checking.answers import check_answer
from scoring.formats import Format
from scoring.limits import cached_if_short
from tests.cast import GOLD, converted
from tests.leaderboard.props import add_run, get

NAME, DATA = next(iter(GOLD.items()))


@pytest.fixture
def small(request):
    return BytesCache(request.node.name, {"TIMEOUT": 60, "OPTIONS": {"MAX_BYTES": 100_000}})


def test_large_values_push_out_the_least_recently_read(small):
    for key in "abc":
        small.set(key, key * 30_000)
    assert small.get("a") == "a" * 30_000
    small.set("d", "d" * 30_000)
    assert [key for key in "abcd" if small.get(key)] == ["a", "c", "d"]


def test_a_value_too_large_to_keep_takes_only_its_predecessor_along(small):
    small.set("a", "old")
    small.set("b", "other")
    small.set("a", "x" * 100_000)
    assert (small.get("a", "none"), small.get("b")) == ("none", "other")


def test_threads_share_what_is_kept_but_not_its_objects():
    thread = threading.Thread(target=lambda: caches["results"].set("shared", [1]))
    thread.start()
    thread.join()
    caches["results"].get("shared").append(2)
    assert caches["results"].get("shared") == [1]


@pytest.mark.parametrize(("room", "expected"), [(0.5, "ababca"), (2, "abca"), (3, "abc")])
def test_corpora_are_kept_while_they_fit_a_third_of_the_memory(settings, room, expected):
    corpus, reads = scoring.read_corpus(DATA, NAME), []
    settings.JOB_MEMORY_BYTES = int(3 * room * weight(corpus))
    load = kept(lambda digest: reads.append(digest) or corpus)
    assert all(load(digest) is corpus for digest in "ababca")
    assert "".join(reads) == expected


def test_a_corpus_weighs_about_what_it_takes_in_use():
    plaintext = converted(DATA, Format.TEXT)

    def used():
        corpus = scoring.read_corpus(DATA, NAME)
        scoring.count(corpus, check_answer(plaintext, "answer.txt", corpus).corpus)
        return corpus

    used()
    tracemalloc.start()
    try:
        corpus = used()
        gc.collect()
        taken = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert 0.5 < weight(corpus) / taken < 2


def test_a_long_text_is_never_kept():
    asked = []
    length = cached_if_short(lambda text: asked.append(text) or len(text))
    assert [length(text) for text in ("a", "a", "b" * 1000, "b" * 1000)] == [1, 1, 1000, 1000]
    assert len(asked) == 3


def test_a_pair_is_resampled_once_until_the_results_change(cast, monkeypatch):
    a, b = add_run(cast.dev, cast.ours, "One", 0.9), add_run(cast.dev, cast.theirs, "Two", 0.5)
    calls, resampled = [], significance.resampled
    monkeypatch.setattr(significance, "resampled", lambda *given: calls.append(given) or resampled(*given))

    def difference(query):
        for path in ("compare/", "compare/documents.csv"):
            assert get(cast.dev, f"{path}?{query}").status_code == 200
        average = get(cast.dev, f"compare/differences.json?{query}").json()["rows"][0]
        assert average["low"] < average["difference"] < average["high"]
        return average["low"]

    pair = f"a={a.pk}&b={b.pk}"
    first = difference(pair)
    assert difference(f"{pair}&made=up") == first > 0 and len(calls) == 1
    assert difference(f"a={b.pk}&b={a.pk}") < 0 and len(calls) == 2
    assert difference(f"{pair}&setting=exact") != first and len(calls) == 3
    add_run(cast.dev, cast.theirs, "Three", 0.2)
    assert difference(pair) == first and len(calls) == 4
