import io
import json
import re
import zipfile

import pytest
from django.core.management import CommandError, call_command

from leaderboard.models import Analysis
from leaderboard.tables.catalog import TABLES
from submissions.queue import worker
from tests.cast import answers, scored
from tests.leaderboard.props import add_run, analyse, get, rows_of


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_the_pack_answers_202_until_a_worker_has_made_the_analyses(cast):
    result = scored(cast.dev, cast.alice).run.result
    for path in ("findings.zip", "tables/entities.csv", "tables/upos-entities/"):
        waiting = get(cast.dev, path)
        assert (waiting.status_code, waiting["Retry-After"]) == (202, "5")
        assert "being made: 0 of 1" in waiting.text
    assert "<h1>Almost ready" in get(cast.dev, "findings.zip", headers={"Accept": "text/html"}).text
    worker.drain()
    pack = unzipped(get(cast.dev, "findings.zip").content)
    filled = TABLES.keys() - {"techniques", "models", "training"}
    assert {f"tables/{name}.{extension}" for name in filled for extension in ("tex", "csv")} <= pack.keys()
    assert {"figures/by-dataset.tex", "figures/over-time.html", "figures/precision-recall.tex"} <= pack.keys()
    assert pack["tables/main.csv"] == get(cast.dev, "tables/main.csv").text
    assert json.loads(pack["signatures.json"])["signatures"] == {result.signature: result.signed}

    Analysis.objects.update(datasets={"cs_demo": {"version": 0}})
    assert get(cast.dev, "findings.zip?track=unconstrained").status_code == 202
    worker.drain()
    assert get(cast.dev, "findings.zip?track=unconstrained").status_code == 200


def test_a_failed_analysis_is_owned_up_to_and_the_command_makes_it_again(cast, tmp_path):
    Analysis.objects.create(result=add_run(cast.dev, cast.ours, "Sys", 0.8).result, status="failed")
    pack = unzipped(get(cast.dev, "findings.zip").content)
    assert "INCOMPLETE: the analysis failed for Sys" in pack["README.txt"]
    assert "Sys,Ours,unconstrained,entry,,,,,,,,,analysis failed" in pack["tables/upos-entities.csv"]
    assert "analysis failed for Sys" in get(cast.dev, "findings/").text
    call_command("export", "demo", "dev", "-o", tmp_path, stdout=io.StringIO())
    assert rows_of(cast.dev, "upos-entities")["Sys"]["NOUN"] > 0


def test_the_command_needs_no_worker_and_sees_a_blind_phase(cast, tmp_path):
    add_run(cast.blind, cast.ours, "Sys", 0.8)
    call_command("export", "demo", "eval", "-o", tmp_path / "pack.zip", stdout=io.StringIO())
    assert "\nSys,Ours" in unzipped((tmp_path / "pack.zip").read_bytes())["tables/mentions.csv"]
    assert [path.name for path in tmp_path.iterdir()] == ["pack.zip"]
    with pytest.raises(CommandError, match="no folder"):
        call_command("export", "demo", "eval", "-o", tmp_path / "absent" / "pack.zip")


def test_outputs_are_the_answers_of_the_counted_runs(cast):
    best = add_run(cast.dev, cast.ours, "../Sys", 0.9, days_ago=2)
    add_run(cast.dev, cast.ours, "../Sys", 0.4)
    outputs = unzipped(get(cast.dev, "outputs.zip", cast.organizer).getvalue())
    assert json.loads(outputs.pop("signatures.json"))["results"][0]["run"] == best.pk
    folder = f"unconstrained/sys-run-{best.pk}"
    assert outputs == {f"{folder}/{name[:7]}.conllu": data.decode() for name, data in answers(0.9).items()}


def test_every_link_in_the_static_copy_stays_inside_it(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.9)
    analyse(cast.dev)
    copy = unzipped(get(cast.dev, "static.zip", cast.organizer).content)
    pages = [text for name, text in copy.items() if name.endswith(".html")]
    links = {link for page in pages for link in re.findall(r'(?:href|src)="(.*?)"', page)}
    assert links == copy.keys()
    assert "Sys" in copy["index.html"] and "Sys<" not in copy["track-llm.html"]
