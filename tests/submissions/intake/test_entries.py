from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from leaderboard.errors import Conflict, Invalid, NotAllowed, OverLimit, TooLarge
from leaderboard.participants import teams
from leaderboard.storage import files
from leaderboard.times import RECEIVED_AT
from submissions import intake
from submissions.models import Job, Submission
from submissions.rules import deadlines, quotas
from tests.callers import DEV, Caller
from tests.cast import client_of, upload_of

SECOND = timedelta(seconds=1)


def submit(phase, user, content=b"zip", *, at=None, **options):
    return intake.submit(phase, user, upload_of(phase, content, **options), at=at)


def test_an_upload_is_stored_as_received_and_only_queued(cast):
    submission = submit(cast.dev, cast.alice, b"any bytes")
    with files.open_blob(submission.blob) as file:
        assert file.read() == b"any bytes"
    assert (submission.status, submission.run, Job.objects.get().status) == ("queued", None, "waiting")


def test_the_time_of_receipt_decides_and_the_last_second_counts_whole(cast):
    phase = cast.dev
    phase.closes = phase.closes.replace(microsecond=0)
    submit(phase, cast.alice, at=phase.opens)
    submit(phase, cast.alice, at=phase.closes + 0.999 * SECOND)
    with pytest.raises(NotAllowed, match="opens at"):
        submit(phase, cast.alice, at=phase.opens - SECOND)
    with pytest.raises(NotAllowed, match=r"closed at .* AoE"):
        submit(phase, cast.alice, at=phase.closes + SECOND)


def test_an_extension_is_for_one_team_or_for_all(cast):
    phase, late = cast.dev, cast.dev.closes + 60 * SECOND
    deadlines.extend(phase, late, team=cast.ours, actor=cast.organizer, reason="Flood")
    submit(phase, cast.alice, at=late)
    with pytest.raises(NotAllowed):
        submit(phase, cast.bob, at=late)
    deadlines.extend(phase, late + 60 * SECOND, actor=cast.organizer, reason="By demand")
    phase.refresh_from_db()
    submit(phase, cast.bob, at=late)
    submit(phase, cast.alice, at=late + 60 * SECOND)
    with pytest.raises(Invalid, match="must be after"):
        deadlines.extend(phase, late, actor=cast.organizer, reason="Oops")


def test_only_a_member_of_an_approved_team_uploads(cast):
    teams.set_approved(cast.ours, False, actor=cast.organizer)
    for take in (intake.submit, intake.check):
        with pytest.raises(NotAllowed, match="no team"):
            take(cast.dev, cast.stranger, upload_of(cast.dev, b"zip"))
        with pytest.raises(NotAllowed, match="suspended"):
            take(cast.dev, cast.alice, upload_of(cast.dev, b"zip"))


def test_a_check_cannot_probe_a_phase_before_it_opens(cast):
    cast.blind.opens = timezone.now() + 60 * SECOND
    with pytest.raises(NotAllowed, match="opens at"):
        intake.check(cast.blind, cast.alice, upload_of(cast.blind, b"zip"))


def test_a_retry_gets_the_first_receipt_even_after_the_deadline(cast):
    first = submit(cast.dev, cast.alice, idempotency_key="k")
    assert submit(cast.dev, cast.alice, idempotency_key="k", at=cast.dev.closes + 60 * SECOND) == first
    assert submit(cast.dev, cast.bob, idempotency_key="k") != first
    with pytest.raises(Conflict, match="different upload"):
        submit(cast.dev, cast.alice, b"other", idempotency_key="k")


def test_no_key_but_the_teams_own_earlier_one_passes_the_deadline(cast):
    submit(cast.dev, cast.alice, idempotency_key="ours")
    submit(cast.dev, cast.bob, idempotency_key="theirs")
    for key in ("new", "theirs"):
        with pytest.raises(NotAllowed, match="closed at"):
            submit(cast.dev, cast.alice, idempotency_key=key, at=cast.dev.closes + 60 * SECOND)


def test_uploads_past_a_limit_are_refused_with_the_limit(cast, settings):
    settings.MAX_UPLOAD_BYTES, settings.UPLOADS_PER_HOUR = 2**20, 2
    with pytest.raises(TooLarge, match="limit is 1 MB"):
        submit(cast.dev, cast.alice, bytes(2**20 + 1))
    submit(cast.dev, cast.alice)
    with pytest.raises(OverLimit, match="2 uploads within an hour"):
        submit(cast.dev, cast.alice)


