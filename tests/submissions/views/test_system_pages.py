"""Adding and deleting a system: after rejected uploads, and from an older tab."""

import pytest

from leaderboard.models import Membership, System
from leaderboard.participants import systems
from submissions import intake
from submissions.models import Submission
from tests.cast import client_of, upload_of
from tests.desk import Desk, Tab, last_act

ADD = "/tasks/demo/systems/add/"
API = "/api/v1/tasks/demo/systems/"


@pytest.fixture
def system(cast):
    return systems.get_or_create_system(cast.ours, name="Sys", track=cast.task.tracks.first())


@pytest.mark.parametrize("address", [ADD, API])
def test_a_system_with_only_rejected_uploads_leaves_room_to_add_one(cast, address):
    cast.task.max_systems = 1
    cast.task.save()
    intake.submit(cast.dev, cast.alice, upload_of(cast.dev, b"zip", system="Typo"))
    Submission.objects.update(status="rejected")
    for name in ("Meant", "Too many"):
        options = {"content_type": "application/json"} if address == API else {}
        client_of(cast.alice).post(address, {"name": name, "track": "llm"}, **options)
    assert {system.name for system in cast.ours.systems.all()} == {"Typo", "Meant"}


def test_no_track_is_preselected_and_an_older_tab_adds_nothing_to_the_team_joined_since(cast):
    page = Tab(client_of(cast.ann), ADD)
    assert page.values["track"] == ""
    Membership.objects.filter(user=cast.ann).update(team=cast.theirs)
    page.send(name="New", track="llm")
    assert "is now “Theirs" in page.guard.changes[0] and not System.objects.exists()
    assert page.send().status_code == 302 and cast.theirs.systems.get().name == "New"


def test_a_fact_sheet_written_meanwhile_is_not_deleted_unseen(cast, system):
    address = f"/tasks/demo/systems/{system.pk}/"
    client = client_of(cast.alice)

    def delete_button():
        seen = client.get(address).context["deleting"].stamp
        return lambda: client.post(f"{address}delete/", {"seen": seen}, follow=True).text

    older, organizers = delete_button(), Desk(cast.organizer).open(system, "discard")
    systems.describe(system, facts={"model": "mT5"})
    organizers.send()
    assert all("“Model”: was empty, is now “mT5”" in text for text in (older(), organizers.text))
    assert "is deleted" in delete_button()()
    assert last_act(cast.task).changes.filter(old="mT5").exists()


def test_delete_is_not_offered_while_an_upload_waits(cast, system):
    address = f"/tasks/demo/systems/{system.pk}/"
    assert "Delete this system" in client_of(cast.alice).get(address).text
    intake.submit(cast.dev, cast.alice, upload_of(cast.dev, b"zip", track="llm"))
    assert "Delete this system" not in client_of(cast.alice).get(address).text
