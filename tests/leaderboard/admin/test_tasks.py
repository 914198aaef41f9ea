import io
import re
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from leaderboard.admin.links import page_of
from leaderboard.models import Task
from leaderboard.organizing.importing import import_task
from tests.cast import client_of
from tests.desk import Desk, last_act, text_of

PHASE = {"name": "Test", "slug": "test", "visibility": "blind", "counted": "best", "quota_scope": "team"}
DATES = {
    "opens_0": "2030-06-01T00:00",
    "opens_1": "UTC",
    "closes_0": "2030-06-17T23:59:59",
    "closes_1": "AoE",
}


@pytest.fixture
def desk(cast):
    return Desk(cast.organizer)


def test_a_new_task_is_its_creators_and_hidden_until_listed(cast, desk):
    form = {"title": "Mine", "slug": "mine", "primary": "head", "approval": "manual", "max_systems": 5}
    add = reverse("admin:leaderboard_task_add")
    assert "Another task has the slug “other”" in text_of(desk.client.post(add, form | {"slug": "other"}))
    response = desk.client.post(add, form | {"listed": "on"})
    task = Task.objects.get(slug="mine")
    assert "Next:</strong> Add the first phase" in desk.read(response.url)
    assert list(task.organizers.all()) == [cast.organizer]
    assert (task.tracks.count(), task.fact_fields.exists()) == (2, True)
    assert client_of(None).get(task.get_absolute_url()).status_code == 404
    desk.do(task, "list")
    assert client_of(None).get(task.get_absolute_url()).status_code == 200
    desk.do(task, "unlist")
    assert client_of(None).get(task.get_absolute_url()).status_code == 404
    assert list(task.audit_entries.values_list("action", flat=True)) == ["unlisted", "listed", "create"]


def test_a_deadline_is_given_and_shown_in_its_own_zone(cast, desk):
    page = desk.do(cast.task, "add-phase", **PHASE, **DATES)
    assert cast.task.phases.get(slug="test").closes == datetime(2030, 6, 18, 11, 59, 59, tzinfo=UTC)
    assert 'value="2030-06-17T23:59:59"' in page and '<option value="AoE" selected>' in page


def test_a_phase_without_a_slug_gets_a_free_one_from_its_name(cast, desk):
    names = {"Évaluation finale": "evaluation-finale", "Dev": "dev-2", "Team": "team-2", "Оценка": "phase"}
    for name in names:
        desk.do(cast.task, "add-phase", **PHASE | DATES | {"name": name, "slug": ""})
    assert dict(cast.task.phases.exclude(slug__in=["dev", "eval"]).values_list("name", "slug")) == names
    assert desk.edit(cast.blind, slug="").status_code == 200


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"slug": "dev"}, "slug: Another phase has the slug “dev”"),
        ({"slug": "team"}, "slug: "),
        ({"opens_0": ""}, "opens: Give a date and a time"),
        ({"closes_0": "9999-12-31T23:00"}, "closes: Check the year"),
        ({"closes_0": "2029-01-01T00:00"}, "closes: The phase must close after it opens"),
    ],
)
def test_a_wrong_phase_is_refused_whether_added_or_edited(cast, desk, wrong, message):
    assert message in desk.refused(cast.task, "add-phase", **PHASE | DATES | wrong)
    response = desk.edit(cast.blind, **DATES | wrong)
    assert response.status_code == 200 and message.split(": ")[-1] in text_of(response)
    assert (cast.task.phases.count(), cast.blind.slug, cast.task.audit_entries.count()) == (2, "eval", 0)


