"""The fixed cast and props that the site's tests share."""

from datetime import timedelta
from functools import cache

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.test import Client
from django.utils import timezone

from leaderboard.models import Task, Team
from leaderboard.participants import accounts, systems, teams
from leaderboard.storage import datasets, files
from scoring import sample
from scoring.formats import Format
from scoring.formats.conllu.reader import read_corpus
from scoring.formats.convert import write
from submissions import intake
from submissions.queue import worker

PASSWORD = "correct horse battery"
GOLD = sample.gold_files()


@cache
def converted(data, format=Format.CONLLU, blind=False):
    return write(read_corpus(data, "x.conllu"), format, blind=blind, zeros=not blind).encode()


@cache
def _degraded(name, quality, seed):
    return sample.degrade(GOLD[name], quality=quality, seed=seed)


def answers(quality=0.8, seed=1, format=Format.CONLLU):
    """Answer files by name; quality 1.0 is gold."""
    made = {name: _degraded(name, quality, seed) for name in GOLD}
    if format is Format.CONLLU:
        return made
    return {name.replace(".conllu", format.extension): converted(data, format) for name, data in made.items()}


def zipped(members):
    return files.zipped(members.items())


def make_user(name):
    user, _ = accounts.get_or_create_account(f"{name}@example.org")
    user.set_password(PASSWORD)
    user.save()
    return user


def make_task(slug="demo", **fields):
    task = Task.objects.create(slug=slug, title=f"Task {slug}", **fields)
    task.tracks.create(slug="llm", name="LLM", formats=["conllu", "text", "json"], dashed=True)
    task.tracks.create(slug="unconstrained", name="Unconstrained")
    systems.add_default_fact_fields(task)
    return task


def make_phase(task, slug, **fields):
    now = timezone.now()
    defaults = {"name": slug.title(), "opens": now - timedelta(days=30), "closes": now + timedelta(days=30)}
    phase = task.phases.create(slug=slug, **defaults | fields)
    for name, gold in GOLD.items():
        datasets.store_dataset(phase, name, gold=gold, public_input=converted(gold, blind=True))
    return phase


def make_team(task, name, *members):
    team = Team.objects.create(task=task, name=name, approved=True)
    for member in members:
        teams.add_member(team, member)
    return team


def sign_in(page, live_server, user):
    """Give a browser the user's session."""
    cookies = client_of(user).cookies.values()
    page.context.add_cookies([{"name": c.key, "value": c.value, "url": live_server.url} for c in cookies])


def client_of(user: User | None):
    client = Client()
    if user:
        client.force_login(user)
    return client


def upload_of(phase, content=None, *, track="unconstrained", system="Sys", **options):
    content = answers() if content is None else content
    file = ContentFile(content if isinstance(content, bytes) else zipped(content), name="answers.zip")
    return intake.Upload(file=file, track=phase.task.tracks.get(slug=track), system=system, **options)


def scored(phase, user, content=None, *, at=None, **options):
    """A submission taken through the real queue and job processes."""
    submission = intake.submit(phase, user, upload_of(phase, content, **options), at=at)
    worker.drain()
    submission.refresh_from_db()
    return submission


class Cast:
    """`dev` is public with public gold, `blind` is blind. Alice and Ann are `ours`; Bob is `theirs`."""

    def __init__(self):
        self.task = make_task()
        self.dev = make_phase(self.task, "dev", visibility="public", gold_public=True)
        self.blind = make_phase(self.task, "eval", visibility="blind")
        self.alice, self.ann, self.bob, self.stranger, self.organizer, self.other_organizer = map(
            make_user, ("alice", "ann", "bob", "stranger", "organizer", "other-organizer")
        )
        self.ours = make_team(self.task, "Ours", self.alice, self.ann)
        self.theirs = make_team(self.task, "Theirs", self.bob)
        self.other_task = make_task("other")
        accounts.make_organizer(self.organizer, self.task)
        accounts.make_organizer(self.other_organizer, self.other_task)
