import re
from datetime import timedelta
from html import unescape
from itertools import product

import pytest
from django.utils import timezone

from leaderboard.models import Result, ViewerPage, ViewerSet
from leaderboard.results import recording
from leaderboard.storage.pruning import prune
from leaderboard.viewer import pages
from scoring.corpus.model import Corpus
from scoring.formats.conllu.reader import read_corpus
from scoring.metrics.evaluate import count
from submissions.models import Job
from submissions.queue import processes, worker
from tests.cast import GOLD, answers
from tests.leaderboard.props import add_run, get, view

SPANISH = "es_demo-corefud-dev.conllu"


@pytest.fixture
def run(cast, monkeypatch):
    """Its pages are made in this process, so that tests can shrink them."""
    monkeypatch.setattr(processes.Child, "call", lambda _, function, *arguments: function(*arguments))
    return add_run(cast.dev, cast.ours, "Sys", 0.6)


def numbers(page):
    return [int(number) for number in re.findall(r'id="s(\d+)"', page.text)]


def age(**span):
    ViewerSet.objects.update(used_at=timezone.now() - timedelta(**span))


def test_pages_are_asked_for_once_and_made_once(cast, run):
    for _ in range(2):
        waiting = get(cast.dev, "documents/?dataset=es_demo&sentence=2")
        assert waiting.status_code == 202 and "being prepared" in waiting.text
    assert waiting["Refresh"].endswith("documents/?dataset=es_demo&sentence=2")
    worker.drain()
    assert get(cast.dev, "documents/?dataset=es_demo&document=2").status_code == 200
    assert Job.objects.count() == 1


def test_earlier_later_page_and_sentence_lead_to_the_right_sentences(cast, run, monkeypatch):
    monkeypatch.setattr(pages, "SENTENCES_A_PAGE", 2)
    later = re.search(r'href="\?([^"]*)">Later', view(cast.dev, "dataset=es_demo").text)[1]
    second = view(cast.dev, unescape(later))
    assert numbers(second) == [3, 4] and 'aria-current="location"' not in second.text
    assert numbers(view(cast.dev, unescape(re.search(r'href="\?([^"]*)">Earlier', second.text)[1]))) == [1, 2]
    assert numbers(view(cast.dev, "dataset=es_demo&page=2")) == [3, 4]
    pointed = view(cast.dev, "dataset=es_demo&sentence=4")
    assert numbers(pointed) == [3, 4] and re.findall(r'id="s(\d+)" aria-current', pointed.text) == ["4"]
    assert "no such sentence" not in pointed.text
    for wrong in ("0", "x", "-1", "9" * 50):
        page = view(cast.dev, f"dataset=es_demo&sentence={wrong}")
        assert "no such sentence" in page.text and numbers(page)


@pytest.mark.parametrize("limit", [600, 5000])
def test_no_page_is_larger_than_the_limit_and_nothing_is_lost(run, monkeypatch, limit):
    stored = recording.stored_answers(run.result)["es_demo"]
    counts = bytes(run.result.datasets.get(dataset="es_demo").counts)

    def made():
        return [pages.Page.from_bytes(row[-1]) for row in pages.prepare(stored, counts, "head").pages]

    def sides(all_pages):
        lines = [line for page in all_pages for line in page.lines]
        return "".join(line.gold for line in lines), "".join(line.answer for line in lines)

    whole = made()
    monkeypatch.setattr(pages, "CHARACTERS_A_PAGE", limit)
    cut = made()
    assert len(cut) > len(whole) and sides(cut) == sides(whole)
    assert max(len("".join(sides([page]))) for page in cut) <= limit


@pytest.mark.parametrize("setting", ["head", "exact+singletons"])
def test_a_document_shows_the_score_that_it_has_alone(cast, run, setting):
    second = (read_corpus(files[SPANISH], SPANISH).documents[1:2] for files in (GOLD, answers(0.6)))
    expected = count(*(Corpus("", documents) for documents in second)).scores()[setting].conll
    page = view(cast.dev, f"dataset=es_demo&document=2&setting={setting}").text
    assert 0 < expected < 100 and f"CoNLL F1 of this document: <b>{expected:.2f}</b>" in page


def test_anonymous_readers_fill_half_the_places_and_no_more(cast, run, monkeypatch):
    monkeypatch.setattr("leaderboard.background.MOST_WAITING", 4)
    for user, waiting in ((None, 2), (cast.alice, 4)):
        for dataset, setting in product(("es_demo", "en_demo"), ("head", "exact", "partial")):
            last = get(cast.dev, f"documents/?dataset={dataset}&setting={setting}", user)
        assert last.status_code == 202 and "Many other pages" in last.text
        assert Job.objects.count() == ViewerSet.objects.count() == waiting
    worker.drain()
    assert view(cast.dev, "dataset=en_demo&setting=partial").status_code == 200
    assert Job.objects.count() == 1


def test_the_pages_used_longest_ago_make_room(cast, run, settings):
    for dataset in ("es_demo", "en_demo", "cs_demo"):
        view(cast.dev, f"dataset={dataset}")
    settings.VIEWER_BYTES = sum(len(page.content) for page in ViewerPage.objects.all()) - 1
    ViewerSet.objects.filter(dataset="cs_demo").delete()
    age(hours=2)
    view(cast.dev, "dataset=es_demo")
    view(cast.dev, "dataset=cs_demo")
    assert set(ViewerPage.objects.values_list("of__dataset", flat=True)) == {"es_demo", "cs_demo"}
    assert view(cast.dev, "dataset=en_demo").status_code == 200


def test_a_failure_is_told_and_tried_again_an_hour_later(cast, run, settings):
    settings.VIEWER_BYTES = 10
    assert "could not be prepared. They need more than the limit" in view(cast.dev).text
    settings.VIEWER_BYTES = 2**20
    assert "could not be prepared" in view(cast.dev).text
    age(minutes=61)
    assert numbers(view(cast.dev))


def test_pruning_removes_unread_pages_and_those_of_replaced_results(live_cast, cast, run):
    view(cast.dev, "dataset=es_demo")
    age(days=31)
    view(cast.dev, "dataset=en_demo")
    assert prune(dry_run=True).viewer_sets == 1 and ViewerSet.objects.count() == 2
    assert prune().viewer_sets == 1 and ViewerSet.objects.get().dataset == "en_demo"
    recording.make_current(Result.objects.create(run=run, scores={}))
    assert prune().viewer_sets == 1 and not ViewerPage.objects.exists()
