"""The web process never parses, unzips or scores a corpus: every route is asked, and every call watched."""

import re
import sys
import traceback
import zipfile
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from django import forms
from django.core.files.base import ContentFile
from django.db import transaction
from django.urls import resolve

import scoring
from leaderboard.admin.data_changes import page_of_change
from leaderboard.admin.fields import InstantField
from leaderboard.admin.links import page_of
from leaderboard.models import Mail, Result
from leaderboard.organizing.gold import changes
from leaderboard.participants import tokens
from leaderboard.results import recording
from submissions.models import Job
from submissions.queue import worker
from tests.cast import GOLD, client_of, zipped
from tests.test_no_leaks import ROUTES, addresses, routes, stage  # noqa: F401 (a fixture)

SCORING = Path(scoring.__file__).parent
# Whatever reads or scores a corpus goes through one of these.
HEAVY = re.compile(
    r"(cleaning|checking|matching|baseline|sample)/|formats/(conllu/|compression)|inputs/(archives|paths)"
    r"|metrics/evaluate|preparation|api"
)
HEAVY_FILES = {str(p) for p in SCORING.rglob("*.py") if HEAVY.match(p.relative_to(SCORING).as_posix())}
UNZIPPING = zipfile.ZipFile.open.__code__
UPLOAD = {"track": "unconstrained", "system": "New"}


@contextmanager
def watching():
    """Gives the heavy functions that are called inside, under whatever name, and the steps performed."""
    heavy, performed = set(), set()

    def note(frame, event, argument):
        code = frame.f_code
        if code.co_filename in HEAVY_FILES or (code is UNZIPPING and frame.f_locals["mode"] == "r"):
            names = [caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame)]
            # Importing a module runs its class bodies.
            if not any("importlib._bootstrap" in name for name in names):
                heavy.add(code.co_qualname)
        elif code.co_name == "perform":
            performed.add(type(frame.f_locals.get("self")))

    before = sys.gettrace()
    sys.settrace(note)
    try:
        yield heavy, performed
    finally:
        sys.settrace(before)


class Reader:
    """Fails at the first request that does heavy work."""

    def __init__(self, user):
        self.client, self.performed = client_of(user), set()
        self.client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {tokens.issue(user, 'walk')[1]}"

    def get(self, address):
        return self._ask(self.client.get, address)

    def post(self, address, data):
        """The response, and how many jobs it asked for. All that it changed is undone."""
        cookies, jobs = deepcopy(self.client.cookies), Job.objects.count()
        with transaction.atomic():
            response = self._ask(self.client.post, address, data)
            jobs = Job.objects.count() - jobs
            transaction.set_rollback(True)
        self.client.cookies = cookies
        return response, jobs

    def _ask(self, send, address, *data):
        with watching() as (heavy, performed):
            response = send(address, *data)
            response.getvalue()
        assert not heavy, address
        assert response.status_code < 500, address
        self.performed |= performed
        return response


def a_zip():
    return ContentFile(zipped(GOLD), "files.zip")


def filled(step):
    """What a script would send to the step: a valid value for each field that needs one."""
    data = {}
    for name, field in step.fields.items():
        if isinstance(field, forms.FileField):
            data[name] = a_zip()
        elif not field.required:
            continue
        elif isinstance(field, forms.ChoiceField):
            data[name] = [str(value) for value, _ in field.choices if value][:1]
        elif isinstance(field, InstantField):
            data |= {f"{name}_0": "2100-01-01T12:00", f"{name}_1": "UTC"}
        else:
            values = {forms.EmailField: "new@example.org", forms.IntegerField: 1}
            data[name] = next((value for kind, value in values.items() if isinstance(field, kind)), "new")
    return data


def route_of(address):
    return resolve(address.partition("?")[0])


def sign_one_as_release_1(cast):
    """Its answers then count as stored in the form in which they were sent."""
    result = Result.objects.filter(run__system__team=cast.theirs).earliest("pk")
    signature = replace(recording.Signature.of(cast.blind.datasets.all()), scorer="1")
    signed = result.signed | {"scorer": "1"}
    Result.objects.filter(pk=result.pk).update(signed=signed, signature=signature.digest)


def held_removal(cast, name):
    change = changes.remove_dataset(cast.blind.datasets.get(name=name), actor=None)
    worker.drain()
    return change


def test_the_watch_sees_reading_scoring_and_unzipping():
    name, data = next(iter(GOLD.items()))
    archive = a_zip()
    with watching() as (heavy, _):
        gold = scoring.read_corpus(data, name)
        scoring.count(gold, gold)
        zipfile.ZipFile(archive).read(name)
    assert {"read_corpus", "count", "ZipFile.open"} <= heavy


def test_no_page_of_the_site_or_the_api_reads_a_corpus(stage):  # noqa: F811
    assert sorted(route.name for route in routes() if route.is_ours) == sorted(ROUTES.split())
    sign_one_as_release_1(stage)
    waiting, taking = [], set()
    for reader in (Reader(stage.organizer), Reader(stage.alice)):
        for address in (each for each in addresses(stage) if not each.startswith("/admin/")):
            if reader.get(address).status_code == 202:
                waiting.append((reader, address))
            if reader.post(address, UPLOAD | {"file": a_zip()})[1]:
                taking.add(route_of(address).url_name)
    assert taking >= {"submit", "api-submit", "api-checks"}
    assert {route_of(address).url_name for _, address in waiting} >= {"documents", "outputs-zip"}
    worker.drain()
    for reader, address in waiting:
        assert reader.get(address).status_code == 200, address


def test_no_page_or_step_of_the_admin_reads_a_corpus(stage, settings):  # noqa: F811
    """A new step fails here until the walk gets as far as performing it."""
    sign_one_as_release_1(stage)
    stage.organizer.is_superuser = True
    stage.organizer.save()
    reader, steps, queuing = Reader(stage.organizer), set(), set()
    Mail.objects.create(task=stage.task, address="ann@example.org", subject="News", status=Mail.Status.FAILED)
    # No job has inspected these datasets yet, as after an upgrade.
    reader.get(page_of(stage.blind, "readiness"))
    # So that there is an earlier version to restore.
    changes.apply(held_removal(stage, "he_demo"), actor=None)
    for address in (each for each in addresses(stage) if each.startswith("/admin/")):
        step = route_of(address).kwargs.get("step")
        if step in reader.performed:
            continue
        response = reader.get(address)
        if step and not step.shows_only:
            steps.add(step)
            if response.status_code == 200 and reader.post(address, filled(response.context["form"]))[1]:
                queuing.add(step.slug)
    assert queuing >= {"gold", "prepare", "remove-dataset", "restore-gold", "add-download", "upload-baseline"}
    # Not even a script mails an announcement without its preview.
    settings.MAIL_ENABLED = True
    mailing = page_of(stage.task.announcements.published().get(), "mail")
    reader.post(mailing, {"confirmed": reader.post(mailing, {})[0].context["guard"].consent})
    assert {step.__name__ for step in steps - reader.performed} == set()
    assert reader.post("/admin/import-task/", {"file": a_zip()})[1] == 1

    change = held_removal(stage, "cs_demo")
    review = page_of_change(change)
    assert "cs_demo is removed" in reader.get(review).text
    assert reader.post(review, {"change": change.pk, "apply": "yes"})[0].status_code == 302