def test_edits_are_logged_with_their_old_and_new_values(cast, desk):
    cast.task.description = "Two\nlines"
    cast.task.save()
    assert desk.edit(cast.task).status_code == desk.edit(cast.blind).status_code == 302
    assert not cast.task.audit_entries.exists()
    desk.edit(cast.blind, visibility="own", max_total=3, datasets__0__label="Czech")
    assert (cast.blind.visibility, cast.blind.datasets.first().label) == ("own", "Czech")
    visibility, total, label = last_act(cast.task).changes.values_list("old", "new")
    assert (visibility[0][:5], visibility[1][:3], total, label[1]) == ("Blind", "Own", ("", "3"), "Czech")
    page = {
        "pages__0__title": "Rules",
        "pages__0__slug": "rules",
        "pages__0__body": "Hi",
        "pages__0__position": 0,
    }
    desk.edit(cast.task, primary="exact", tracks__1__DELETE="on", pages__TOTAL_FORMS=1, **page)
    assert (cast.task.primary, cast.task.tracks.count(), cast.task.pages.get().body) == ("exact", 1, "Hi")
    log = desk.read(desk.client.get(page_of(cast.task, "history")).url)
    for part in (
        "Primary setting",
        "Track “Unconstrained” deleted",
        "Page “Rules” added",
        "organizer@",
    ):
        assert part in log


def test_a_track_in_use_or_a_repeated_slug_is_refused_on_the_page(cast, desk):
    cast.ours.systems.create(task=cast.task, track=cast.task.tracks.first(), name="Sys")
    for change in (
        {"tracks__0__DELETE": "on"},
        {"tracks__0__slug": "unconstrained", "tracks__1__slug": "llm"},
    ):
        assert "Nothing was saved" in text_of(desk.edit(cast.task, **change))
    assert list(cast.task.tracks.values_list("slug", flat=True)) == ["llm", "unconstrained"]


def test_a_co_organizer_is_added_by_address_and_only_a_new_account_yields_a_link(cast, desk):
    page = desk.do(cast.task, "add-organizer", email="New@example.org")
    link = re.search(r"<pre data-copy>(.*)</pre>", page)[1]
    assert "password1" in text_of(client_of(None).get(link, follow=True))
    assert cast.task.title in Desk(User.objects.get(email="new@example.org")).read(cast.task)
    assert "/password/" not in desk.do(cast.task, "add-organizer", email=cast.other_organizer.email)
    desk.do(cast.task, "remove-organizer", user=cast.other_organizer.pk)
    theirs = Desk(cast.other_organizer)
    assert theirs.client.get(page_of(cast.task)).status_code == 404
    assert "needs an organizer" in theirs.refused(
        cast.other_task, "remove-organizer", user=cast.other_organizer.pk
    )


@pytest.mark.parametrize("with_data", [False, True])
def test_a_clone_has_the_rules_a_year_later_and_no_teams(cast, desk, with_data):
    cast.task.phases.filter(slug="eval").update(published_at=cast.dev.opens, max_total=3)
    assert "slug: " in desk.refused(cast.task, "clone", title="Next", slug="other")
    desk.do(cast.task, "clone", title="Next", slug="next", **({"with_data": "on"} if with_data else {}))
    clone = Task.objects.get(slug="next")
    phase = clone.phases.get(slug="eval")
    assert (clone.listed, clone.teams.count(), clone.tracks.count()) == (False, 0, 2)
    assert (phase.closes - cast.blind.closes, phase.max_total) == (timedelta(weeks=52), 3)
    assert (phase.is_published, phase.datasets.exists()) == (False, with_data)
    assert cast.blind.datasets.exists() and cast.task.tracks.count() == 2


def test_the_exported_zip_is_a_folder_that_imports(cast, desk, tmp_path):
    response = desk.post(cast.task, "export")
    zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content))).extractall(tmp_path)
    assert last_act(cast.task).action == "export"
    desk.edit(cast.task, slug="earlier")
    copy = import_task(tmp_path / "demo").phases.get(slug="eval")
    assert list(copy.datasets.values("gold", "input")) == list(cast.blind.datasets.values("gold", "input"))


def test_a_clone_with_a_taken_slug_is_refused_beside_the_slug(cast, desk):
    errors = desk.refused(cast.task, "clone", title="Next", slug="other")
    assert errors == "slug: Another task has the slug “other”. Choose a different one."


def test_a_list_of_one_tasks_rows_leads_back_to_it_and_names_no_other_task(cast, desk):
    def crumbs(task):
        teams = reverse("admin:leaderboard_team_changelist")
        return [crumb.label for crumb in desk.client.get(teams, {"task": task.pk}).context["crumbs"]]

    assert crumbs(cast.task) == [cast.task.title]
    assert crumbs(Task.objects.get(slug="other")) == []
