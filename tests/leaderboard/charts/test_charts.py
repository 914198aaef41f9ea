import io
import zipfile
from xml.etree import ElementTree

from leaderboard.access import ORGANIZER
from leaderboard.charts import figures
from leaderboard.charts.plotly import drawing, figure
from leaderboard.published import install_crac_2025
from leaderboard.tables.board import Board
from tests.leaderboard.props import add_run, analyse, get

NAMES = ['<a href="/x">link</a> &amp; <b>b', "%{y} </script> $x$"]


def test_datasets_are_ordered_by_the_best_system_and_llms_are_dashed(cast):
    chart = figures.by_dataset(Board.of(install_crac_2025().phases.get(), ORGANIZER))
    assert (*chart.categories[:3], chart.categories[-1]) == (
        "es_ancora",
        "ru_rucor",
        "ca_ancora",
        "cu_proiel",
    )
    assert chart.series[0].points[0] == (0, 84.5)
    assert [series.dashed for series in chart.series] == [s.label.startswith("LLM-") for s in chart.series]
    assert len({series.colour for series in chart.series}) == 11


def test_every_run_is_drawn_over_time_and_a_system_keeps_its_colour(cast):
    runs = [
        add_run(cast.dev, cast.ours, "Sys", q, days_ago=days, track="llm") for q, days in ((0.8, 3), (0.5, 1))
    ]
    add_run(cast.dev, cast.theirs, "Better", 1.0)
    joint, llm = (figures.charts(Board.of(cast.dev, ORGANIZER, {"track": track})) for track in ("", "llm"))
    assert llm[1].series[0].points == tuple(
        (r.submitted_at.timestamp(), r.result.scores["head"]["conll"]) for r in runs
    )
    assert len({(s.label, s.colour) for chart in joint + llm for s in chart.series}) == 2
    scores = runs[0].result.scores["head"]
    [point] = figures.precision_recall(Board.of(cast.dev, ORGANIZER, {"metric": "lea"})).series[1].points
    assert point == (scores["lea"]["recall"], scores["lea"]["precision"])


def test_charts_are_drawn_with_names_as_text_and_save_as_svg_and_png(live_cast, live_server, page):
    add_run(live_cast.dev, live_cast.ours, NAMES[0], 0.9, track="llm")
    add_run(live_cast.dev, live_cast.theirs, NAMES[1], 0.5)
    page.goto(f"{live_server.url}/tasks/demo/dev/charts/")
    for name in ("by-dataset", "over-time", "precision-recall"):
        page.wait_for_selector(f"#{name} .scatterlayer .point")
        assert page.locator(f"#{name} .legendtext").all_text_contents() == NAMES
    assert page.locator(".plot a").count() == 0
    lines = page.locator("#by-dataset .scatterlayer .js-line")
    assert lines.evaluate_all("lines => lines.map(line => !!line.style.strokeDasharray)") == [True, False]
    for extension, start in (("svg", b"<svg"), ("png", b"\x89PNG")):
        with page.expect_download() as download:
            page.click(f"#by-dataset [data-save={extension}]")
        assert download.value.suggested_filename == f"demo-dev-all-tracks-head-conll-by-dataset.{extension}"
        assert download.value.path().read_bytes().startswith(start)
    light = lines.first.get_attribute("style")
    page.emulate_media(color_scheme="dark")
    page.wait_for_selector("#by-dataset .main-svg[style*='rgb(29, 33, 39)']")
    assert lines.first.get_attribute("style") != light


def test_exported_charts_are_drawn_with_no_server(live_cast, page, tmp_path):
    add_run(live_cast.dev, live_cast.ours, NAMES[1], 0.9)
    analyse(live_cast.dev)
    for archive, path in (("findings.zip", "figures/by-dataset.html"), ("static.zip", "charts.html")):
        data = get(live_cast.dev, archive, live_cast.organizer).content
        zipfile.ZipFile(io.BytesIO(data)).extractall(tmp_path / archive)
        page.goto((tmp_path / archive / path).as_uri())
        assert page.locator("#by-dataset .legendtext").text_content() == NAMES[1]


