"""A refused upload leaves no file, and counts against the hourly limit."""

import hashlib
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.core.files.storage import default_storage
from django.utils import timezone

from leaderboard.errors import Declined, OverLimit, Unavailable
from leaderboard.models import Phase, Task
from leaderboard.participants import systems, teams
from leaderboard.storage import files
from submissions import intake
from submissions.models import Submission
from tests.cast import upload_of

MINUTE = timedelta(minutes=1)
CHANGES = {
    "quota-total": lambda cast: Phase.objects.update(max_total=1),
    "quota-daily": lambda cast: Phase.objects.update(max_daily=1),
    "closed": lambda cast: Phase.objects.update(closes=timezone.now() - MINUTE),
    "too-many-systems": lambda cast: Task.objects.update(max_systems=1),
    "not-approved": lambda cast: teams.set_approved(cast.ours, False, actor=cast.organizer),
}


def send(cast, content=b"zip", *, take=intake.submit, at=None, **options):
    phase = Phase.objects.get(pk=cast.dev.pk)
    return take(phase, cast.alice, upload_of(phase, content, **options), at=at)


def code_of(cast, content=b"refused", **options):
    with pytest.raises(Declined) as refusal:
        send(cast, content, **options)
    return refusal.value.code


def is_stored(content):
    return default_storage.exists(files.blob_path(hashlib.sha256(content).hexdigest()))


@pytest.mark.parametrize(
    ("code", "options"),
    [
        *((code, {"system": "Other"}) for code in CHANGES),
        ("wrong-track", {"track": "llm"}),
        ("wrong-track", {"track": "llm", "take": intake.check}),
        ("key-reused", {"idempotency_key": "first"}),
        ("key-reused", {"idempotency_key": "first", "take": intake.check}),
        ("invalid", {"system": "\u200b"}),
    ],
)
def test_a_refusal_stores_nothing_and_counts(cast, settings, code, options):
    is_check = "take" in options
    settings.UPLOADS_PER_HOUR, settings.CHECKS_PER_HOUR = 3, 2
    first = send(cast, idempotency_key="first")
    CHANGES.get(code, lambda _: None)(cast)
    contents = [f"{code} {is_check} {n}".encode() for n in range(4)]
    assert [code_of(cast, content, **options) for content in contents] == [code] * 2 + ["rate-limit"] * 2
    assert not any(map(is_stored, contents))
    assert cast.ours.systems.count() == 1
    assert send(cast, idempotency_key="first") == first


@pytest.mark.parametrize("code", [code for code in CHANGES if code != "too-many-systems"])
def test_a_rule_that_changes_while_the_file_is_stored_still_holds(cast, monkeypatch, code):
    send(cast)
    put = files.put_blob
    monkeypatch.setattr(files, "put_blob", lambda file: (CHANGES[code](cast), put(file))[1])
    assert code_of(cast) == code
    assert Submission.objects.count() == 1


def test_a_new_system_with_no_attempt_is_refused_unstored(cast):
    Phase.objects.update(max_total=0, quota_scope="system")
    assert code_of(cast, b"no attempt at all") == "quota-total"
    assert not is_stored(b"no attempt at all")


def test_the_limit_frees_up_when_it_says_however_often_it_is_asked(cast, settings):
    settings.UPLOADS_PER_HOUR = 2
    start = timezone.now()
    for minute in range(8):
        code_of(cast, system="", at=start + minute * MINUTE)
    assert len(cache.get(f"refused-uploads:{cast.ours.pk}")) == 2
    with pytest.raises(OverLimit) as refusal:
        send(cast, at=start + 30 * MINUTE)
    assert refusal.value.retry_after == 1801
    assert intake.submit(cast.dev, cast.bob, upload_of(cast.dev, b"zip")).status == "queued"
    assert send(cast, at=start + 30 * MINUTE + timedelta(seconds=1801)).status == "queued"


def test_an_outage_is_not_held_against_the_team(cast, settings, monkeypatch):
    def fail(file):
        raise Unavailable.storage(OSError())

    settings.UPLOADS_PER_HOUR = 1
    with monkeypatch.context() as patch:
        patch.setattr(files, "put_blob", fail)
        assert [code_of(cast), code_of(cast)] == ["storage-unavailable"] * 2
    assert send(cast).status == "queued"


@pytest.mark.parametrize("take", [intake.submit, intake.check])
def test_a_retry_gets_its_receipt_at_the_limit_and_after_a_rename(cast, settings, take):
    settings.UPLOADS_PER_HOUR = settings.CHECKS_PER_HOUR = 1
    first = send(cast, take=take, idempotency_key="k")
    for system in cast.ours.systems.all():
        systems.describe(system, name="Renamed")
    assert send(cast, take=take, idempotency_key="k") == first


def test_a_refused_baseline_is_not_stored(cast):
    Phase.objects.update(published_at=timezone.now())
    assert code_of(cast, b"late baseline", take=intake.submit_baseline) == "published"
    assert not is_stored(b"late baseline")
