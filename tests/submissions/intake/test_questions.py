"""No attempt goes on a repeated file, a certain 0 or a grave warning, unless the team says so."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from leaderboard.errors import Conflict, NotAllowed, OverLimit
from leaderboard.models import Mail, Phase, Run
from leaderboard.participants import teams
from submissions import intake
from submissions.edition import deleting
from submissions.models import Submission
from submissions.queue import worker
from submissions.rules import quotas
from tests.cast import GOLD, client_of, converted, scored, upload_of, zipped

URL = "/tasks/demo/eval/submit/"
ENGLISH = next(name for name in GOLD if name.startswith("en_"))
BLIND = {name: converted(data, blind=True) for name, data in GOLD.items()}
HALF_DONE = GOLD | {ENGLISH: BLIND[ENGLISH]}


@pytest.fixture
def phase(cast):
    cast.blind.max_total = 3
    cast.blind.save()
    return cast.blind


def left(cast):
    return quotas.quotas(Phase.objects.get(pk=cast.blind.pk), cast.ours)[1].left


def post(client, content, **fields):
    form = {"file": SimpleUploadedFile("a.zip", content), "track": "unconstrained", "system": "Sys"}
    return client.post(URL, form | fields).url


def held_twin(cast, **options):
    return intake.submit(
        cast.blind, cast.alice, upload_of(cast.blind, b"zip"), asks_about_twin=True, **options
    )


def test_the_blind_input_is_given_back_where_attempts_are_limited(cast, phase):
    some = dict(list(BLIND.items())[:2])
    submission = scored(phase, cast.alice, some, partial=True)
    assert (submission.status, submission.held, left(cast)) == ("rejected", False, 3)
    assert "the score would be 0" in submission.reason
    check = intake.check(phase, cast.alice, upload_of(phase, some, partial=True))
    assert scored(cast.dev, cast.alice, some, partial=True).status == "scored"
    check.refresh_from_db()
    assert (check.status, check.reason) == ("rejected", submission.reason)


def test_a_grave_warning_asks_and_the_answer_may_come_after_the_deadline(cast, phase, settings):
    settings.MAIL_ENABLED = True
    client = client_of(cast.alice)
    page = post(client, zipped(HALF_DONE))
    assert "Stay until it is done" in client.get(page).text
    worker.drain()
    held = Submission.objects.get()
    assert (held.awaits_answer, left(cast), Run.objects.count()) == (True, 3, 0)
    assert {mail.subject.endswith("waiting for your answer") for mail in Mail.objects.all()} == {True}
    assert "No mentions, like the blind input: en_demo." in client.get(page).text
    assert "not submitted yet" in client.get("/tasks/demo/team/").text
    assert "Submit it anyway" not in client_of(cast.organizer).get(page).text
    client_of(cast.organizer).post(f"{page}submit/")
    assert left(cast) == 3

    Phase.objects.update(closes=timezone.now() - timedelta(seconds=2))
    for _ in range(2):
        assert client_of(cast.ann).post(f"{page}submit/").url == page
    worker.drain()
    assert (Run.objects.get().submitted_at, left(cast)) == (held.received_at, 2)


def test_a_script_is_asked_nothing(cast, phase):
    assert [scored(phase, cast.alice, HALF_DONE).status for _ in range(2)] == ["scored"] * 2
    assert left(cast) == 1


def test_a_check_shows_its_grave_warnings_once_and_then_says_that_it_is_submitted(cast, phase):
    client = client_of(cast.alice)
    check = post(client, zipped(HALF_DONE), check="").split("?")[0]
    worker.drain()
    assert "Submit this upload anyway" in client.get(check).text
    page = client.post(f"{check}submit/", {"system": "Sys"}).url
    worker.drain()
    assert Submission.objects.get(is_check=False).status == "scored"
    text = client.get(check).text
    assert f'has been submitted, as <a href="{page}">' in text
    assert "not been submitted" not in text and "Submit this upload" not in text


def test_the_same_file_again_asks_and_an_older_question_knows_of_later_answers(cast, phase):
    client = client_of(cast.alice)
    first, second, third = (post(client, b"zip", key=key) for key in "abc")
    assert post(client, b"zip", key="b") == second
    assert left(cast) == 2
    older = client.get(third)
    assert f'this very file, as <a href="{first}">' in older.text
    client.post(f"{second}submit/")
    answer = client.post(f"{third}submit/", {"seen": older.context["guard"].stamp}, follow=True)
    assert "has changed since" in answer.text
    assert left(cast) == 1
    post(client, b"zip", move_heads="on")
    assert left(cast) == 0


def test_held_uploads_cannot_be_saved_up(cast):
    Phase.objects.update(max_daily=2)
    then = timezone.now() - timedelta(days=2)
    _, second, third = (held_twin(cast, at=then) for _ in range(3))
    assert intake.confirm(second, cast.alice).status == "queued"
    with pytest.raises(OverLimit, match="has since used"):
        intake.confirm(third, cast.alice)


def test_a_question_ends_with_suspension_publication_or_the_system(cast):
    first, held = held_twin(cast), held_twin(cast)
    client = client_of(cast.alice)

    def refused(kind, words):
        assert "Submit it anyway" not in client.get(held.get_absolute_url()).text
        with pytest.raises(kind, match=words):
            intake.confirm(held, cast.alice)

    teams.set_approved(cast.ours, False, actor=cast.organizer)
    refused(NotAllowed, "suspended")
    teams.set_approved(cast.ours, True, actor=cast.organizer)
    Phase.objects.update(published_at=timezone.now())
    refused(Conflict, "published")
    Phase.objects.update(published_at=None)
    Submission.objects.filter(pk=first.pk).update(status="rejected")
    deleting.delete_system(held.system, actor=cast.alice)
    refused(Conflict, "not waiting")
