import io
import zipfile

from leaderboard.models import Run, System
from leaderboard.published import install_crac_2025
from leaderboard.tables import records
from submissions.queue import worker
from tests.cast import client_of
from tests.leaderboard.props import add_run, analyse, get, rows_of
from tests.leaderboard.views.test_front_page import read
from tests.test_no_leaks import stage, walk  # noqa: F401 (a fixture)


def page_of(system):
    return f"/tasks/{system.task.slug}/systems/{system.pk}/results/"


def score_of(run):
    run.refresh_from_db()
    return f"{run.result.scores['head']['conll']:.2f}"


def members(response):
    archive = zipfile.ZipFile(io.BytesIO(response.content))
    return {name: archive.read(name).decode() for name in archive.namelist()}


def test_the_page_has_facts_ranks_runs_and_errors(cast):
    about = {"facts": {"model": "<i>mT5</i>"}, "url": "https://example.org/paper"}
    best = add_run(cast.dev, cast.ours, "Sys", 0.8, days_ago=3, **about)
    worse, withdrawn = (add_run(cast.dev, cast.ours, "Sys", quality) for quality in (0.6, 0.7))
    withdrawn.standing = Run.Standing.WITHDRAWN
    withdrawn.save()
    add_run(cast.dev, cast.theirs, "Rival", 1.0, track="llm")
    assert "being sorted" in read(page_of(best.system))
    worker.drain()
    text = read(page_of(best.system))
    assert "&lt;i&gt;mT5" in text and "https://example.org/paper" in text
    assert "2 of 2 Overall rank" in text and "1 of 1 Rank in its track" in text
    assert f"{score_of(best)} counts" in text and f"{score_of(worse)} Compare" in text
    assert text.count(" UTC") == 2
    kinds = get(cast.dev, f"errors/kinds.json?run={best.pk}").json()["rows"]
    [missing] = [row for row in kinds if row["kind"] == "missing-mention"]
    assert f"Missing mention {missing['gain']:.2f}" in text
    assert "Edit the fact sheet" not in text and "Edit the fact sheet" in read(page_of(best.system), cast.ann)


def test_a_long_history_keeps_the_run_that_counts(cast, monkeypatch):
    monkeypatch.setattr(records, "LATEST_RUNS", 2)
    best = add_run(cast.dev, cast.ours, "Sys", 0.9, days_ago=9)
    for _ in range(5):
        add_run(cast.dev, cast.ours, "Sys", 0.5)
    text = read(page_of(best.system))
    assert f"{score_of(best)} counts" in text and "not listed: 3." in text


def test_a_system_with_only_hidden_runs_is_as_absent_as_one_that_never_was(cast):
    run = add_run(cast.blind, cast.ours, "Secret", 0.8)
    assert "The public does not see" in read(page_of(run.system), cast.organizer)
    for user in (None, cast.bob, cast.ann, cast.other_organizer):
        client = client_of(user)
        hidden, absent = client.get(page_of(run.system)), client.get("/tasks/demo/systems/999999/results/")
        assert (hidden.status_code, hidden.text) == (404, absent.text.replace("999999", str(run.system.pk)))
    cast.blind.visibility = "own"
    cast.blind.save()
    own = read(page_of(run.system), cast.ann)
    assert score_of(run) in own and "Overall rank" not in own
    assert client_of(cast.bob).get(page_of(run.system)).status_code == 404
    assert client_of(cast.organizer).get(f"/tasks/other/systems/{run.system.pk}/results/").status_code == 404


def test_a_blind_run_changes_nothing_on_the_page_of_a_public_system(cast):
    address = page_of(add_run(cast.dev, cast.ours, "Sys", 0.8).system)
    analyse(cast.dev)
    before = [read(each) for each in (address, "/", "/tasks/demo/")]
    add_run(cast.blind, cast.ours, "Sys", 0.9)
    assert "Eval" in read(address, cast.organizer).partition("Unconstrained")[2]
    assert [read(each) for each in (address, "/", "/tasks/demo/")] == before


def test_published_figures_have_their_source_and_no_history(db):
    install_crac_2025()
    text = read(page_of(System.objects.get(name="CorPipeEnsemble")))
    assert "75.84" in text and "ca_ancora 82.9 " in text and "Published figures, not computed here" in text
    assert "Submitted" not in text and "Where the points go" not in text


def test_tables_link_the_page_and_the_static_copy_links_the_paper(cast):
    system = add_run(cast.dev, cast.ours, "Sys", 0.8, url="https://example.org/paper").system
    analyse(cast.dev)
    for path in ("", "tables/main/", "tables/models/", "tables/intervals/", "tables/errors/"):
        assert f'<a href="{page_of(system)}">' in get(cast.dev, path).text, path
    index = members(get(cast.dev, "static.zip", cast.organizer))["index.html"]
    assert 'href="https://example.org/paper"' in index and "/systems/" not in index


def test_the_pack_has_only_the_fact_tables_that_someone_filled_in(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.8, facts={"model": "mT5"})
    analyse(cast.dev)
    pack = members(get(cast.dev, "findings.zip"))
    assert "mT5" in pack["tables/models.tex"] and "tables/models" in pack["main.tex"]
    assert not any(name in text for name in ("techniques", "training") for text in (*pack, pack["main.tex"]))
    assert list(rows_of(cast.dev, "techniques")) == ["Sys"]


def test_no_address_names_a_system_that_has_only_blind_runs(stage):  # noqa: F811
    mark = "systemmark"
    hidden = stage.theirs.systems.get(name="LLM")
    hidden.name, hidden.url, hidden.facts = mark, f"https://example.org/{mark}", {"model": mark}
    hidden.save()
    # This also fills the caches.
    assert mark in read(page_of(hidden), stage.organizer)
    seen = walk(stage, stage.ann)
    assert seen[page_of(hidden)][0] == 404
    assert [address for address, (*_, text) in seen.items() if mark in text] == []
