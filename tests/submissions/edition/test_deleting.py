import pytest

from leaderboard.errors import Conflict
from leaderboard.locks import lock_unpublished
from leaderboard.models import Phase, System, Team
from leaderboard.participants import systems, teams
from submissions import intake, joining
from submissions.edition import deleting
from submissions.models import Submission
from tests.cast import client_of, upload_of
from tests.racing import error_of_waiting


def test_leaving_is_no_way_to_a_fresh_quota(cast):
    intake.submit(cast.blind, cast.alice, upload_of(cast.blind))
    with pytest.raises(Conflict, match="already submitted"):
        joining.leave_team(cast.ours, cast.alice)


def test_the_last_member_to_leave_takes_an_unused_team_along(cast):
    intake.check(cast.dev, cast.bob, upload_of(cast.dev))
    client_of(cast.bob).post("/tasks/demo/team/leave/")
    assert list(cast.task.teams.all()) == [cast.ours]


def test_a_system_goes_only_if_all_its_uploads_were_rejected_and_those_stay(cast):
    submission = intake.submit(cast.dev, cast.alice, upload_of(cast.dev, b"zip"))
    address = f"/tasks/demo/systems/{submission.system_id}/delete/"
    assert "so it stays" in client_of(cast.ann).post(address, follow=True).text
    Submission.objects.update(status="rejected")
    assert client_of(cast.bob).post(address).status_code == 404
    client_of(cast.ann).post(address)
    assert (System.objects.exists(), Submission.objects.get().system) == (False, None)


def test_deleting_a_system_waits_for_an_upload_that_is_arriving(live_cast):
    upload = upload_of(live_cast.dev, b"zip")
    system = systems.get_or_create_system(live_cast.ours, name=upload.system, track=upload.track)
    error = error_of_waiting(
        lambda: deleting.delete_system(system, actor=live_cast.ann),
        behind=lambda: intake.submit(live_cast.dev, live_cast.alice, upload),
    )
    assert "so it stays" in str(error)
    assert Submission.objects.get().system == system


def test_acting_on_what_was_just_deleted_is_refused_in_words(cast):
    system = systems.get_or_create_system(cast.ours, name="S", track=cast.task.tracks.first())
    for model, row in ((System, system), (Team, cast.theirs), (Phase, cast.dev)):
        model.objects.filter(pk=row.pk).delete()
    for act in (
        lambda: systems.describe(system, url="https://example.org"),
        lambda: joining.leave_team(cast.theirs, cast.bob),
        lambda: teams.add_member(cast.theirs, cast.stranger),
        lambda: lock_unpublished(cast.dev),
    ):
        with pytest.raises(Conflict, match="just been deleted"):
            act()
