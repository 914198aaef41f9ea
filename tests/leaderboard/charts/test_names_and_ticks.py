import random
import re

import pytest

from leaderboard.charts.chart import Chart, Kind, Series
from leaderboard.charts.names import shortened
from leaderboard.charts.pgfplots import to_pgfplots
from tests.leaderboard.props import add_run

LONG = "Multilingual ensemble of fine-tuned encoders, variant {}, with constrained decoding and self-training"


def test_long_names_lose_their_middle_but_not_their_difference():
    assert shortened(["large-model-run-1", "small"], 9) == ["larg…un-1", "small"]
    one, other = shortened([LONG.format("A"), LONG.format("B")], 44)
    assert "iant A" in one and "iant B" in other


def test_different_names_stay_different_and_short():
    generator = random.Random(1)
    for _ in range(200):
        names = {"".join(generator.choices("ab", [20, 1], k=generator.randint(1, 60))) for _ in range(20)}
        short = shortened(sorted(names), 22)
        assert len(set(short)) == len(names) and max(map(len, short)) <= 22 + len(" (20)")


@pytest.mark.parametrize("span", [0, 0.3, 1, 7, 59, 200, 3600, 86400, 4 * 86400, 6 * 86400, 900 * 86400])
def test_the_time_axis_repeats_no_label(span):
    start = 1_800_000_123.4
    series = Series("Sys", 1, False, ((start, 50), (start + span, 60)))
    source = to_pgfplots(Chart("over-time", "T", "C", Kind.TIME, "x", "y", (series,)))
    labels = re.search(r"xticklabels=\{(.*)\}", source)[1].split(",")
    places = [float(place) for place in re.search(r"xtick=\{(.*?)\}", source)[1].split(",")]
    assert (2 if span > 2 else 1) <= len(set(labels)) == len(labels) == len(places) <= 6
    assert all(0 <= place <= 1 for place in places)


def test_long_names_leave_the_plot_most_of_the_chart(live_cast, live_server, page):
    for variant in "ABC":
        add_run(live_cast.dev, live_cast.ours, LONG.format(variant)[:80], 0.9)
    for width in (1280, 820, 390):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(f"{live_server.url}/tasks/demo/dev/charts/")
        page.wait_for_selector("#by-dataset .scatterlayer .point")
        whole, plot, legend = (
            page.locator(f"#by-dataset {part}").bounding_box()
            for part in (".plot", ".nsewdrag", ".legend .bg")
        )
        assert plot["width"] > 0.6 * whole["width"] and plot["height"] > 0.5 * whole["height"]
        assert legend["x"] + legend["width"] <= whole["x"] + whole["width"] + 1
