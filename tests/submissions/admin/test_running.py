import re
from datetime import UTC, datetime

from django.urls import reverse

from leaderboard.access import ORGANIZER
from leaderboard.admin.links import page_of
from leaderboard.published import import_published
from leaderboard.results import ranking
from leaderboard.storage import files
from submissions import intake
from submissions.edition import overview
from submissions.models import Job, Submission
from submissions.queue import worker
from submissions.rules import deadlines
from tests.cast import GOLD, answers, make_team, scored, upload_of
from tests.desk import last_act, zip_of

ES = "es_demo-corefud-dev.conllu"


def board(phase):
    return [(row.rank, row.system.name, round(row.score, 2)) for row in ranking.standings(phase, ORGANIZER)]


def test_baselines_are_scored_outside_the_ranks(cast, desk):
    desk.do(cast.blind, "run-baseline")
    track = cast.task.tracks.get(slug="llm")
    desk.do(cast.blind, "upload-baseline", file=zip_of(GOLD), system="Oracle", track=track.pk)
    worker.drain()
    oracle, (rank, name, score) = board(cast.blind)
    assert oracle == (None, "Oracle", 100)
    assert (rank, name) == (None, "Rule-based baseline") and 0 < score < 100
    assert cast.task.systems.get(name=name).track.slug == "unconstrained"


def test_a_deadline_is_extended_for_one_team_or_all_and_attempts_are_granted(cast, desk):
    later = {"closes_0": "2098-01-01T23:59:59", "closes_1": "AoE", "reason": "Outage"}
    instant = datetime(2098, 1, 2, 11, 59, 59, tzinfo=UTC)
    assert "The deadline of Ours is" in desk.do(cast.blind, "extend", team=cast.ours.pk, **later)
    assert deadlines.deadline(cast.blind, cast.theirs) < deadlines.deadline(cast.blind, cast.ours) == instant
    assert "closes: The new" in desk.refused(cast.blind, "extend", **later | {"closes_0": "2001-01-01T00:00"})
    told = "for all teams is now 2098-01-01 23:59:59 AoE (2098-01-02 11:59:59 UTC)"
    assert told in desk.do(cast.blind, "extend", **later)
    cast.blind.refresh_from_db()
    assert (cast.blind.closes, last_act(cast.task).reason) == (instant, "Outage")
    assert "Ours was granted 2" in desk.do(cast.blind, "grant", team=cast.ours.pk, attempts=2, reason="Bug")


def test_rescoring_is_previewed_and_changes_nothing_until_the_switch(cast, desk):
    corrected = answers(0.6, seed=2)
    scored(cast.blind, cast.alice, GOLD, system="A")
    scored(cast.blind, cast.bob, corrected, system="B")
    assert "No result is stale" in desk.read(cast.blind, "rescore")
    desk.do(cast.blind, "gold", file=zip_of(corrected))
    assert "Next:</strong> Rescore 2 stale results:" in desk.read(cast.blind)
    assert "0 of 2 runs" in desk.do(cast.blind, "rescore", start="")
    first = cast.blind.rescorings.get().pk
    assert desk.client.get(page_of(cast.blind, "rescore"))["Refresh"] == "3"
    assert "Refresh" not in desk.post(cast.blind, "rescore", apply="", rescoring=first)
    assert "Wait for the rest" in desk.refused(cast.blind, "rescore", apply="", rescoring=first)
    desk.do(cast.blind, "rescore", discard="", rescoring=first)
    desk.do(cast.blind, "rescore", start="")
    worker.drain()
    assert desk.read(cast.blind, "rescore").count("rank changes") == 2
    assert "Refresh" not in desk.client.get(page_of(cast.blind, "rescore"))
    assert "no longer under way" in desk.refused(cast.blind, "rescore", apply="", rescoring=first)
    assert board(cast.blind)[0] == (1, "A", 100)
    desk.do(cast.blind, "rescore", apply="", rescoring=cast.blind.rescorings.first().pk)
    assert board(cast.blind)[0] == (1, "B", 100)


