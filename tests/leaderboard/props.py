"""Results made without the queue, and ways to read tables back."""

from datetime import timedelta
from functools import cache

from django.utils import timezone

from leaderboard.access import ORGANIZER
from leaderboard.models import System
from leaderboard.results import recording
from leaderboard.storage import files
from leaderboard.storage.scored import Scored
from leaderboard.tables.analysed import make_now
from leaderboard.tables.board import Board
from scoring.formats.conllu.reader import read_corpus
from scoring.inputs.file_names import dataset_name
from scoring.metrics.evaluate import count
from submissions.queue import worker
from tests.cast import GOLD, answers, client_of

AWKWARD = [
    r"a_b 50% R&D #1 \input{x} $x$",
    '[first] ~ ^ < > | "q" `t` a--b',
    "*star, {x}=y]",
    "=1+1",
    '<a href="//x.example">link</a>',
    "Žluťoučký Łódź Wałęsa Việt",
    "Кореферент Ελλάς",
    "שלום עולם مرحبا हिन्दी",
    "共指 한국어 😀",
]


@cache
def _counts(name, quality, seed):
    answer = read_corpus(answers(quality, seed)[name], name)
    return count(read_corpus(GOLD[name], name), answer).to_bytes()


def add_run(phase, team, name, quality, *, track="unconstrained", seed=1, without=(), days_ago=1, **fields):
    """A run of really counted answers. `without` names datasets that it lacks."""
    heads_moved = fields.pop("heads_moved", False)
    defaults = {"track": phase.task.tracks.get(slug=track), **fields}
    system, _ = System.objects.get_or_create(task=phase.task, team=team, name=name, defaults=defaults)
    run = phase.runs.create(system=system, submitted_at=timezone.now() - timedelta(days=days_ago))
    scored = {
        dataset_name(file): Scored(_counts(file, quality, seed), files.put_text(data), "", "")
        for file, data in answers(quality, seed).items()
        if dataset_name(file) not in without
    }
    signature = recording.Signature.of(phase.datasets.all())
    unscored = dict.fromkeys(without, "missing")
    recording.make_current(
        recording.add_result(run, signature, scored, unscored=unscored, heads_moved=heads_moved)
    )
    return run


def analyse(phase):
    make_now(Board.of(phase, ORGANIZER))


def get(phase, path="", user=None, **options):
    return client_of(user).get(phase.get_absolute_url() + path, **options)


def rows_of(phase, name, user=None, query=""):
    """A table's rows, by the value of their first name."""
    rows = get(phase, f"tables/{name}.json?{query}", user).json()["rows"]
    return {name_of(row): row for row in rows}


def name_of(row):
    return next(row[key] for key in ("system", "dataset", "edition", "track") if key in row)


def view(phase, query="", user=None):
    """The viewer's page, once a worker has prepared it."""
    if (response := get(phase, f"documents/?{query}", user)).status_code != 202:
        return response
    worker.drain()
    return get(phase, f"documents/?{query}", user)