def test_a_phase_without_data_takes_nothing(cast):
    cast.dev.datasets.all().delete()
    with pytest.raises(Conflict, match="no data yet"):
        submit(cast.dev, cast.alice)


def test_a_baseline_is_outside_deadlines_and_quotas(cast):
    cast.blind.max_total, cast.blind.opens = 0, timezone.now() + 60 * SECOND
    cast.blind.save()
    submission = intake.submit_baseline(
        cast.blind, cast.organizer, upload_of(cast.blind, b"zip", system="Base")
    )
    assert (submission.system.kind, submission.team) == ("baseline", None)


def test_a_failed_upload_is_retried_with_its_time_of_receipt(cast):
    submission = submit(cast.dev, cast.alice)
    received_at = submission.received_at
    with pytest.raises(Conflict, match="only a failed one"):
        intake.retry(submission, actor=cast.organizer)
    Submission.objects.update(status="failed")
    Job.objects.update(status="failed")
    intake.retry(submission, actor=cast.organizer)
    assert (submission.status, submission.received_at) == ("queued", received_at)
    assert Job.objects.filter(status="waiting").count() == 1


@pytest.mark.parametrize("way", ["page", "api", "checked"])
def test_an_upload_that_arrived_in_time_is_taken_however_late_the_site_gets_to_it(cast, way):
    checked = intake.check(cast.dev, cast.alice, upload_of(cast.dev, b"zip"))
    Submission.objects.update(status="checked")
    closes = timezone.now() - 30 * SECOND
    cast.task.phases.update(closes=closes)
    client, address = {
        "page": (client_of(cast.alice), "/tasks/demo/dev/submit/"),
        "api": (Caller(cast.alice), DEV + "submissions/"),
        "checked": (client_of(cast.alice), f"/submissions/{checked.pk}/submit/"),
    }[way]
    for arrival in ({}, {RECEIVED_AT: closes + SECOND}, {RECEIVED_AT: closes - SECOND}):
        form = {"file": SimpleUploadedFile("a.zip", b"zip"), "track": "unconstrained", "system": "Sys"}
        client.post(address, form, **arrival)
    assert Submission.objects.get(is_check=False).received_at == closes - SECOND


def test_an_archived_task_takes_neither_submissions_nor_checks(cast):
    cast.task.archived = True
    for take in (intake.submit, intake.check):
        with pytest.raises(NotAllowed, match="is over"):
            take(cast.dev, cast.alice, upload_of(cast.dev, b"zip"))


def test_a_check_is_submitted_once(cast):
    checked = intake.check(cast.dev, cast.alice, upload_of(cast.dev, b"zip"))
    checked.status = "checked"
    first = intake.submit_checked(checked, cast.alice, system="One")
    assert intake.submit_checked(checked, cast.ann, system="one") == first
    with pytest.raises(Conflict, match=f"already submission {first.pk}, of “One”"):
        intake.submit_checked(checked, cast.alice, system="Two")


def test_a_retry_keeps_to_the_quota_and_tells_the_organizer_how_to_make_room(cast):
    cast.dev.max_total = 1
    cast.dev.save()
    failed = submit(cast.dev, cast.alice)
    Submission.objects.update(status="failed")
    submit(cast.dev, cast.alice)
    with pytest.raises(OverLimit, match=r"“Ours” has no attempt left .* “Grant attempts”"):
        intake.retry(failed, actor=cast.organizer)
    quotas.grant(cast.dev, cast.ours, 1, actor=cast.organizer, reason="Our fault")
    intake.retry(failed, actor=cast.organizer)
    assert quotas.quotas(cast.dev, cast.ours)[1].left == 0


@pytest.mark.parametrize("ending", ["failed", "rejected"])
@pytest.mark.parametrize("way", ["page", "checked"])
def test_a_form_sent_again_is_a_new_try_only_once_the_first_has_come_to_nothing(cast, way, ending):
    checked = intake.check(cast.dev, cast.alice, upload_of(cast.dev, b"zip"))
    Submission.objects.update(status="checked")
    address = "/tasks/demo/dev/submit/" if way == "page" else f"/submissions/{checked.pk}/submit/"

    def send():
        form = {"file": SimpleUploadedFile("a.zip", b"zip"), "track": "llm"}
        return client_of(cast.alice).post(address, form | {"system": "Sys", "key": "one"}).url

    first = send()
    assert send() == first
    Submission.objects.filter(is_check=False).update(status=ending)
    assert first != send() == send()