def test_a_run_is_withdrawn_disqualified_and_reinstated(cast, desk):
    submission = scored(cast.blind, cast.alice)
    back = ("reinstate", "valid")
    for step, standing in (("withdraw", "withdrawn"), back, ("disqualify", "disqualified"), back):
        assert "reason: " in desk.refused(submission, step)
        desk.do(submission, step, reason="Because")
        assert (last_act(cast.task).action, bool(board(cast.blind))) == (standing, standing == "valid")
        assert str(submission) in desk.read(f"/admin/submissions/submission/?run__standing__exact={standing}")


def test_failed_submissions_show_in_the_overview_until_retried(cast, desk):
    first, second = (intake.submit(cast.dev, cast.alice, upload_of(cast.dev)) for _ in range(2))
    Submission.objects.update(status="failed")
    Job.objects.update(status="failed", error="The worker died")
    assert desk.read(cast.task, "overview").count("The worker died") == 2
    assert "has no score" in desk.refused(first, "withdraw", reason="x")
    desk.do(first, "retry")
    selection = {"action": "retry", "_selected_action": [first.pk, second.pk]}
    desk.client.post(reverse("admin:submissions_submission_changelist"), selection)
    assert "only a failed one can be retried" in desk.read("/admin/submissions/submission/")
    assert Submission.objects.filter(status="queued").count() == 2
    assert "The worker died" not in desk.read(cast.task, "overview")


def test_the_overview_shows_what_needs_an_organizer(cast, desk):
    desk.do(cast.dev, "prepare")
    starting_point = files.read_text(cast.dev.datasets.get(name="es_demo").prepared["texts"]["baseline"])
    en = "en_demo-corefud-dev.conllu"
    disguised = re.sub(rb"(?<=[(=)])e(?=[0-9])", b"c", answers()[en]).replace(b"\n", b"\r\n")
    assert b"Entity=(c" in disguised
    scored(cast.dev, cast.alice, answers() | {ES: starting_point}, system="A")
    scored(cast.dev, cast.ann, answers() | {ES: starting_point}, system="A2")
    scored(cast.dev, cast.bob, GOLD | {en: disguised}, system="B")
    for user, content in ((cast.alice, {ES: GOLD[ES]}), (cast.bob, {ES: GOLD[ES]}), (cast.bob, b"no zip")):
        scored(cast.blind, user, content, system="B")
    cast.task.systems.exclude(name="A2").update(facts={"model": "x"})
    idle, waiting = make_team(cast.task, "Idle"), cast.task.teams.create(name="Waiting")
    make_team(cast.other_task, "Foreign")
    seen = overview.overview(cast.task)
    assert [counts for _, counts in seen.submissions] == [[0, 0, 3, 0, 0, 0], [0, 0, 0, 3, 0, 0]]
    assert [(r.uploads, r.teams) for r in seen.refusals] == [(2, 2), (1, 1)]
    assert seen.refusals[0].code == "missing-dataset"
    assert (seen.awaiting_approval, seen.without_run) == ([waiting], [idle])
    assert [system.name for system in seen.without_facts] == ["A2"]
    assert [(twins.owners, twins.datasets) for twins in seen.twins] == [
        (("Ours", "Theirs"), ("en_demo",)),
        (("Ours", "the baseline starting point"), ("es_demo",)),
    ]
    desk.do(cast.dev, "run-baseline")
    worker.drain()
    assert "Ours = the baseline “Rule-based baseline”" in desk.read(cast.task, "overview")


def test_the_preview_of_a_rescoring_leaves_out_published_figures(cast, desk):
    scored(cast.blind, cast.alice, GOLD, system="Scored here")
    import_published(cast.blind, b"system,head\nFamous,75.84", "t.csv", citation="A paper", actor=None)
    desk.do(cast.blind, "gold", file=zip_of(answers(0.6)))
    desk.do(cast.blind, "rescore", start="")
    worker.drain()
    page = desk.read(cast.blind, "rescore")
    assert "Scored here" in page and "Famous" not in page
