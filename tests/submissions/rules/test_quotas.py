from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from leaderboard.errors import OverLimit
from leaderboard.models import Phase
from leaderboard.participants import systems
from submissions import intake
from submissions.models import Submission
from submissions.rules import quotas
from tests.cast import client_of, upload_of

HOUR = timedelta(hours=1)


def limited(phase, **limits):
    Phase.objects.filter(pk=phase.pk).update(**limits)
    phase.refresh_from_db()
    return phase


def submit(phase, user, *, at=None, **options):
    return intake.submit(phase, user, upload_of(phase, b"zip", **options), at=at)


def test_the_total_is_shared_by_a_teams_members_and_systems_within_a_track(cast):
    phase = limited(cast.blind, max_total=2)
    submit(phase, cast.alice, system="a")
    submit(phase, cast.ann, system="b")
    with pytest.raises(OverLimit, match="used all 2 attempts"):
        submit(phase, cast.alice, system="c")
    assert not cast.ours.systems.filter(name="c").exists()
    submit(phase, cast.alice, system="d", track="llm")
    submit(phase, cast.bob)
    assert [quota.left for quota in quotas.quotas(phase, cast.ours)] == [1, 0]


def test_a_quota_can_be_per_system(cast):
    phase = limited(cast.blind, max_total=1, quota_scope="system")
    submit(phase, cast.alice, system="a")
    submit(phase, cast.alice, system="b")
    with pytest.raises(OverLimit, match="“a” has used all 1"):
        submit(phase, cast.alice, system="a")


def test_a_daily_attempt_frees_up_24_hours_after_its_upload(cast):
    phase, start = limited(cast.blind, max_daily=2), timezone.now() - 5 * HOUR
    submit(phase, cast.alice, at=start)
    submit(phase, cast.alice, at=start + HOUR)
    assert quotas.quotas(phase, cast.ours)[1].next_free_at == start + 24 * HOUR
    assert "The next frees up at" in client_of(cast.ann).get("/tasks/demo/team/").text
    with pytest.raises(OverLimit, match="next frees up") as refusal:
        submit(phase, cast.alice, at=start + 23 * HOUR)
    assert refusal.value.retry_after == 3601
    submit(phase, cast.alice, at=start + 24 * HOUR)


@pytest.mark.parametrize(
    ("status", "left"), [("queued", 0), ("running", 0), ("scored", 0), ("rejected", 1), ("failed", 1)]
)
def test_an_attempt_comes_back_when_the_upload_is_rejected_or_we_fail(cast, status, left):
    phase = limited(cast.blind, max_total=1)
    submit(phase, cast.alice)
    Submission.objects.update(status=status)
    assert quotas.quotas(phase, cast.ours)[1].left == left


def test_a_granted_attempt_passes_either_limit_once_and_is_logged(cast):
    phase = limited(cast.blind, max_total=1, max_daily=1)
    quotas.grant(phase, cast.ours, 1, actor=cast.organizer, reason="Our cluster was down")
    assert [submit(phase, cast.alice).uses_grant for _ in range(2)] == [False, True]
    with pytest.raises(OverLimit):
        submit(phase, cast.alice)
    assert cast.task.audit_entries.get().reason == "Our cluster was down"


def test_attempts_and_grants_stay_with_their_phase_and_team(cast):
    phase = limited(cast.blind, max_total=1)
    submit(cast.dev, cast.alice)
    quotas.grant(phase, cast.theirs, 1, actor=cast.organizer, reason="Another team")
    quotas.grant(cast.dev, cast.ours, 1, actor=cast.organizer, reason="Another phase")
    assert quotas.quotas(phase, cast.ours)[1].left == 1


def test_checks_cost_no_attempt_but_have_a_limit_of_their_own(cast, settings):
    settings.CHECKS_PER_HOUR = 2
    phase = limited(cast.blind, max_total=1)
    for _ in range(2):
        intake.check(phase, cast.alice, upload_of(phase, b"zip"))
    with pytest.raises(OverLimit, match="2 checks within an hour"):
        intake.check(phase, cast.alice, upload_of(phase, b"zip"))
    assert submit(phase, cast.alice).status == "queued"


def race(count, act):
    barrier = Barrier(count)

    def run(number):
        try:
            barrier.wait()
            return act(number).pk
        except OverLimit:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


def test_racing_uploads_never_pass_a_quota(live_cast):
    phase = limited(live_cast.blind, max_total=3)
    systems.get_or_create_system(live_cast.ours, name="Sys", track=phase.task.tracks.last())
    receipts = race(16, lambda n: submit(phase, (live_cast.alice, live_cast.ann)[n % 2]))
    assert sum(pk is not None for pk in receipts) == Submission.objects.count() == 3


def test_racing_retries_of_one_upload_make_one_submission(live_cast):
    receipts = race(8, lambda _: submit(live_cast.blind, live_cast.alice, idempotency_key="once"))
    assert set(receipts) == {Submission.objects.get().pk}


def test_a_grant_sent_twice_by_a_double_click_counts_once(cast):
    for reason in ("An outage", "An outage", "Another outage"):
        quotas.grant(cast.dev, cast.ours, 1, actor=cast.organizer, reason=reason)
    assert cast.dev.grants.count() == 2
