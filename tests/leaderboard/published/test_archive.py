"""The archive against the paper, and what is derived from published figures."""

import csv
import io
from importlib.resources import files

import pytest

from leaderboard.errors import Invalid
from leaderboard.published import import_published, install_crac_2025
from tests.leaderboard.props import add_run, get, rows_of

CRAC = files("leaderboard.published") / "crac2025"
OTHERS = ("partial", "exact", "head+singletons")
# The differences of Table 6 in the findings of CRAC 2025.
TABLE_6 = {
    "LLM-GLaRef-CRAC25": ("-1.30", "-3.98", "+2.66"),
    "LLM-NUST-FewShot": ("-0.60", "-5.40", "+1.69"),
    "LLM-PUXCRAC2025": ("-0.41", "-4.87", "-5.32"),
    "LLM-UWB": ("-0.29", "-21.03", "+2.93"),
    "CorPipeEnsemble": ("-0.94", "-3.08", "+2.49"),
    "CorPipeBestDev": ("-0.98", "-3.10", "+2.57"),
    "CorPipeSingle": ("-1.01", "-3.23", "+2.68"),
    "Stanza": ("-0.78", "-3.13", "+2.83"),
    "GLaRef-Propp": ("-0.85", "-3.14", "+3.70"),
    "Baseline-GZ": ("-0.42", "-1.69", "-8.29"),
    "Baseline": ("-0.43", "-1.77", "-8.13"),
    "Winner-2023": ("-1.57", "-3.44", "+1.91"),
    "Winner-2024": ("-1.71", "-4.04", "+1.75"),
    "Baseline-2023": ("-0.68", "-2.21", "-7.64"),
    "Baseline-2024": ("-0.68", "-1.90", "-6.71"),
}


def load(phase, text):
    return import_published(phase, text.encode(), "t.csv", citation="A paper", actor=None)


def sheet(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def by_system(phase, name, query=""):
    return {row["system"]: row for row in sheet(get(phase, f"tables/{name}.csv?{query}").text)}


def assert_as_in_the_paper(phase):
    main, datasets, metrics, zeros = (by_system(phase, n) for n in ("main", "datasets", "metrics", "zeros"))
    differences = {name: tuple(row[f"{s} difference"] for s in OTHERS) for name, row in main.items()}
    assert differences == {name: tuple(d.removeprefix("+") for d in row) for name, row in TABLE_6.items()}
    for row in sheet((CRAC / "main.csv").read_text()):
        assert all(main[row["system"]][setting] == row[setting] for setting in ("head", *OTHERS))
    for row in sheet((CRAC / "per-dataset.csv").read_text()):
        assert row.items() <= datasets[row["system"]].items()
    keys = {"B3": "bcub", "CEAF-e": "ceafe"}
    for file, shown, column in (("metrics.csv", metrics, "metric"), ("zeros.csv", zeros, "dataset")):
        for row in sheet((CRAC / file).read_text()):
            key = keys.get(row[column], row[column].lower())
            assert all(shown[row["system"]][f"{key} {m}"] == row[m] for m in ("recall", "precision", "f1"))
    assert {
        name: row["notes"].partition("scored on ")[2] for name, row in main.items() if "other" in row["notes"]
    } == {
        "Winner-2023": "CorefUD 1.1",
        "Baseline-2023": "CorefUD 1.1",
        "Winner-2024": "CorefUD 1.2",
        "Baseline-2024": "CorefUD 1.2",
    }
    assert not [row for row in main.values() if "derived" in row["notes"]]
    assert "Nothing was computed" not in phase.task.description


def test_the_archive_has_the_papers_figures_digit_for_digit(cast):
    phase = install_crac_2025().phases.get()
    assert_as_in_the_paper(phase)
    for path in ("tables/main/", "tables/main.tex"):
        text = get(phase, path).text
        assert "(+2.66)" in text and "8.29)" in text and "8.30" not in text
        assert "Winner-2023, Baseline-2023 on CorefUD 1.1" in text
    assert by_system(phase, "leaderboard")["CorPipeEnsemble"]["ca_ancora"] == "82.9"


def test_differences_from_another_setting_are_labelled_as_derived(cast):
    phase = install_crac_2025().phases.get()
    row = by_system(phase, "main", "setting=exact")["Baseline-GZ"]
    assert (row["head difference"], row["partial difference"]) == ("1.69", "1.27")
    assert "derived here" in row["notes"]
    assert "between rounded scores" in get(phase, "tables/main.tex?setting=exact").text


def test_a_mean_taken_here_is_labelled_until_one_is_published(cast):
    def derived():
        return [
            "derived here" in rows_of(cast.dev, n)["A"]["notes"] for n in ("leaderboard", "main", "datasets")
        ]

    load(cast.dev, "system,cs_demo,en_demo,es_demo,he_demo\nA,10.0,20.25,30,41")
    assert derived() == [True] * 3
    row = by_system(cast.dev, "datasets")["A"]
    assert [row[key] for key in ("average", "cs_demo", "en_demo", "es_demo")] == [
        "25.31",
        "10.0",
        "20.25",
        "30",
    ]
    load(cast.dev, "system,head\nA,25.3")
    assert derived() == [False] * 3 and by_system(cast.dev, "datasets")["A"]["average"] == "25.3"


@pytest.mark.parametrize(
    ("written", "shown", "derived"),
    [("(−1,01)", "-1.01", False), ("-1.0", "-1.0", False), ("", "-1.00", True), ("n.s.", "-1.00", True)],
)
def test_a_difference_is_kept_as_written_or_else_derived(cast, written, shown, derived):
    load(cast.dev, f"system;head;exact;exact difference\nA;50.00;49.00;{written}")
    row = by_system(cast.dev, "main")["A"]
    assert (row["exact difference"], "derived here" in row["notes"]) == (shown, derived)


def test_a_published_difference_goes_when_one_of_its_scores_is_replaced(cast):
    load(cast.dev, "system,head,exact,exact difference\nA,50,49,-1.01")
    load(cast.dev, "system,head\nA,50")
    assert rows_of(cast.dev, "main")["A"]["exact difference"] == -1.01
    load(cast.dev, "system,head\nA,60")
    assert rows_of(cast.dev, "main")["A"]["exact difference"] == -11


def test_other_data_is_stored_from_the_sheet_and_can_be_taken_back(cast):
    def warnings():
        return [
            note for note in get(cast.dev, "tables/main.json").json()["notes"] if "different data" in note
        ]

    load(cast.dev, "system,head\nWinner-2023,50\nB,40")
    assert warnings() == []
    load(cast.dev, "system,head,other data\nB,40,Release 2")
    load(cast.dev, "system,exact\nB,30")
    assert warnings() == ["Scored on different data, so not directly comparable: B on Release 2."]
    load(cast.dev, "system,head,other data\nB,40,-")
    assert warnings() == []
    load(cast.dev, "system,head,kind\nB,40,earlier-edition")
    assert "B on an earlier edition's data" in warnings()[0]
    with pytest.raises(Invalid, match="line 2: name the other data"):
        load(cast.dev, f"system,head,other data\nB,40,{'x' * 101}")


def test_a_missing_dataset_does_not_come_back_from_a_csv_as_a_published_0(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.8, without=["he_demo"])
    load(cast.blind, get(cast.dev, "tables/datasets.csv").text)
    load(cast.blind, "system,es_demo,he_demo,notes\nOld,50.00,0.00,incomplete; he_demo missing")
    assert [row["he_demo"] for row in rows_of(cast.blind, "datasets", cast.organizer).values()] == [
        None,
        None,
    ]
