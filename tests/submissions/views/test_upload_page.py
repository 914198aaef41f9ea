"""The upload form as it works without JavaScript."""

from django.core.files.uploadedfile import SimpleUploadedFile

from scoring.formats import Format
from submissions.models import Submission
from submissions.queue import worker
from tests.cast import GOLD, answers, client_of, zipped

URL = "/tasks/demo/dev/submit/"


def form(content=b"zip", name="answers.zip", **fields):
    return {"file": SimpleUploadedFile(name, content), "track": "unconstrained", "system": "Sys"} | fields


def test_an_upload_leads_to_its_place_in_the_queue_and_then_its_scores(cast):
    client_of(cast.bob).post(URL, form())
    client = client_of(cast.alice)
    page = client.post(URL, form(zipped(GOLD))).url
    assert "number 2 in the queue" in client.get(page).text
    worker.drain()
    assert client.get(page).text.count("100.00") >= 6 * 5
    assert ">counts<" in client.get("/tasks/demo/team/").text


def test_a_resent_form_counts_once_but_another_file_in_it_counts(cast):
    client = client_of(cast.alice)
    first, again, other = (client.post(URL, form(content, key="k")).url for content in (b"a", b"a", b"b"))
    assert first == again != other


def test_a_check_needs_no_system_and_a_submission_does(cast):
    client = client_of(cast.alice)
    assert "Name the system" in client.post(URL, form(system="")).text
    client.post(URL, form(system="", check=""))
    assert Submission.objects.get().is_check


def test_a_refusal_is_shown_on_the_form(cast):
    cast.dev.max_total = 0
    cast.dev.save()
    assert "has used all 0 attempts" in client_of(cast.alice).post(URL, form()).text


def test_a_person_without_a_team_is_led_to_make_one(cast):
    assert client_of(cast.stranger).get(URL).url == "/tasks/demo/team/create/"
    assert client_of(None).get(URL).url.startswith("/accounts/login/")


def test_names_stay_text_in_the_page_and_in_headers(cast):
    client = client_of(cast.alice)
    page = client.post(URL, form(name="<i>žluť;.zip", system="<script>x", note="<b>note")).url
    for text in (client.get(page).text, client.get("/tasks/demo/team/").text, client.get(URL).text):
        assert not any(markup in text for markup in ("<i>", "<script>x", "<b>"))
    assert client.get(f"{page}upload.zip")["Content-Disposition"].endswith("%3Ci%3E%C5%BElu%C5%A5%3B.zip")


def test_a_check_is_offered_for_the_system_that_was_typed_and_no_other(cast):
    client = client_of(cast.alice)
    client.post(URL, form(system="Older"))
    typed, untyped = (client.post(URL, form(zipped(GOLD), check="", system=s)).url for s in ("A & B", ""))
    worker.drain()
    assert 'required value="A &amp; B"' in client.get(typed).text
    assert 'required value=""' in client.get(untyped).text


def test_a_system_rejected_in_the_wrong_track_can_be_sent_to_the_right_one(cast):
    client, text = client_of(cast.alice), zipped(answers(format=Format.TEXT))
    for track in ("unconstrained", "llm"):
        client.post(URL, form(text, track=track))
        worker.drain()
    assert [s.status for s in Submission.objects.all()] == ["scored", "rejected"]
    assert cast.ours.systems.get().track.slug == "llm"
    assert "is in the LLM track" in client.post(URL, form(zipped(GOLD), track="unconstrained")).text


def test_a_check_that_passed_is_submitted_from_its_page_once(cast):
    client = client_of(cast.alice)
    check = client.post(URL, form(zipped(GOLD), check="", system="", move_heads="on")).url
    assert "Only your own" in client.post(f"{check}submit/", {"system": "Sys"}, follow=True).text
    worker.drain()
    assert "Submit this upload" in client.get(check).text
    first, again = (client.post(f"{check}submit/", {"system": "Sys"}).url for _ in range(2))
    worker.drain()
    submission = Submission.objects.get(is_check=False)
    assert first == again == submission.get_absolute_url()
    assert (submission.status, submission.move_heads, submission.file_name) == ("scored", True, "answers.zip")