def test_a_missing_or_refused_dataset_is_a_gap_and_the_caption_says_why(cast):
    add_run(cast.dev, cast.theirs, "Whole", 1.0)
    result = add_run(cast.dev, cast.ours, "Part", 0.8, without=["en_demo", "he_demo"]).result
    result.unscored["he_demo"] = "refused"
    result.save()
    for metric in ("conll", "lea"):
        by_dataset, over_time, scatter = figures.charts(Board.of(cast.dev, ORGANIZER, {"metric": metric}))
        trace = drawing(by_dataset).figure["data"][1]
        gaps = {x for x, y in zip(trace["x"], trace["y"], strict=True) if y is None}
        assert gaps == {"en_demo", "he_demo"} and 0 not in trace["y"]
        assert "without a score: Part (en_demo missing, he_demo refused)." in by_dataset.caption
        assert "1 run has a missing or refused dataset" in over_time.caption
        assert "counts 0 in an average: Part (en_demo missing" in scatter.caption


def test_every_chart_follows_and_names_the_setting_the_track_and_the_metric(cast):
    run = add_run(cast.dev, cast.ours, "Sys", 0.6, track="llm")
    chosen = {"setting": "exact+singletons", "track": "llm", "metric": "lea"}
    charts = figures.charts(Board.of(cast.dev, ORGANIZER, chosen))
    assert ["(exact match, with singletons; track LLM)" in chart.caption for chart in charts] == [True] * 3
    [(_, drawn)] = charts[1].series[0].points
    scores = run.result.scores
    assert drawn == scores["exact+singletons"]["lea"]["f1"] != scores["head"]["lea"]["f1"]


def test_the_zero_anaphor_charts_leave_out_datasets_that_have_none(cast):
    add_run(cast.dev, cast.ours, "Perfect", 1.0, without=["en_demo"])
    charts = figures.charts(Board.of(cast.dev, ORGANIZER, {"metric": "zero"}))
    assert "en_demo" not in charts[0].categories and "cs_demo" in charts[0].categories
    assert [{y for _, y in chart.series[0].points} for chart in charts] == [{100}] * 3
    assert not any("missing" in chart.caption for chart in charts)


def test_a_gap_in_published_figures_is_explained(cast):
    phase = install_crac_2025().phases.get()
    conll, zeros = (figures.by_dataset(Board.of(phase, ORGANIZER, {"metric": m})) for m in ("conll", "zero"))
    assert "gap where no figure was published" in zeros.caption and "gap" not in conll.caption


def test_only_the_means_of_published_figures_are_called_derived(cast):
    phase = install_crac_2025().phases.get()
    by_dataset, means = figures.charts(Board.of(phase, ORGANIZER))
    [muc] = figures.charts(Board.of(phase, ORGANIZER, {"metric": "muc"}))
    assert "The means are derived here" in means.caption
    assert all("not computed here" in c.caption and "derived" not in c.caption for c in (by_dataset, muc))


def test_a_saved_chart_names_its_setting_its_track_and_its_gaps(live_cast, live_server, page):
    add_run(live_cast.dev, live_cast.ours, NAMES[0], 0.9, track="llm", without=["en_demo"])
    page.goto(f"{live_server.url}/tasks/demo/dev/charts/?setting=exact&track=llm")
    page.wait_for_selector("#by-dataset .scatterlayer .point")
    assert page.locator("#by-dataset .scatterlayer .point").count() == 3
    assert page.locator("#by-dataset .xtick").count() == 4
    with page.expect_download() as download:
        page.click("#by-dataset [data-save=svg]")
    assert download.value.suggested_filename == "demo-dev-llm-exact-conll-by-dataset.svg"
    image = ElementTree.parse(download.value.path()).getroot()
    text = " ".join(image.itertext())
    assert "Task demo, Dev" in text and "exact match, without singletons; track LLM" in text
    assert f"{NAMES[0]} (en_demo missing)" in text and image.find(".//{*}a") is None


def test_a_page_draws_the_figure_that_plotly_validates(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.6)
    for chart in figures.charts(Board.of(cast.dev, ORGANIZER)):
        made = figure(chart)
        assert type(made)(drawing(chart).figure) == made
        assert (made.data[0].name, made.layout.xaxis.title.text) == ("Sys", chart.x_label)
