"""The steps that decide results: undone, repeated, and from a page opened earlier."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from leaderboard.admin.links import page_of
from leaderboard.models import Mail, Phase, Run
from leaderboard.storage import datasets
from submissions.edition import rescoring
from submissions.models import Submission
from submissions.queue import worker
from submissions.rules import counted_run
from tests.cast import GOLD, answers, client_of, converted, scored
from tests.desk import last_act, text_of
from tests.leaderboard.props import add_run

SCORE = re.compile(r"\d\d\.\d\d")


def entry(phase, team, quality, days_ago):
    run = add_run(phase, team, "main", quality, days_ago=days_ago)
    where = {"phase": phase, "team": team, "system": run.system, "track": run.system.track}
    return Submission.objects.create(**where, run=run, received_at=run.submitted_at, size=1, status="scored")


@pytest.fixture
def runs(cast, settings):
    """Three runs in a closed blind phase, of which the team chose the first."""
    settings.MAIL_ENABLED = True
    Phase.objects.update(counted="chosen")
    made = [entry(cast.blind, cast.ours, quality, days) for quality, days in ((0.9, 4), (0.8, 3), (0.6, 2))]
    counted_run.choose(made[0], actor=cast.alice)
    Phase.objects.update(closes=timezone.now() - timedelta(days=1))
    cast.blind.refresh_from_db()
    return made


def counts(runs):
    return counted_run.counting(Phase.objects.get(pk=runs[0].phase_id), runs[0].system_id)


def older_tab(desk, row, step):
    """Opens the step's page now. The result sends its form, and gives the page that comes back."""
    stamp = re.search(r'name="seen"[^>]* value="([^"]+)"', desk.read(row, step))[1]
    return lambda **data: text_of(desk.client.post(page_of(row, step), {"seen": stamp, **data}, follow=True))


@pytest.mark.parametrize("step", ["withdraw", "disqualify"])
def test_reinstating_restores_the_teams_choice_and_tells_it(cast, desk, runs, step):
    before = list(Run.objects.values())
    assert f"{runs[2]} counts for “main”" in desk.do(runs[0], step, reason="A doubt")
    assert f"{runs[0]} counts for “main”" in desk.do(runs[0], "reinstate", reason="Cleared")
    assert list(Run.objects.values()) == before
    back, off = Mail.objects.filter(address="ann@example.org")
    assert "A doubt" in off.body and f"{runs[2]} counts" in off.body and f"{runs[0]} counts" in back.body
    act = last_act(cast.task)
    assert (act.object_name, act.team) == (str(runs[0]), cast.ours)
    assert ("Counts", str(runs[2]), str(runs[0])) in act.changes.values_list("label", "old", "new")


def test_a_choice_made_in_between_stands(desk, runs):
    desk.do(runs[0], "disqualify", reason="A doubt")
    desk.do(runs[1], "choose")
    desk.do(runs[0], "reinstate", reason="Cleared")
    assert counts(runs) == runs[1]


def test_where_the_best_run_counts_a_blind_team_is_not_told_which(desk, runs):
    Phase.objects.update(counted="best")
    desk.do(runs[0], "disqualify", reason="A doubt")
    body = Mail.objects.first().body
    assert counts(runs) == runs[1] and str(runs[1]) not in body and not SCORE.search(body)


def test_the_list_shows_which_run_counts(desk, runs):
    def column():
        return re.findall(r'field-counts">([^<]*)', desk.read("/admin/submissions/submission/"))[::-1]

    assert column() == ["yes, as chosen", "no", "no"]
    desk.do(runs[0], "withdraw", reason="Asked")
    assert column() == ["no, but chosen", "no", "yes"]


def test_withdrawing_never_overwrites_a_disqualification(desk, runs):
    send = older_tab(desk, runs[0], "withdraw")
    desk.do(runs[0], "disqualify", reason="Gold")
    assert "is now “disqualified”" in send(reason="Asked")
    assert "Reinstate it first" in desk.refused(runs[0], "withdraw", reason="Asked")
    assert "already disqualified" in desk.refused(runs[0], "disqualify", reason="Again")
    assert Run.objects.values_list("standing", "standing_reason").first() == ("disqualified", "Gold")


def test_an_older_tab_lifts_no_later_disqualification_and_replaces_no_later_choice(desk, runs):
    desk.do(runs[0], "disqualify", reason="A doubt")
    reinstate, choose = older_tab(desk, runs[0], "reinstate"), older_tab(desk, runs[2], "choose")
    desk.do(runs[0], "reinstate", reason="Cleared")
    desk.do(runs[0], "disqualify", reason="Gold")
    desk.do(runs[1], "choose")
    assert "is now “Gold”" in reinstate(reason="Cleared")
    assert f"is now “{runs[1]}”" in choose()
    assert counts(runs) == runs[1]


def test_only_the_reviewed_ranks_are_published_and_only_that_publication_is_undone(cast, desk, runs):
    publish = older_tab(desk, cast.blind, "publish")
    desk.do(runs[0], "disqualify", reason="Gold")
    assert "“main” of Ours: was “rank 1" in publish()
    assert not Phase.objects.exclude(published_at=None).exists()
    assert "Mail to 3 people" in older_tab(desk, cast.blind, "publish")()
    assert "are published" in Mail.objects.first().subject

    unpublish = older_tab(desk, cast.blind, "unpublish")
    Phase.objects.filter(pk=cast.blind.pk).update(published_at=timezone.now() + timedelta(minutes=1))
    assert "nothing was done" in unpublish(reason="An error that has been corrected since")
    assert "no longer published" in older_tab(desk, cast.blind, "unpublish")(reason="An error")
    assert not any(SCORE.search(mail.body) for mail in Mail.objects.all())


def test_only_the_previewed_rescoring_is_applied_and_teams_are_told_no_score(cast, desk, settings):
    settings.MAIL_ENABLED = True
    best = scored(cast.blind, cast.alice, answers(0.9))
    scored(cast.blind, cast.bob, answers(0.6))
    for name, gold in answers(0.8).items():
        datasets.store_dataset(cast.blind, name, gold=gold, public_input=converted(GOLD[name], blind=True))
    started = rescoring.start(cast.blind, actor=None)
    worker.drain()
    send = older_tab(desk, cast.blind, "rescore")
    desk.do(best, "disqualify", reason="Gold")
    assert "nothing was done" in send(apply="", rescoring=started.pk)
    desk.do(best, "reinstate", reason="Cleared")
    assert "Mail to 3 people" in send(apply="", rescoring=started.pk)
    assert last_act(cast.task).changes.count() == 2
    assert "rescored" in Mail.objects.first().subject and not SCORE.search(Mail.objects.first().body)


def test_a_teams_older_tab_replaces_no_teammates_choice_and_learns_of_no_best_run(cast):
    Phase.objects.update(counted="chosen")
    first, second, _ = (entry(cast.blind, cast.ours, q, days) for q, days in [(0.5, 3), (0.7, 2), (0.9, 1)])
    client, address = client_of(cast.alice), first.get_absolute_url()
    older = {"seen": re.search(r'name="seen" value="([^"]+)"', client.get(address).text)[1]}
    counted_run.choose(Submission.objects.get(pk=second.pk), actor=cast.ann)
    assert f"is now “{second}”" in text_of(client.post(f"{address}choose/", older, follow=True))
    assert Run.objects.get(chosen=True) == second.run
    Phase.objects.update(counted="best")
    page = text_of(client.post(f"{address}choose/", older, follow=True))
    assert "teams do not choose" in page and "is now" not in page
