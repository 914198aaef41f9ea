from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.utils import timezone

from leaderboard import audit
from leaderboard.errors import Invalid
from leaderboard.models import Acceptance, Dataset, Membership, Phase, Task
from leaderboard.organizing import licensing, post_evaluation, tasks
from leaderboard.organizing.exporting import export_task
from leaderboard.organizing.gold import changes
from leaderboard.organizing.importing import import_task
from leaderboard.participants import terms
from submissions.queue import worker
from tests.cast import GOLD, answers
from tests.desk import Desk, last_act, zip_of

BIBTEX = '@misc{demo,\n  title = {A "Demo" \\& more}\n}'


@pytest.fixture
def desk(cast):
    cast.task.terms = "Research only."
    cast.task.save()
    cast.dev.data_access = "teams"
    cast.dev.save()
    cast.dev.datasets.filter(name="es_demo").update(licence="CC BY-NC 4.0", citation=BIBTEX)
    return Desk(cast.organizer)


def written(phase):
    return phase.datasets.values_list("licence", "citation").get(name="es_demo")


def test_widening_access_is_confirmed_first_and_logged(cast, desk):
    tab = desk.open(cast.dev)
    tab.send(data_access="public")
    assert "Anyone, without signing in, gets the input, downloads and gold of Dev at once" in tab.text
    assert "CC BY-NC 4.0" in tab.text and Phase.objects.get(slug="dev").data_access == "teams"
    tab.go_ahead()
    assert Phase.objects.get(slug="dev").data_access == "public"
    assert last_act(cast.task).changes.get().label == "Who gets the data"
    tab = desk.open(cast.dev)
    tab.send(data_access="participants")
    assert "3 members must accept the terms" in tab.text


def test_neither_an_older_tab_nor_a_form_without_the_field_widens_access(cast, desk):
    older = desk.open(cast.blind)
    desk.edit(cast.blind, data_access="teams")
    older.send(name="Renamed")
    desk.open(cast.blind).send(data_access=None, seen=None, max_daily=3)
    desk.open(cast.task, "add-phase").send(
        name="Later", opens_0="2100-01-01T12:00", opens_1="UTC", data_access=None
    )
    assert set(cast.task.phases.values_list("name", "max_daily", "data_access")) == {
        ("Dev", None, "teams"),
        ("Renamed", 3, "teams"),
        ("Later", None, "teams"),
    }


def test_access_and_licences_change_after_publication(cast, desk):
    Phase.objects.filter(slug="dev").update(published_at=timezone.now())
    later = post_evaluation.open_after(cast.dev, slug="post", name="Post", actor=None)
    desk.edit(later, data_access="public")
    tab = desk.open(cast.dev, "data-access")
    tab.send(data_access="participants")
    assert "gold of Dev at once" in tab.text and "gold of Post at once" in tab.text
    tab.go_ahead()
    assert Phase.objects.get(slug="post").present_access == "participants"
    desk.open(cast.dev, "licences").send(licence__es_demo="CC0", in_every_phase=None)
    assert [written(each) for each in (cast.dev, later, cast.blind)] == [("CC0", BIBTEX)] * 2 + [("", "")]


def test_two_organizers_edit_licences_side_by_side(cast, desk):
    first, second, third = (desk.open(cast.dev, "licences") for _ in range(3))
    first.send(licence__es_demo="")
    second.send(licence__en_demo="MIT")
    third.send(licence__es_demo="GPL")
    assert "was “CC BY-NC 4.0”, is now empty" in third.text and written(cast.dev) == ("", BIBTEX)
    assert (
        list(Dataset.objects.exclude(licence="").values_list("name", "licence")) == [("en_demo", "MIT")] * 2
    )


def test_changes_to_the_task_that_bear_on_restricted_data_say_so(cast, desk):
    desk.edit(cast.task, approval="manual")
    for edit, effect in (
        ({"terms": "Other."}, "3 members must accept the new terms to get the data of Dev"),
        ({"terms": ""}, "Members get the data of Dev without accepting any terms"),
        ({"approval": "automatic"}, "approved at once, and so gets the data of Dev"),
    ):
        tab = desk.open(cast.task)
        tab.send(**edit)
        assert effect in tab.text
    assert cast.task.terms_versions.count() == 1


def test_first_terms_do_not_claim_that_members_accepted_earlier_ones(cast):
    Membership.objects.update(accepted_terms_at=timezone.now())
    tab = Desk(cast.organizer).open(cast.task)
    tab.send(terms="Research only.")
    assert "The task has no terms so far" in tab.text
    assert "earlier terms" not in tab.text


