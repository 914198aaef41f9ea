"""The heat map of systems by datasets."""

from pathlib import Path

from leaderboard.access import ORGANIZER
from leaderboard.charts.heat_map import heat_map
from leaderboard.tables.board import Board
from tests.cast import GOLD, client_of, scored

EN = next(name for name in GOLD if name.startswith("en"))
NAME = '<a href="/x">Sys</a>'


def test_it_shows_the_tables_figures_and_leaves_an_absent_answer_unshaded(cast):
    scored(cast.dev, cast.alice, {EN: GOLD[EN]}, partial=True)
    figure = heat_map(Board.of(cast.dev, ORGANIZER)).figure
    (cells,), names = figure["data"], figure["layout"]["xaxis"]["ticktext"]
    shown = dict(zip(names, zip(cells["text"][0], cells["z"][0], strict=True), strict=True))
    assert (shown["en_demo"], shown["es_demo"]) == (("100.0", 100), ("missing", None))
    assert shown["Average"][1] == 100 / len(GOLD)


def test_a_blind_phase_has_none(cast):
    scored(cast.blind, cast.alice)
    page = cast.blind.get_absolute_url() + "tables/datasets/"
    assert 'id="heat-map"' not in client_of(cast.alice).get(page).text
    assert 'id="heat-map"' in client_of(cast.organizer).get(page).text


def test_it_is_drawn_and_saved_with_names_as_text(live_cast, live_server, page):
    cast = live_cast
    scored(cast.dev, cast.alice, GOLD, system=NAME)
    page.goto(live_server.url + cast.dev.get_absolute_url() + "tables/datasets/")
    page.locator("#heat-map .heatmap-label").first.wait_for()
    assert page.locator("#heat-map g.ytick").text_content() == NAME
    assert not page.locator("#heat-map svg a").count()
    for kind, sign in (("SVG", b">100.0<"), ("PNG", b"\x89PNG")):
        with page.expect_download() as saved:
            page.get_by_role("button", name=f"Save {kind}").click()
        assert sign in Path(saved.value.path()).read_bytes()
