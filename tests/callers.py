"""Calling the API as a script does: with a token and no session."""

from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.utils import timezone

from leaderboard.models import Result, Run, System
from leaderboard.participants import tokens
from leaderboard.results import recording
from leaderboard.storage import files
from tests.cast import answers, zipped

TASK = "/api/v1/tasks/demo/"
DEV = TASK + "phases/dev/"
BLIND = TASK + "phases/eval/"


class Caller(Client):
    def __init__(self, user=None):
        self.token = tokens.issue(user, "tests")[1] if user else ""
        headers = {"Authorization": f"Bearer {self.token}"} if user else {}
        super().__init__(enforce_csrf_checks=True, headers=headers)

    def send(self, path, body=None, method="post"):
        return getattr(self, method)(path, {} if body is None else body, content_type="application/json")

    def upload(self, content=None, *, to=DEV + "submissions/", key=None, **fields):
        content = answers() if content is None else content
        file = SimpleUploadedFile("answers.zip", content if isinstance(content, bytes) else zipped(content))
        form = {"file": file, "track": "unconstrained", "system": "Sys"} | fields
        headers = {"Idempotency-Key": key} if key else {}
        return self.post(to, {k: v for k, v in form.items() if v is not None}, headers=headers)

    def read(self, submission):
        return self.get(f"/api/v1/submissions/{submission['id']}/").json()


def refusal(response):
    """An error's status, code and field, once its shape is checked."""
    body = response.json()
    assert body["detail"] and set(body) <= {"detail", "code", "field"}
    return response.status_code, body["code"], body.get("field")


@transaction.atomic
def add_row(phase, team, name, score, *, track="unconstrained", exact=None, **fields):
    """A leaderboard row with the given figures, made without the queue."""
    kind = System.Kind.ENTRY if team else System.Kind.BASELINE
    track = phase.task.tracks.get(slug=track)
    system = System.objects.create(task=phase.task, team=team, name=name, track=track, kind=kind)
    run = Run.objects.create(phase=phase, system=system, submitted_at=timezone.now())
    figures = {"head": score} | ({} if exact is None else {"exact+singletons": exact})
    scores = {setting: {"conll": figure} for setting, figure in figures.items()}
    recording.make_current(
        Result.objects.create(run=run, scores=scores, conll_by_dataset={"en_demo": figures}, **fields)
    )


def offer(phase, slug, content, file_name="a.zip", **fields):
    blob = files.put_blob(ContentFile(content))
    phase.downloads.create(slug=slug, title=slug, file_name=file_name, blob=blob, size=len(content), **fields)