def test_gaps_in_the_restriction_are_named(cast, desk):
    cast.task.terms = ""
    assert [gap.split(",")[0] for gap in licensing.gaps(cast.dev)] == [
        "The task has no terms",
        "Teams are approved automatically",
        "Eval has some of the same data",
    ]
    assert "and gives it to anyone" in desk.read(cast.dev, "readiness")
    cast.blind.datasets.all().delete()
    desk.do(cast.blind, "add-download", file=zip_of(GOLD), title="Training data")
    assert "gold of es_demo in Dev" in desk.read(cast.blind, "data-change")
    assert not cast.blind.downloads.exists()


def test_organizers_see_who_accepted_which_version(cast, desk):
    terms.accept(cast.task, cast.alice, version=1)
    desk.edit(cast.task, terms="Other.")
    terms.accept(cast.task, cast.bob, version=2)
    waiting, second, first = desk.read(cast.task, "acceptances").split("<h2>Version")
    assert "Accepted another version" in waiting and "Added by an organizer" in waiting
    assert "bob@" not in waiting + first and "alice@" not in second
    assert "Other." in second and "bob@" in second and "Research only." in first and "alice@" in first


def test_licences_outlast_correcting_removing_and_restoring_gold(cast, desk):
    name = next(name for name in GOLD if name.startswith("es_"))

    def in_force():
        worker.drain()
        for change in cast.dev.data_changes.filter(status="held"):
            changes.apply(change, actor=None)
        return written(cast.dev)

    desk.do(cast.dev, "gold", file=zip_of({name: answers(0.9)[name]}))
    assert in_force() == ("CC BY-NC 4.0", BIBTEX)
    cast.dev.datasets.filter(name="es_demo").update(licence="CC0")
    desk.do(cast.dev, "restore-gold", version=cast.dev.earlier_data.get().pk)
    assert in_force() == ("CC0", BIBTEX)
    changes.remove_dataset(cast.dev.datasets.get(name="es_demo"), actor=None)
    with pytest.raises(Dataset.DoesNotExist):
        in_force()
    desk.do(cast.dev, "gold", file=zip_of({name: GOLD[name]}))
    assert in_force() == ("CC0", BIBTEX)


def test_a_clone_and_an_export_keep_access_and_licences_but_no_acceptance(cast, desk, tmp_path):
    terms.accept(cast.task, cast.alice, version=1)
    cast.blind.delete()
    clone = tasks.clone_task(cast.task, slug="next", title="Next", with_data=True, actor=cast.organizer)
    export_task(cast.task, tmp_path)
    file = tmp_path / "task.toml"
    text = file.read_text().replace('slug = "demo"', 'slug = "again"')
    file.write_text(text.replace('"teams"', '"team"'))
    with pytest.raises(Invalid, match="data_access"):
        import_task(tmp_path)
    file.write_text(text)
    for task in (clone, import_task(tmp_path)):
        phase = task.phases.get()
        assert (phase.data_access, written(phase)) == ("teams", ("CC BY-NC 4.0", BIBTEX))
        assert (terms.current(task).number, terms.current(task).acceptances.count()) == (1, 0)


@pytest.mark.parametrize(
    ("summary", "changed", "known"),
    [
        ("Task “T”: title changed from “a” to “b”", [], ["alice", "bob"]),
        ("Task “T”: terms changed from “a” to “b”", [], ["bob"]),
        ("The task “T” was edited.", [audit.Change("Terms", "a", "b")], ["bob"]),
    ],
)
def test_the_upgrade_claims_an_acceptance_only_where_the_text_is_known(cast, summary, changed, known):
    """An organizer added Ann. Bob's account is younger than the edit."""
    Task.objects.filter(slug="demo").update(terms="Be fair.\r\nCite.\n")
    audit.record(cast.task, None, "edit", summary, changes=changed)
    then = timezone.now() + timedelta(hours=1)
    User.objects.filter(pk=cast.bob.pk).update(date_joined=then)
    Membership.objects.exclude(user=cast.ann).update(accepted_terms_at=then)
    import_module("leaderboard.migrations.0017_earlier_acceptances").record(apps, None)
    version = terms.current(Task.objects.get(slug="demo"))
    assert (version.number, version.written_at) == (1, None)
    found = Acceptance.objects.values_list("user__email", "version", "at")
    assert list(found) == [(f"{name}@example.org", version.pk, then) for name in known]
