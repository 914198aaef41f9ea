import re
from html import unescape

import pytest

from leaderboard.storage import datasets
from scoring.analysis.marking import Mark, compare_document
from scoring.formats.conllu.reader import read_corpus
from tests.cast import GOLD, answers, converted
from tests.leaderboard.props import add_run, view

SPANISH = "es_demo-corefud-dev.conllu"


def test_the_viewer_marks_each_mistake_and_shows_zeros(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.3)
    page = view(cast.dev, "dataset=es_demo&document=2").text
    gold, answer = (read_corpus(files[SPANISH], SPANISH).documents[1] for files in (GOLD, answers(0.3)))
    expected = compare_document(gold, answer)
    closed = re.findall(r'class="mention edge ([\w-]+)"[^>]*>\]', page)
    assert closed.count("missed") == expected.gold.count(Mark.MISSED) > 0
    assert closed.count("spurious") == expected.answer.count(Mark.SPURIOUS)
    assert closed.count("wrong-link") == 2 * expected.answer.count(Mark.WRONG_LINK)
    assert '<bdi class="zero"' in page and 'dir="rtl"' not in page


def test_hebrew_reads_from_right_to_left(cast):
    add_run(cast.dev, cast.ours, "Sys", 1.0)
    page = view(cast.dev, "dataset=he_demo").text
    assert 'dir="rtl"' in page and 'dir="ltr"' not in page and "Missed: <b>0</b>" in page


def test_an_unknown_document_gives_way_to_the_first_and_the_page_says_so(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.8, without=["cs_demo"])
    assert "no such document" not in view(cast.dev).text
    for query in ("document=0", "document=x&page=x", f"document={'9' * 5000}"):
        page = view(cast.dev, query).text
        assert 'value="en_demo" selected' in page and 'value="1" selected' in page
        assert "no such document" in page


@pytest.mark.parametrize(("why", "said"), [("missing", "held no file"), ("refused", "was refused")])
def test_no_other_dataset_stands_in_for_one_that_the_run_lacks(cast, why, said):
    run = add_run(cast.dev, cast.ours, "Sys", 0.8, without=["cs_demo"])
    run.results.update(unscored={"cs_demo": why})
    page = view(cast.dev, "dataset=cs_demo&document=2").text
    assert f'value="cs_demo" selected>cs_demo ({why})' in page and f'value="{run.pk}" selected' in page
    assert said in page and 'class="mention' not in page


def test_a_dataset_that_the_phase_lacks_is_named_in_an_error(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.8)
    response = view(cast.dev, "dataset=xx_none")
    assert response.status_code == 400 and "There is no dataset 'xx_none'" in unescape(response.text)


def test_an_earlier_run_is_named_with_its_time(cast):
    earlier = add_run(cast.dev, cast.ours, "Sys", 0.3, days_ago=3)
    add_run(cast.dev, cast.ours, "Sys", 0.8)
    page = view(cast.dev, f"run={earlier.pk}").text
    label = re.search(rf'value="{earlier.pk}" selected>(Sys, [^<]+)<', page)[1]
    assert f"<bdi>{label}</bdi>" in page


def test_a_stale_run_shows_only_the_datasets_that_have_not_changed(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.8)
    other = GOLD["en_demo-corefud-dev.conllu"]
    datasets.store_dataset(cast.dev, SPANISH, gold=other, public_input=converted(other, blind=True))
    kept, replaced = (view(cast.dev, f"dataset={name}").text for name in ("cs_demo", "es_demo"))
    assert "This result is stale" in kept and 'class="mention' in kept
    assert "not scored on the present es_demo" in replaced and 'class="mention' not in replaced


def test_replaced_gold_is_never_shown(cast):
    run = add_run(cast.dev, cast.ours, "Sys", 0.8, without=["cs_demo", "en_demo", "he_demo"])
    other = GOLD["en_demo-corefud-dev.conllu"]
    datasets.store_dataset(cast.dev, SPANISH, gold=other, public_input=converted(other, blind=True))
    assert view(cast.dev, f"run={run.pk}").status_code == 409
    assert "await rescoring" in view(cast.dev).text
