"""Rejected uploads leave systems where they were, and an older page changes none."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from leaderboard.errors import Invalid
from leaderboard.models import Membership, System
from leaderboard.organizing import entrants
from leaderboard.participants import systems
from submissions import intake
from submissions.edition import deleting
from submissions.models import Submission
from submissions.queue import worker
from submissions.rules import placing
from tests.cast import client_of, scored, upload_of

URL = "/tasks/demo/dev/submit/"


def send(cast, **options):
    return intake.submit(cast.dev, cast.alice, upload_of(cast.dev, b"zip", **options))


def rejected(cast, **options):
    submission = send(cast, **options)
    Submission.objects.filter(pk=submission.pk).update(status="rejected")
    submission.jobs.all().delete()
    return submission


def move(cast, system, slug):
    entrants.move_system(system, cast.task.tracks.get(slug=slug), actor=cast.organizer, reason="It is one")


def test_rejected_uploads_do_not_fill_the_limit_of_systems_nor_get_round_it(cast):
    cast.task.max_systems = 2
    cast.task.save()
    for name in ("One", "Two", "Three"):
        rejected(cast, system=name)
    placing.add_system(cast.ours, name="Added", track=cast.task.tracks.first())
    send(cast, system="Two")
    for name in ("One", "New"):
        with pytest.raises(Invalid, match=r"Use one of: “Two”, “Added”\.$"):
            send(cast, system=name)
        with pytest.raises(Invalid, match="limit of 2"):
            intake.check(cast.dev, cast.alice, upload_of(cast.dev, b"zip", system=name))


def test_only_an_upload_that_is_not_rejected_moves_a_system(cast):
    rejected(cast, track="llm")
    send(cast), send(cast)
    worker.drain()
    assert System.objects.get().track.slug == "llm"
    assert scored(cast.dev, cast.alice).system.track.slug == "unconstrained"


def test_a_rejection_does_not_undo_an_organizers_move(cast):
    cast.task.tracks.create(slug="third", name="Third")
    rejected(cast, track="llm")
    move(cast, send(cast).system, "third")
    worker.drain()
    assert System.objects.get().track.slug == "third"


def test_a_held_upload_moves_its_system_once_it_is_confirmed(cast):
    rejected(cast, track="llm")
    send(cast, system="Other")
    held = intake.submit(cast.dev, cast.alice, upload_of(cast.dev, b"zip"), asks_about_twin=True)
    assert System.objects.get(name="Sys").track.slug == "llm"
    intake.confirm(held, cast.alice)
    assert System.objects.get(name="Sys").track.slug == "unconstrained"


def test_a_baseline_is_not_put_in_another_track_than_was_asked(cast):
    def upload(**options):
        return intake.submit_baseline(cast.dev, cast.organizer, upload_of(cast.dev, b"zip", **options))

    first = upload(system="Base")
    with pytest.raises(Invalid, match="“Base” is in the Unconstrained track"):
        upload(system="base", track="llm")
    assert upload(system="base").system == first.system


def test_a_system_is_unused_only_while_no_upload_may_make_a_run(cast):
    system = send(cast).system
    for status, unused in (("queued", False), ("failed", False), ("rejected", True)):
        Submission.objects.update(status=status)
        assert placing.is_unused(system) == unused


SINCE = {
    "is now “LLM”": lambda cast, system: move(cast, system, "llm"),
    "is now “Renamed”": lambda cast, system: systems.describe(system, name="Renamed"),
    "is now “deleted”": lambda cast, system: deleting.delete_system(system, actor=cast.ann),
    "is now “Theirs”": lambda cast, _: Membership.objects.filter(user=cast.alice).update(team=cast.theirs),
}


@pytest.mark.parametrize(("way", "said"), [(way, said) for way in ("upload", "check") for said in SINCE][:-1])
def test_an_older_page_says_what_has_changed_and_does_nothing(cast, way, said):
    system, client = rejected(cast).system, client_of(cast.alice)
    page = URL
    if way == "check":
        check = intake.check(cast.dev, cast.alice, upload_of(cast.dev, b"zip"))
        Submission.objects.filter(is_check=True).update(status="checked")
        page = check.get_absolute_url()
    form = {"seen": client.get(page).context["guard"].stamp, "system": "sys", "track": "unconstrained"}
    SINCE[said](cast, system)
    before = list(System.objects.values()), Submission.objects.count()
    address = URL if way == "upload" else f"{page}submit/"
    answer = client.post(address, form | {"file": SimpleUploadedFile("a.zip", b"new")}, follow=True)
    assert said in answer.text and 'value="sys"' in answer.text
    assert (list(System.objects.values()), Submission.objects.count()) == before


def test_a_change_that_does_not_bear_on_the_upload_does_not_stop_it(cast):
    other, client = send(cast, system="Other").system, client_of(cast.alice)
    form = {"seen": client.get(URL).context["guard"].stamp, "system": "Sys", "track": "unconstrained"}
    systems.describe(other, name="Renamed")
    move(cast, other, "llm")
    send(cast)
    cast.task.teams.filter(name="Ours").update(name="Ours, renamed")
    assert client.post(URL, form | {"file": SimpleUploadedFile("a.zip", b"new")}).status_code == 302


def test_a_checks_page_follows_a_rename(cast):
    system, client = send(cast).system, client_of(cast.alice)
    form = {"file": SimpleUploadedFile("a.zip", b"new"), "track": "unconstrained", "system": "Sys"}
    page = client.post(URL, form | {"check": ""}).url
    Submission.objects.filter(is_check=True).update(status="checked")
    systems.describe(system, name="Renamed")
    assert 'required value="Renamed"' in client.get(page).text
