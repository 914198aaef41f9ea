"""Deleting an account or a task takes along all that names it, whichever feature stored that."""

import pytest
from django.apps import apps
from django.contrib.auth.models import User

from leaderboard.models import Acceptance, Announcement, Task, ViewerSet
from leaderboard.organizing.announcements import changes, letters
from leaderboard.participants import terms
from leaderboard.storage import files, inventory
from submissions.edition import deleting, members
from tests.cast import answers, scored
from tests.leaderboard.props import analyse, view


@pytest.fixture
def busy(cast, settings):
    settings.MAIL_ENABLED, settings.SITE_URL = True, "https://coref.example.org"
    task = cast.task
    task.terms = "Do not pass the data on."
    task.save()
    terms.record_acceptance(task, cast.alice)
    base = scored(cast.dev, cast.alice, answers())
    later = scored(cast.dev, cast.alice, dict([*answers(1.0).items()][:1]), base=base.pk)
    analyse(cast.dev)
    view(cast.dev, f"run={later.run_id}")
    news = changes.write(task, title="Test data", body="It is out.", actor=cast.organizer)
    changes.publish(news, actor=cast.organizer)
    letters.send(news, letters.letter(news, task.teams.all()), actor=cast.organizer)
    task.dataset_groups.create(slug="english", name="English", datasets=["en_demo"])
    cast.other_task.editions.create(name="Earlier", phase=cast.dev)
    assert later.lenders and Acceptance.objects.exists() and ViewerSet.objects.exists()
    return cast


def tables_with(text):
    return {model.__name__ for model in apps.get_models() if text in repr([*model._base_manager.values()])}


def test_a_deleted_accounts_address_stays_in_no_table(busy):
    address = busy.alice.email
    assert {"AuditChange", "AuditEntry", "Mail"} <= tables_with(address)
    members.delete_account(busy.alice)
    assert tables_with(address) == set()


def test_a_deleted_task_keeps_no_upload_alive(busy):
    uploads = set(map(files.blob_path, busy.dev.submissions.values_list("blob", flat=True)))
    assert uploads <= inventory.needed().keys()
    deleting.delete_task(busy.task, actor=User.objects.create_superuser("operator"))
    assert list(Task.objects.all()) == [busy.other_task]
    assert uploads.isdisjoint(inventory.needed())
    assert not any(model.objects.exists() for model in (Acceptance, Announcement, ViewerSet))
    assert busy.other_task.editions.get().phase is None
