import pytest
from django.utils import timezone

from leaderboard import preconditions
from leaderboard.errors import Conflict, Invalid, OverLimit
from leaderboard.models import Mail, Phase
from submissions import intake
from submissions.rules import quotas
from tests.cast import upload_of
from tests.desk import Desk, last_act


@pytest.fixture
def phase(cast, settings):
    """Every attempt in it is a granted one."""
    settings.MAIL_ENABLED = True
    cast.blind.max_total = 0
    cast.blind.save()
    return cast.blind


def use(cast, times):
    for number in range(times):
        intake.submit(cast.blind, cast.alice, upload_of(cast.blind, b"zip %d" % number))


def grant(cast, attempts, **options):
    return quotas.grant(cast.blind, cast.ours, attempts, actor=None, reason="Outage", **options)


def test_ten_typed_for_one_is_corrected_in_the_admin(cast, phase):
    desk = Desk(cast.organizer)
    assert "Mail to 2 people" in desk.do(phase, "grant", team=cast.ours.pk, attempts=10, reason="Outage")
    granted = phase.grants.get()
    assert f"change-grant/?grant={granted.pk}" in desk.read(phase)
    done = desk.do(phase, "change-grant", grant=granted.pk, attempts=1, reason="A slip")
    assert "Ours has 1 granted attempt left" in done
    entry = last_act(cast.task)
    assert (entry.team, list(entry.changes.values_list("old", "new"))) == (cast.ours, [("10", "1")])
    assert "from 10 to 1 attempt" in Mail.objects.first().body
    assert "was revoked" in desk.do(phase, "revoke-grant", grant=granted.pk, reason="Unfounded")
    assert "was revoked. It was given for: Outage" in desk.read(phase)
    with pytest.raises(OverLimit):
        use(cast, 1)


def test_used_attempts_stay_used_and_are_no_debt_on_a_later_grant(cast, phase):
    first, second = grant(cast, 1), grant(cast, 10)
    use(cast, 3)
    assert (first.used, second.used) == (1, 2)
    with pytest.raises(Invalid, match="has used 2 attempts"):
        quotas.change_grant(second, 1, actor=None, reason="A slip")
    with pytest.raises(Conflict, match="left to revoke"):
        quotas.change_grant(first, None, actor=None, reason="A slip")
    assert quotas.change_grant(second, None, actor=None, reason="A slip").attempts == 2
    assert quotas.granted_left(phase, cast.ours) == 0
    grant(cast, 4)
    assert quotas.granted_left(phase, cast.ours) == 4


def test_a_grant_that_a_colleague_has_just_made_is_not_made_again(cast, phase):
    seen = preconditions.snapshot(quotas.shown(phase))
    grant(cast, 1)
    with pytest.raises(preconditions.Changed, match="to “Ours”"):
        grant(cast, 2, seen=seen)


def test_the_grants_of_a_published_phase_are_frozen(cast, phase):
    granted = grant(cast, 1)
    Phase.objects.update(published_at=timezone.now())
    for act in (lambda: grant(cast, 2), lambda: quotas.change_grant(granted, 3, actor=None, reason="x")):
        with pytest.raises(Conflict, match="frozen"):
            act()
