import io
from zipfile import ZipFile

from leaderboard.models import Analysis, Phase
from scoring import read_corpus
from scoring.analysis.distances import Links, links_by_distance
from submissions.queue import worker
from tests.cast import GOLD, answers, make_phase
from tests.leaderboard.props import add_run, analyse, get, rows_of


def test_the_table_and_the_chart_pool_the_answered_datasets(cast):
    add_run(cast.dev, cast.ours, "Perfect", 1.0)
    add_run(cast.dev, cast.theirs, "Gappy", 0.5, without=["cs_demo"])
    waiting = get(cast.dev, "charts/")
    assert waiting.status_code == 200 and "by-dataset" in waiting.text and "is not ready" in waiting.text
    worker.drain()
    page = get(cast.dev, "charts/").text
    assert 'id="by-distance"' in page and "left out: Gappy (cs_demo missing)" in page
    each = {n: links_by_distance(read_corpus(GOLD[n], n), read_corpus(a, n)) for n, a in answers(0.5).items()}
    answered = sum((links for name, links in each.items() if not name.startswith("cs")), Links())
    assert {name: row["0-8"] for name, row in rows_of(cast.dev, "distances").items()} == {
        "Links in gold": sum(each.values(), Links()).gold[0],
        "Perfect": 100,
        "Gappy": answered.shares[0],
    }
    pack = ZipFile(io.BytesIO(get(cast.dev, "findings.zip").content))
    assert b"(0.0000,100.00)" in pack.read("figures/by-distance.tex")


def test_nothing_is_shown_while_gold_is_secret(cast):
    phase = make_phase(cast.task, "secret", visibility=Phase.Visibility.PUBLIC, gold_public=False)
    add_run(phase, cast.ours, "Sys", 0.5)
    assert "by-distance" not in get(phase, "charts/").text and not Analysis.objects.exists()
    analyse(phase)
    table = get(phase, "tables/distances.json").json()
    assert not table["rows"] and "hidden" in table["notes"][0] and "0-8" not in str(table["columns"])
    names = ZipFile(io.BytesIO(get(phase, "findings.zip").content)).namelist()
    assert "figures/by-dataset.tex" in names and "figures/by-distance.tex" not in names
    assert "Sys" in rows_of(phase, "distances", cast.organizer)
