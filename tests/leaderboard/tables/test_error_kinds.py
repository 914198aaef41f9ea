"""Kinds of error on the site: a run's page, the table of systems, and the API."""

import re
from html import unescape

import pytest
from django.utils import timezone

import scoring
from leaderboard.models import Analysis, AuditEntry
from leaderboard.storage import datasets
from submissions.edition import rescoring
from submissions.models import Job
from submissions.queue import worker
from tests.cast import GOLD, answers, client_of, converted, scored
from tests.leaderboard.props import add_run, analyse, get, rows_of, view

ENGLISH, SPANISH = "en_demo-corefud-dev.conllu", "es_demo-corefud-dev.conllu"


def api(run, user=None, query=""):
    return client_of(user).get(f"/api/v1/tasks/demo/phases/{run.phase.slug}/runs/{run.pk}/errors/?{query}")


def in_the_shell(folder, files, setting):
    for name, members in (("gold", GOLD), ("answers", files)):
        (folder / name).mkdir()
        for file, data in members.items():
            (folder / name / file).write_bytes(data)
    return scoring.explain(folder / "gold", folder / "answers", setting=scoring.Setting.parse(setting))


@pytest.mark.parametrize("setting", ["head", "exact+singletons"])
def test_the_api_and_the_table_give_the_shells_figures(cast, tmp_path, setting):
    run = add_run(cast.dev, cast.ours, "Sys", 0.4, without=["cs_demo"])
    analyse(cast.dev)
    files = {name: data for name, data in answers(0.4).items() if not name.startswith("cs_")}
    shell, site = (
        in_the_shell(tmp_path, files, setting).as_dict(),
        api(run, query=f"setting={setting}").json(),
    )
    assert site["errors"] == shell["errors"] and site["unscored"] == {"cs_demo": "missing"}
    assert site["datasets"]["es_demo"]["errors"] == shell["datasets"]["es_demo"]["errors"]
    assert site["conll"] == pytest.approx(run.result.scores[setting]["conll"])
    row = rows_of(cast.dev, "errors", query=f"setting={setting}")["Sys"]
    for kind, loss in shell["errors"].items():
        assert (row[f"{kind} count"], row[f"{kind} gain"]) == (loss["count"], pytest.approx(loss["gain"]))


def test_a_group_or_a_dataset_narrows_the_figures(cast):
    run = add_run(cast.dev, cast.ours, "Sys", 0.4)
    cast.task.dataset_groups.create(slug="one", name="One", datasets=["es_demo"])
    analyse(cast.dev)
    alone = api(run).json()["datasets"]["es_demo"]["errors"]
    assert (
        alone
        == api(run, query="group=one").json()["errors"]
        == api(run, query="dataset=es_demo").json()["errors"]
    )
    row = rows_of(cast.dev, "errors", query="group=one")["Sys"]
    assert row["missing-mention count"] == alone["missing-mention"]["count"] > 0
    assert api(run, query="dataset=xx").json()["field"] == "dataset"


def test_a_worker_explains_each_result_once_and_a_rescored_run_again(cast):
    submission = scored(cast.dev, cast.alice, answers(0.4))
    link = f"errors/?run={submission.run_id}"
    assert link in client_of(cast.alice).get(submission.get_absolute_url()).text
    assert [get(cast.dev, link).status_code, api(submission.run).status_code] == [202, 202]
    worker.drain()
    for path in (link, f"{link}&setting=exact", "errors/kinds.csv", "tables/errors/"):
        assert get(cast.dev, path).status_code == 200
    assert Job.objects.filter(kind="analyse").count() == 1

    cast.dev.datasets.get(name="he_demo").delete()
    started = rescoring.start(cast.dev, actor=cast.organizer)
    worker.drain()
    rescoring.apply(started, actor=cast.organizer)
    assert api(submission.run).status_code == 202
    worker.drain()
    assert list(api(submission.run).json()["datasets"]) == ["cs_demo", "en_demo", "es_demo"]


def test_an_analysis_from_before_errors_were_kept_is_made_again(cast):
    run = add_run(cast.dev, cast.ours, "Sys", 0.4)
    Analysis.objects.create(result=run.result, status="ready", datasets={"cs_demo": {"version": 1}})
    assert api(run).status_code == 202
    worker.drain()
    assert api(run).json()["conll"] == pytest.approx(run.result.scores["head"]["conll"])


