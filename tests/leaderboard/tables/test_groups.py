"""Groups of datasets: their own averages, ranks and intervals, from the same counted runs."""

import io
import json
import zipfile
from statistics import fmean

import pytest

from leaderboard.access import ORGANIZER
from leaderboard.errors import Invalid
from leaderboard.models import DatasetGroup, Task
from leaderboard.organizing import exporting, importing, tasks
from leaderboard.published.archive import install_crac_2025
from leaderboard.tables.analysed import make_now
from leaderboard.tables.board import Board
from leaderboard.tables.catalog import TABLES
from scoring.settings import Rules
from scoring.tables.table import Mark
from tests.cast import GOLD, answers, client_of, make_phase, scored

EN, ES = (next(name for name in GOLD if name.startswith(code)) for code in ("en", "es"))
API = "/api/v1/tasks/demo/phases/dev/leaderboard/"


@pytest.fixture
def rivals(cast):
    """Ours is perfect in English, and Theirs in the rest."""
    cast.task.dataset_groups.create(slug="english", name="English <b>", datasets=["en_demo", "removed"])
    scored(cast.dev, cast.alice, answers(0.3) | {EN: GOLD[EN]}, system="Ours")
    scored(cast.dev, cast.bob, answers(1.0) | {EN: answers(0.9)[EN]}, system="Theirs")
    return cast


def table(phase, name, **options):
    phase.task.refresh_from_db()
    return TABLES[name].table(Board.of(phase, ORGANIZER, options))


def figures(table):
    return {
        row.cells[[c.key for c in table.columns].index("system")].value: {
            column.key: cell.value for column, cell in zip(table.columns, row.cells, strict=True)
        }
        for row in table.rows
    }


def test_a_group_has_its_own_average_and_ranking(rivals):
    whole, part = (client_of(None).get(API, query).json() for query in ({}, {"group": "english"}))
    assert [(row["system"], row["rank"]) for row in whole["rows"]] == [("Theirs", 1), ("Ours", 2)]
    assert [(row["system"], row["rank"]) for row in part["rows"]] == [("Ours", 1), ("Theirs", 2)]
    assert [row["score"] for row in part["rows"]] == [100, whole["rows"][0]["datasets"]["en_demo"]]
    assert list(part["rows"][0]["datasets"]) == ["en_demo"]
    assert {group["slug"]: group["datasets"] for group in whole["groups"]}["english"] == ["en_demo"]


def test_every_table_equals_that_of_a_phase_with_only_those_datasets(rivals):
    alone = make_phase(rivals.task, "alone", visibility="public", gold_public=True)
    alone.datasets.exclude(name="en_demo").delete()
    scored(alone, rivals.alice, {EN: GOLD[EN]}, system="Ours")
    scored(alone, rivals.bob, {EN: answers(0.9)[EN]}, system="Theirs")
    for phase in (alone, rivals.dev):
        make_now(Board.of(phase, ORGANIZER))
    for name, entry in TABLES.items():
        if "group" in entry.options:
            grouped, expected = table(rivals.dev, name, group="english"), table(alone, name)
            assert [[c.value for c in row.cells] for row in grouped.rows] == [
                [pytest.approx(c.value) for c in row.cells] for row in expected.rows
            ], name
            assert "Only the group “English <b>”: en_demo." in grouped.notes[0]


def test_the_run_that_counts_overall_counts_in_the_group(rivals):
    scored(rivals.dev, rivals.bob, {EN: GOLD[EN]}, system="Theirs")
    assert figures(table(rivals.dev, "leaderboard", group="english"))["Theirs"]["average"] < 100


def test_a_dataset_missing_outside_the_group_leaves_no_mark(rivals):
    scored(rivals.dev, rivals.bob, {EN: GOLD[EN]}, system="Partial", partial=True)
    for options, marked in (({}, 1), ({"group": "english"}, 0)):
        assert (
            sum(Mark.PARTIAL in row.marks for row in table(rivals.dev, "leaderboard", **options).rows)
            == marked
        )


