"""The migration that reads release 1's audit log, on entries in that release's words."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from leaderboard.models import Phase, Run
from tests.cast import make_phase
from tests.leaderboard.props import add_run

migration = import_module("leaderboard.migrations.0010_find_post_evaluation")


def log(task, action, summary):
    task.audit_entries.create(action=action, summary=summary)


def links():
    migration.link(apps, None)
    return set(Phase.objects.exclude(source=None).values_list("task__slug", "slug", "source__slug"))


@pytest.fixture
def post(cast):
    phase = make_phase(cast.task, "post", opens=timezone.now())
    log(cast.task, "post-evaluation", "Post was opened on the data of Eval.")
    return phase


def test_it_is_found_after_new_names_dates_and_gold(cast, post):
    Phase.objects.filter(pk=post.pk).update(name="Later", opens=timezone.now() - timedelta(days=99))
    Phase.objects.filter(pk=cast.blind.pk).update(name="Test")
    cast.blind.datasets.all().delete()
    log(cast.task, "edit", "Phase “Later”: name changed from “Post” to “Later”; opens changed from a to b")
    log(cast.task, "edit", "Phase “Test”: name changed from “Eval” to “Test”")
    assert links() == {("demo", "post", "eval")}


def test_two_of_one_name_find_their_own_sources(cast, post):
    make_phase(cast.task, "post-dev", name="Post", opens=timezone.now())
    log(cast.task, "post-evaluation", "Post was opened on the data of Dev.")
    assert links() == {("demo", "post", "eval"), ("demo", "post-dev", "dev")}


def test_a_later_phase_under_a_deleted_ones_name_is_not_taken_for_it(cast, post):
    post.delete()
    log(cast.task, "delete-phase", "The phase Post was deleted.")
    make_phase(cast.task, "post")
    assert links() == set()


def test_its_copy_in_a_clone_is_found(cast, post):
    for slug in ("eval", "post"):
        make_phase(cast.other_task, slug)
    log(cast.other_task, "create", "The task was cloned from “demo”.")
    assert links() == {("demo", "post", "eval"), ("other", "post", "eval")}


def test_a_disqualified_run_gets_its_choice_back_and_a_reinstated_one_does_not(cast):
    off, reinstated = (add_run(cast.blind, team, "main", 0.8) for team in (cast.ours, cast.theirs))
    Run.objects.filter(pk=off.pk).update(standing="disqualified")
    for run in (off, reinstated):
        log(cast.task, "choose", f"Run {run.pk} of main was chosen to count in Eval.")
    migration.restore_choices(apps, None)
    assert list(Run.objects.filter(chosen=True)) == [off]
