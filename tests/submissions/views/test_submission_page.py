from datetime import timedelta

import pytest
from django.utils import timezone

from leaderboard.models import Run
from leaderboard.results import runs
from submissions.rules import deadlines
from tests.callers import Caller, refusal
from tests.cast import client_of, scored
from tests.desk import Desk

BUTTON = "Make this run count"


@pytest.fixture
def submission(cast):
    return scored(cast.dev, cast.alice)


def test_a_team_chooses_its_run_until_its_deadline_and_an_organizer_after_it(cast, submission):
    cast.task.phases.update(counted="chosen", closes=timezone.now() - timedelta(seconds=5))
    client, page = client_of(cast.ann), submission.get_absolute_url()
    assert BUTTON not in client.get(page).text
    assert "Only the organizers can now" in client.post(f"{page}choose/", follow=True).text
    assert refusal(Caller(cast.ann).send(f"/api/v1{page}choose/"))[:2] == (403, "closed")
    assert not Run.objects.get().chosen

    assert BUTTON in Desk(cast.organizer).read(submission)
    Desk(cast.organizer).do(submission, "choose")
    assert Run.objects.get().chosen

    Run.objects.update(chosen=False)
    deadlines.extend(cast.dev, timezone.now() + timedelta(hours=1), team=cast.ours, actor=None, reason="Ill")
    assert BUTTON in client.get(page).text
    client.post(f"{page}choose/")
    assert Run.objects.get().chosen


def test_a_withdrawn_run_offers_no_comparison_since_there_is_none(cast, submission):
    client, page = client_of(cast.ann), submission.get_absolute_url()
    assert "compare/" in client.get(page).text
    runs.set_standing(submission.run, Run.Standing.WITHDRAWN)
    assert "compare/" not in client.get(page).text


def test_a_result_from_before_a_metric_was_added_still_opens(cast, submission):
    result = submission.run.result
    del result.scores["head"]["lea"]
    result.save()
    page = client_of(cast.ann).get(submission.get_absolute_url())
    assert f"{result.scores['head']['muc']['f1']:.2f}" in page.text
