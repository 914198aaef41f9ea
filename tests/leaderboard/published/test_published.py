import io
from importlib.resources import files
from statistics import fmean

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from leaderboard.errors import Conflict, Invalid
from leaderboard.models import Result, Run
from leaderboard.published import import_published, install_crac_2025
from leaderboard.published.shapes import Address, read_published
from leaderboard.tables.catalog import TABLES
from tests.leaderboard.props import add_run, get, rows_of

CRAC = files("leaderboard.published") / "crac2025"


def load(phase, text):
    return import_published(phase, text.encode(), "t.csv", citation="A paper", actor=None)


def test_averaging_table_8_reproduces_the_primary_column_of_table_6_in_its_order(cast):
    phase = install_crac_2025().phases.get()
    main, by_dataset = rows_of(phase, "main"), rows_of(phase, "datasets")
    names = [dataset.name for dataset in phase.datasets.all()]
    averages = {system: fmean(row[name] for name in names) for system, row in by_dataset.items()}
    assert (len(names), len(averages), len(main)) == (22, 11, 15)
    assert averages == pytest.approx({system: main[system]["head"] for system in averages}, abs=0.05)
    assert sorted(averages, key=averages.get) == sorted(averages, key=lambda system: main[system]["head"])


def test_the_archive_shows_the_papers_tables_as_published(cast):
    task = install_crac_2025()
    results, phase = Result.objects.count(), task.phases.get()
    assert install_crac_2025() == task and Result.objects.count() == results
    ranks = {name: row["rank"] for name, row in rows_of(phase, "leaderboard").items()}
    assert [ranks[n] for n in ("CorPipeEnsemble", "LLM-UWB", "Baseline", "Winner-2023")] == [1, 9, None, None]
    assert "CorPipeEnsemble,,unconstrained,entry,81,82,82,73,75,74," in get(phase, "tables/metrics.csv").text
    zeros = rows_of(phase, "zeros")["CorPipeEnsemble"]
    assert zeros["cs_pcedt recall"] == 61 and sum(key.endswith("f1") for key in zeros) == 10
    page = get(phase).text
    assert "not computed here: Findings of the Fourth" in page and "<b>82.9</b>" in page
    paths = ["charts/", "compare/", "findings.zip", *(f"tables/{name}/" for name in TABLES)]
    assert {get(phase, path).status_code for path in paths} == {200}
    with pytest.raises(Conflict, match="frozen"):
        load(phase, "system,head\nLate,50")


def test_in_a_live_task_published_rows_are_references_and_displace_nothing(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.5)
    add_run(cast.dev, None, "Baseline", 0.3, kind="baseline")
    for _ in range(2):
        assert load(cast.dev, "system,kind,head\nWinner,entry,99\nBaseline,baseline,98") == 2
    rows = rows_of(cast.dev, "leaderboard")
    assert {name: (row["rank"], row["notes"]) for name, row in rows.items()} == {
        "Sys": (1, []),
        "Baseline": (None, ["baseline"]),
        "Winner": (None, ["reference", "published"]),
        "Baseline (published)": (None, ["reference", "published"]),
    }
    assert Run.objects.count() == 4


def test_an_average_is_taken_only_where_none_is_published_and_no_dataset_is_lacking(cast):
    def averages():
        return {name: row["average"] for name, row in rows_of(cast.dev, "datasets").items()}

    load(cast.dev, "system,CS demo,en_demo,es_demo,he_demo,elsewhere\nA,10,20,30,40,99\nB,10,-,30,40,99")
    assert averages() == {"A": 25, "B": None}
    load(cast.dev, "system,he_demo\nA,80")
    assert averages()["A"] == 35
    load(cast.dev, "system,track,head\nA,LLM,35.01")
    load(cast.dev, "system,he_demo\nA,81")
    assert averages()["A"] == 35.01 and rows_of(cast.dev, "main")["A"]["track"] == "llm"


def test_an_import_cannot_move_a_system_that_stands_in_frozen_results(cast):
    load(cast.dev, "system,track,head\nA,llm,50")
    cast.dev.published_at = timezone.now()
    cast.dev.save()
    with pytest.raises(Conflict, match="frozen"):
        load(cast.blind, "system,track,head\nA,unconstrained,60")
    assert load(cast.blind, "system,track,head\nA,llm,60") == 1