def test_an_examples_link_opens_the_viewer_at_its_sentence(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.4)
    analyse(cast.dev)
    page = get(cast.dev, "errors/?setting=exact&dataset=es_demo").text
    links = re.findall(
        r'href="/tasks/demo/dev/documents/\?([^"]*sentence=\d+)">.*?<mark>([^ <]+)', page, re.S
    )
    assert len(links) > 10
    for query, word in links:
        shown = view(cast.dev, unescape(query)).text
        assert 'value="exact" selected' in shown
        sentence = re.search(r'aria-current="location">.*?</div>', shown, re.S)[0]
        assert word == "∅" or word in sentence


def test_gains_come_with_scores_counts_with_publication_and_examples_with_gold(cast):
    phase, run = cast.blind, add_run(cast.blind, cast.ours, "Sys", 0.4)
    analyse(phase)

    def shown(user, **fields):
        for name, value in fields.items():
            setattr(phase, name, value)
        phase.save()
        if (response := api(run, user)).status_code == 404:
            return []
        files = [n for n in ("upos", "examples") if get(phase, f"errors/{n}.csv", user).status_code == 200]
        parts = [key for key, value in response.json()["errors"]["divided"].items() if value is not None]
        assert files == [part for part in parts if part in ("upos", "examples")]
        return parts

    assert shown(cast.alice) == []
    assert (shown(cast.alice, visibility="own"), shown(cast.bob)) == (["gain"], [])
    assert "count" not in get(phase, "tables/errors.csv", cast.alice).text
    assert shown(None, published_at=timezone.now()) == ["count", "gain", "upos"]
    assert shown(None, gold_public=True) == ["count", "gain", "upos", "examples"]


def test_an_organizers_reading_of_secret_examples_is_logged_once(cast):
    for phase in (cast.dev, cast.blind):
        add_run(phase, cast.ours, "Sys", 0.4)
        analyse(phase)
        for _ in range(2):
            assert "<mark>" in get(phase, "errors/", cast.organizer).text
    assert AuditEntry.objects.filter(summary__contains="examples of errors").count() == 1


def test_replaced_gold_is_neither_quoted_nor_counted(cast):
    run = add_run(cast.dev, cast.ours, "Sys", 0.4)
    analyse(cast.dev)
    other = GOLD[ENGLISH]
    datasets.store_dataset(cast.dev, SPANISH, gold=other, public_input=converted(other, blind=True))
    page = get(cast.dev, "errors/").text
    assert "<mark>" not in page and "since replaced" in page
    assert api(run).json()["datasets"]["es_demo"]["errors"]["divided"]["count"] is None
    assert rows_of(cast.dev, "errors")["Sys"]["divided count"] is None
    assert "<mark>" in get(cast.dev, "errors/?dataset=en_demo").text


def test_gold_without_trees_has_no_part_on_upos(cast):
    def bare(data):
        return re.sub(rb"(?m)^([\d.]+\t[^\t]*)(\t[^\t]*){6}", rb"\1" + b"\t_" * 6, data)

    cast.dev.datasets.all().delete()
    gold = bare(GOLD[ENGLISH])
    datasets.store_dataset(cast.dev, ENGLISH, gold=gold, public_input=converted(gold, blind=True))
    scored(cast.dev, cast.alice, {ENGLISH: bare(answers(0.4)[ENGLISH])})
    analyse(cast.dev)
    page = get(cast.dev, "errors/").text
    assert "<mark>" in page and "UPOS" not in page


def test_a_run_without_answers_or_analysis_says_why(cast):
    assert "No results in this phase yet" in get(cast.dev, "errors/").text
    run = add_run(cast.dev, cast.ours, "Sys", 0.4, without=["cs_demo"])
    assert "no answer to cs_demo" in get(cast.dev, "errors/?dataset=cs_demo").text
    Analysis.objects.create(result=run.result, status="failed")
    assert "analysis of this run failed" in get(cast.dev, "errors/").text
    assert api(run).json()["code"] == "analysis-failed"
    run.results.update(citation="A paper")
    assert "only published figures" in get(cast.dev, f"errors/?run={run.pk}").text


def test_strangers_cannot_fill_the_queue_with_earlier_runs(cast, monkeypatch):
    monkeypatch.setattr("leaderboard.background.MOST_WAITING", 4)
    runs = [add_run(cast.dev, cast.ours, "Sys", 0.4, days_ago=days) for days in range(1, 6)]
    for user, waiting in ((None, 2), (cast.alice, 4)):
        assert {api(run, user).status_code for run in runs} == {202}
        assert Job.objects.filter(kind="analyse").count() == waiting
