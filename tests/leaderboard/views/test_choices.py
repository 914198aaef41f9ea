"""A page's lists name what it shows, and its links keep the reader's setting and track."""

import io
import re
import zipfile
from html import unescape

import pytest
from django.core.management import call_command

from tests.leaderboard.props import add_run, analyse, get

PAGES = ["", "tables/", "tables/main/", "tables/sizes/", "charts/", "compare/", "documents/", "findings/"]
CHOSEN = "track=llm&setting=exact%2Bsingletons"


@pytest.fixture
def runs(cast):
    return [
        add_run(cast.dev, cast.theirs, "Big", 1.0),
        add_run(cast.dev, cast.ours, "First", 0.8, track="llm"),
        add_run(cast.dev, cast.ours, "Second", 0.5, track="llm"),
    ]


def selected(page):
    return re.findall(r" selected>(.*?)</option>", page.text)


@pytest.mark.parametrize("path", PAGES)
def test_every_link_to_a_result_page_keeps_the_setting_and_the_track(cast, runs, path):
    page = get(cast.dev, f"{path}?{CHOSEN}").text
    links = [unescape(link) for link in re.findall(r'href="(/tasks/demo/(?:dev|eval)/[^"]*)"', page)]
    pages = [link for link in links if link.split("?")[0].endswith("/") and "/submit/" not in link]
    assert len(pages) >= 8
    assert [link for link in pages if CHOSEN not in link] == []


def test_a_table_that_has_no_setting_says_so_and_hands_it_on(cast, runs):
    page = get(cast.dev, "tables/signatures/?setting=exact").text
    assert "Your choice of setting has no bearing" in page
    assert '<input type="hidden" name="setting" value="exact">' in page


@pytest.mark.parametrize("path", PAGES)
def test_an_unknown_setting_or_track_is_refused_by_name(cast, runs, path):
    for option in ("setting", "track"):
        page = get(cast.dev, f"{path}?{option}=nope")
        assert page.status_code == 400 and f"no {option} 'nope'" in unescape(page.text)


def test_the_downloads_are_in_the_chosen_setting_and_track(cast, runs, tmp_path):
    analyse(cast.dev)
    expected = get(cast.dev, f"tables/leaderboard.csv?{CHOSEN}").content
    assert expected != get(cast.dev, "tables/leaderboard.csv?track=llm").content
    assert f"main.csv?{CHOSEN}" in unescape(get(cast.dev, f"tables/?{CHOSEN}").text)
    page = unescape(get(cast.dev, f"findings/?{CHOSEN}", cast.organizer).text)
    for name in ("static.zip", "findings.zip"):
        assert f"{name}?{CHOSEN}" in page
        response = get(cast.dev, f"{name}?{CHOSEN}", cast.organizer)
        assert f"demo-dev-llm-exact+singletons-{name}" in response["Content-Disposition"]
        pack = zipfile.ZipFile(io.BytesIO(response.content))
        assert pack.read("tables/leaderboard.csv") == expected
    for figure in ("figures/by-dataset.tex", "figures/over-time.html"):
        assert b"exact match, with singletons; track LLM" in pack.read(figure)
    chosen = ["--track", "llm", "--setting", "exact+singletons"]
    call_command("export", "demo", "dev", "-o", tmp_path, *chosen, stdout=io.StringIO())
    assert zipfile.ZipFile(tmp_path / "findings.zip").read("tables/leaderboard.csv") == expected


def test_compare_and_the_viewer_start_from_the_chosen_track(cast, runs):
    assert {"First", "Second", "LLM"} <= set(selected(get(cast.dev, "compare/?track=llm")))
    assert {"First", "LLM"} <= set(selected(get(cast.dev, "documents/?track=llm")))
    outsider = selected(get(cast.dev, f"compare/?track=llm&a={runs[0].pk}"))
    assert any(label.startswith("Big (track Unconstrained)") for label in outsider)
    alone = get(cast.dev, "compare/?track=unconstrained")
    assert "needs two runs" in alone.text and "Unconstrained" in selected(alone)


def test_no_two_runs_read_alike_in_a_list(cast, runs):
    again = [add_run(cast.dev, cast.ours, "First", 0.3) for _ in range(2)]
    cast.dev.runs.update(submitted_at=again[0].submitted_at)
    page = get(cast.dev, f"compare/?a={again[0].pk}&b={again[1].pk}")
    assert len({label for label in selected(page) if label.startswith("First")}) == 2