def test_the_sites_own_csv_can_be_imported(cast):
    add_run(cast.dev, cast.ours, "=Sys", 1.0)
    for name in ("main", "datasets"):
        load(cast.blind, get(cast.dev, f"tables/{name}.csv").text)
    row = rows_of(cast.blind, "datasets", cast.organizer)["=Sys"]
    assert (row["average"], row["es_demo"]) == (100, 100)


@pytest.mark.parametrize(
    "data",
    [
        "system,head,exact\nRéf A,75.84,70\n".encode(),
        "\ufeffTable 6; main results;;\r\n;;\r\nSystem;Head;Exact\r\n\r\nRéf A;75,84;70\r\n;;\r\n".encode(),
        "sep=;\nsystem;head;exact;;\nRéf A;75,84 %;70,0;;\nSource: a paper;;;;\n".encode("cp1252"),
        'exact, system, head\r70, "Réf\u00a0A", "75,84"\r'.encode(),
        "system\thead\texact\nRéf A\t7.584E+01\t70\nTotal\t75.84\t70".encode("utf-16"),
        "system,head,exact,remarks\n,[%],[%],\nRéf A,75.84,７０,checked\n".encode(),
        ',system,head,exact\n0,Réf A,="75.84",70\n,system,head,exact\n'.encode(),
    ],
)
def test_csv_is_read_as_spreadsheets_save_it(data):
    [system] = read_published(data, "t.csv", primary="head")
    assert (system.name, system.figures) == ("Réf A", {Address("", "head"): 75.84, Address("", "exact"): 70})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header row"),
        ("PK\x03\x04", "Save the sheet as CSV"),
        ("system,head\nA\0\0,5", "NUL"),
        ("system,head\n", "no figures"),
        ("system,head\nA,50\nB,75,84", "line 3: .*decimal commas in quotes"),
        ("system,head,exact\nA,50", "line 2: the cells do not line up"),
        ("system,head\nA,50\nB,fifty", "line 3: .*found “fifty”"),
        ("system,head\nA,7584", "from 0 to 100"),
        ("system,head\nA,0.7584", "Give percentages"),
        ("system,head\nA,50\na,51", "line 3: an earlier row"),
        ("system,head,Head\nA,50,51", "two columns"),
        ("system,head,exakt\nA,50,51", "unknown column “exakt”"),
        ("system,score\nA,50", "neither a setting nor a dataset"),
        ("system,metric,f1\nA,BLEU,50", "unknown metric “BLEU”"),
        ("system,f1\nA,50", "need a “metric” or “dataset” column"),
        ("system,track,head\nA,llm,50\nB,open,50", "line 3: the task has no track “open”"),
        ("system,kind,head\nA,winner,50", "unknown kind"),
        (f"system,head\n{'A' * 81},50", "line 2: the system's name"),
    ],
)
def test_a_bad_sheet_is_refused_whole_with_its_cause(cast, text, cause):
    with pytest.raises(Invalid, match=cause):
        load(cast.dev, text)
    assert not cast.task.systems.exists()


def test_the_command_imports_all_its_files_or_none(cast, tmp_path):
    (tmp_path / "bad.csv").write_text("system,head\nA,x")
    arguments = ["import_published", "demo", "dev", "--citation", "A paper", str(CRAC / "main.csv")]
    with pytest.raises(CommandError, match=r"bad\.csv, line 2"):
        call_command(*arguments, str(tmp_path / "bad.csv"))
    assert not Run.objects.exists()
    (tmp_path / "more.csv").write_text("system,es_demo,es_dmeo\nStanza,50,60")
    call_command(*arguments, str(tmp_path / "more.csv"), stdout=(output := io.StringIO()))
    assert "no such dataset: es_dmeo" in output.getvalue()
    assert "main.csv: figures of 15 systems" in output.getvalue() and Run.objects.count() == 15


def test_slips_in_a_name_neither_split_a_system_nor_hide_its_track(cast):
    rows = [
        "GPT,ＬＬＭ,MUC,1,2,50",
        "gpt.,llm,B3,1,2,60",
        "ＧＰＴ,llm,LEA,1,2,70",
        "GPT+,Unconstrained.,MUC,1,2,80",
    ]
    assert load(cast.dev, "\n".join(["system,track,metric,recall,precision,f1", *rows])) == 2
    assert dict(cast.task.systems.values_list("name", "track__slug")) == {
        "GPT": "llm",
        "GPT+": "unconstrained",
    }
    scores = cast.dev.runs.get(system__name="GPT").result.scores["head"]
    assert {metric: figures["f1"] for metric, figures in scores.items()} == {"muc": 50, "bcub": 60, "lea": 70}
