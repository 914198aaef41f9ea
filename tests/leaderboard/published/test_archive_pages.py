"""An archive offers only what it has."""

import html
import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from leaderboard.published import import_published, install_crac_2025
from leaderboard.tables.catalog import TABLES
from tests.cast import client_of
from tests.leaderboard.exports.test_exports import unzipped
from tests.leaderboard.props import get, rows_of

HELD = {"leaderboard", "main", "metrics", "datasets", "zeros", "spread", "editions", "leave-one-out"}


@pytest.fixture
def archive(cast):
    task = install_crac_2025()
    task.organizers.add(cast.organizer)
    return task.phases.get()


def lists(text):
    found = re.findall(r'<select name="(\w+)"(.*?)</select>', text, re.DOTALL)
    return {name: re.findall(r'<option value="([^"]*)"', options) for name, options in found}


@pytest.mark.slow
def test_no_link_or_option_leads_to_an_empty_page_or_a_row_of_dashes(archive):
    root, client = archive.get_absolute_url(), client_of(None)
    waiting, seen = [root], set()
    while waiting:
        path, query = urlsplit(waiting.pop())[2:4]
        chosen = {name: value for name, value in parse_qsl(query) if value != "head"}
        if (key := (path, frozenset(chosen.items()))) in seen:
            continue
        seen.add(key)
        text = client.get(path, chosen).text
        main = text.partition("<main")[2].partition("</main>")[0]
        assert 'class="empty"' not in main.replace('<noscript><p class="empty"', ""), key
        assert not re.search("stale|command|Not available", main, re.IGNORECASE), key
        assert not re.search(r"(<td[^>]*>–</td>(<td[^>]*></td>)?){4}</tr>", main), key
        rows = re.findall(r'<th scope="row".*?</th>', main)
        assert len(rows) < 2 or not all('class="badge published"' in row for row in rows), key
        waiting += map(html.unescape, re.findall(rf'href="({root}(?:[\w/-]*/)?(?:\?[^"]*)?)"', main))
        if not chosen:
            options = [(name, value) for name, values in lists(main).items() for value in values]
            waiting += [f"{path}?{urlencode([o])}" for o in options if o[0] not in "ab"]
    assert {path.split("/")[-2] for path, _ in seen if "/tables/" in path} == {"tables", *HELD}


def test_the_lists_follow_the_table(archive):
    assert lists(get(archive).text)["setting"] == ["head", "partial", "exact", "head+singletons"]
    assert lists(get(archive, "tables/metrics/").text).keys() == {"track"}
    assert lists(get(archive, "tables/datasets/").text)["metric"] == ["conll", "zero"]
    assert len(lists(get(archive, "compare/").text)["a"]) == 11


def test_the_addresses_that_are_not_offered_still_answer(archive):
    tables = [f"tables/{name}{end}" for name in TABLES for end in ("/", ".json", ".tex")]
    for path in (*tables, "errors/", "charts/?setting=exact", "compare/?setting=exact"):
        assert get(archive, path).status_code == 200, path
    lacking = get(archive, "?setting=exact+singletons").text
    assert "these are not among them" in lacking and "head" in lists(lacking)["setting"]
    assert get(archive, "findings.zip?setting=exact+singletons").status_code == 200


def test_scripts_keep_the_columns_that_readers_are_spared(archive):
    assert "ca_" not in get(archive, "?setting=exact").text
    assert rows_of(archive, "leaderboard", query="setting=exact")["Stanza"]["ca_ancora"] is None
    assert len(rows_of(archive, "main", query="group=zeros")) == 11


def test_the_winner_and_the_paper_are_named_and_exports_hold_no_empty_table(archive, cast):
    pack, static = (unzipped(get(archive, z, cast.organizer).content) for z in ("findings.zip", "static.zip"))
    assert {name[7:-4] for name in pack if name.endswith(".csv")} == HELD
    for page in (get(archive, "?track=llm&setting=exact").text, static["index.html"]):
        assert "CorPipeEnsemble won with 75.84" in page
        assert "LLM-GLaRef-CRAC25 led the LLM track with 62.96" in page
    assert "Zdeněk Žabokrtský and Daniel Zeman. 2025. Findings of the Fourth" in get(archive).text
    assert "outputs.zip" not in get(archive, "findings/", cast.organizer).text


def test_a_phase_that_awaits_uploads_is_no_archive(cast):
    import_published(cast.dev, b"system,head\nA,50\nB,40", "t.csv", citation="A paper", actor=None)
    assert len(lists(get(cast.dev).text)["setting"]) == 6
    assert "tables/intervals/" in get(cast.dev, "tables/").text