def test_built_in_groups_exist_where_they_are_not_empty(rivals):
    def groups():
        return {slug: group.datasets for slug, group in Board.of(rivals.dev, ORGANIZER).groups.items()}

    assert "es_demo" in groups()["zeros"] and "en_demo" not in groups()["zeros"]
    for reach, expected in ((1500, None), (1501, ("en_demo",))):
        dataset = rivals.dev.datasets.get(name="en_demo")
        dataset.statistics["range_p95"] = reach
        dataset.save()
        assert groups().get("long-range") == expected
    rivals.task.dataset_groups.create(slug="zeros", name="Mine", datasets=["en_demo"])
    assert groups()["zeros"] == ("en_demo",)


def test_a_blind_phase_does_not_tell_what_its_gold_has(cast):
    visitor = client_of(None)
    for group in ("", "zeros", "long-range"):
        found = visitor.get("/api/v1/tasks/demo/phases/eval/leaderboard/", {"group": group})
        assert found.json() == {"rows": [], "groups": []}


def test_pages_charts_and_the_pack_take_a_group(rivals):
    visitor, root = client_of(None), rivals.dev.get_absolute_url()
    make_now(Board.of(rivals.dev, ORGANIZER))
    for page in ("", "charts/", "compare/", "tables/datasets/", "tables/intervals.csv"):
        text = visitor.get(root + page, {"group": "english"}).text
        assert "es_demo" not in text and "English <b>" not in text.replace("“English <b>”", ""), page
    assert f'href="{root}charts/?group=english"' in visitor.get(root, {"group": "english"}).text
    pack = zipfile.ZipFile(io.BytesIO(visitor.get(root + "findings.zip", {"group": "english"}).content))
    assert "es_demo" not in json.dumps(json.loads(pack.read("tables/leaderboard.json")))
    refused = visitor.get(root, {"group": "modern"})
    assert refused.status_code == 400 and "Choose from: english, zeros." in refused.text


def test_an_edited_group_shows_at_once(rivals):
    client_of(None).get(API, {"group": "english"})
    group = rivals.task.dataset_groups.get()
    group.datasets = ["es_demo"]
    group.save()
    assert client_of(None).get(API, {"group": "english"}).json()["rows"][0]["system"] == "Theirs"


def test_the_archive_derives_a_groups_average_and_says_so(db):
    phase = install_crac_2025().phases.get()
    whole, part = table(phase, "leaderboard"), table(phase, "leaderboard", group="zeros")
    names = Board.of(phase, ORGANIZER).groups["zeros"].datasets
    assert "cs_pdt" in names and "en_gum" not in names
    assert figures(part)["Stanza"]["average"] == pytest.approx(
        fmean(figures(whole)["Stanza"][n] for n in names)
    )
    assert Mark.DERIVED in part.rows[0].marks


def test_groups_survive_export_import_and_cloning(cast, tmp_path):
    cast.task.dataset_groups.create(slug="english", name="English", datasets=["en_demo", "removed"])
    tasks.clone_task(cast.task, slug="next", title="Next", with_data=False, actor=cast.organizer)
    exporting.export_task(cast.task, tmp_path)
    Task.objects.filter(pk=cast.task.pk).update(slug="old")
    toml = tmp_path / "task.toml"
    whole = toml.read_text()
    toml.write_text(whole.replace('    "en_demo",', '    "en_dmeo",'))
    with pytest.raises(Invalid, match=r"groups\[1\].datasets: no gold file is named .en_dmeo"):
        importing.import_task(tmp_path)
    toml.write_text(whole)
    importing.import_task(tmp_path)
    found = dict(DatasetGroup.objects.values_list("task__slug", "datasets"))
    assert (found["demo"], found["next"]) == (["en_demo"], ["en_demo", "removed"])


def test_a_group_that_is_still_hidden_keeps_the_rules_of_the_phases_gold(cast):
    cast.blind.datasets.update(measurable={"rules": Rules.CONLL2012})
    Task.objects.update(primary="exact+singletons")
    index = client_of(None).get(f"{cast.blind.get_absolute_url()}tables/?group=zeros").text
    assert "no heads, trees or zeros" in index and "Head match" not in index
