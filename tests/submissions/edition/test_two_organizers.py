"""One organizer's act begins while the other's is not yet committed."""

from datetime import timedelta

from django.utils import timezone

from leaderboard import preconditions
from leaderboard.models import Phase, Run
from leaderboard.organizing import phase_rules
from submissions import intake
from submissions.edition import publishing
from submissions.rules import counted_run, deadlines, quotas
from tests.cast import scored, upload_of
from tests.racing import error_of_waiting

DAY = timedelta(days=1)


def test_publishing_sees_a_disqualification_that_overtook_it(live_cast):
    phase = live_cast.blind
    submission = scored(phase, live_cast.alice)
    Phase.objects.update(closes=timezone.now() - DAY)
    phase.refresh_from_db()
    seen = preconditions.snapshot(publishing.shown(phase))
    error = error_of_waiting(
        lambda: publishing.publish(phase, actor=None, seen=seen),
        behind=lambda: counted_run.set_standing(
            submission, Run.Standing.DISQUALIFIED, actor=None, reason="x"
        ),
    )
    assert isinstance(error, preconditions.Changed)


def test_closing_early_ends_an_extension_that_overtook_it(live_cast):
    phase, team = live_cast.blind, live_cast.ours
    error = error_of_waiting(
        lambda: phase_rules.change(phase, {"closes": timezone.now() - DAY}, actor=None),
        behind=lambda: deadlines.extend(phase, phase.closes + DAY, team=team, actor=None, reason="Ill"),
    )
    assert error is None and not phase.extensions.exists()


def test_a_grant_is_not_revoked_under_an_upload_that_uses_it(live_cast):
    phase = live_cast.blind
    phase.max_total = 0
    phase.save()
    granted = quotas.grant(phase, live_cast.ours, 1, actor=None, reason="Outage")
    error = error_of_waiting(
        lambda: quotas.change_grant(granted, None, actor=None, reason="A slip"),
        behind=lambda: intake.submit(phase, live_cast.alice, upload_of(phase, b"zip")),
    )
    assert "left to revoke" in str(error)
