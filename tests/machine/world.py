"""The real site beside its model: how it is set up, what its pages show, and what must always hold."""

from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache

from django.core.files.base import ContentFile

from leaderboard import access, preconditions
from leaderboard.models import Mail, Phase, System, Team
from leaderboard.organizing import downloads
from leaderboard.organizing.gold import changes
from leaderboard.participants import teams
from leaderboard.results import ranking, recording
from leaderboard.storage import files
from scoring.formats.conllu.reader import read_corpus
from scoring.inputs.file_names import dataset_name
from scoring.metrics.evaluate import count
from submissions import intake, visibility
from submissions.edition import publishing
from submissions.intake import pages
from submissions.models import Submission
from submissions.queue import worker
from submissions.rules import counted_run, deadlines, quotas
from tests.cast import GOLD, answers, client_of, upload_of, zipped
from tests.desk import Desk, Tab
from tests.machine.model import DAY, ORGANIZER, OWNER, TEAMS, Model, Upload

FILE = min(GOLD, key=lambda name: len(GOLD[name]))
RULES = {
    "visibility": "blind",
    "gold_public": False,
    "counted": "chosen",
    "max_daily": 3,
    "max_total": 4,
    "quota_scope": "team",
}


GOLDS = GOLD[FILE], answers(0.7, seed=2)[FILE]


@cache
def answer(quality):
    """A zip. The quality None gives one that cannot be read."""
    return zipped({FILE: b"1\tnot CoNLL-U\n" if quality is None else answers(quality)[FILE]})


@cache
def score_of(quality, gold):
    """From the library alone."""
    counts = count(read_corpus(GOLDS[gold], FILE), read_corpus(answers(quality)[FILE], FILE))
    return round(counts.scores()["head"].conll, 6)


@dataclass
class Tabs:
    """Every page as it was at one moment, and the model of that moment."""

    model: Model
    seen: dict
    rules: Tab | None


class World:
    """A blind phase with one dataset. Each system has a run, and A has chosen the better of two."""

    def __init__(self, cast, monkeypatch):
        now = datetime.now(UTC).replace(microsecond=0)
        tracks = {"A": "llm", "B": "unconstrained", "C": "llm"}
        self.model = Model(now, now + 3 * DAY, dict(RULES), tracks)
        monkeypatch.setattr("django.utils.timezone.now", lambda: self.model.now)
        self.cast, self.task, self.organizer, self.guest = cast, cast.task, cast.organizer, cast.stranger
        self.captains = {"Ours": cast.alice, "Theirs": cast.bob}
        Phase.objects.filter(slug="eval").update(closes=self.model.closes, **RULES)
        self.phase.datasets.exclude(name=dataset_name(FILE)).delete()
        self.change_gold(lambda: self.upload_gold(0))
        gold = {"blob": files.put_blob(ContentFile(GOLD[FILE])), "size": len(GOLD[FILE]), "file_name": FILE}
        downloads.offer_file(self.phase, title="Secret", holds_gold=True, actor=None, **gold)
        for system, quality in [("A", 0.8), ("A", 0.5), ("B", 0.5), ("C", 0.8)]:
            self.model.now += DAY / 24
            pk = self.submit(system, quality, tracks[system]).pk
            self.model.uploads.append(
                Upload(pk, system, self.model.now, quality, "scored", score_of(quality, 0))
            )
        worker.drain()
        self.model.chosen["A"] = self.model.uploads[0].pk
        counted_run.choose(self.submission(self.model.uploads[0]), actor=cast.alice)
        self.desk = Desk(self.organizer)
        self.clients = {user: client_of(user) for user in (None, self.guest, *self.captains.values())}

    @property
    def phase(self):
        return Phase.objects.select_related("task").get(slug="eval")

    def team(self, name):
        return Team.objects.get(name=name)

    def system(self, name):
        return System.objects.select_related("team", "track").get(name=name)

    def submission(self, upload):
        return Submission.objects.get(pk=upload.pk)

    def submit(self, system, quality, track, phase=None, **options):
        phase = phase or self.phase
        upload = upload_of(phase, answer(quality), track=track, system=system)
        return intake.submit(phase, self.captains[OWNER[system]], upload, **options)

    def upload_gold(self, gold):
        file = ContentFile(zipped({FILE: GOLDS[gold]}), "gold.zip")
        return changes.upload_gold(self.phase, file, actor=self.organizer)

    def change_gold(self, ask):
        """Let a worker prepare the change, and apply it if it is held."""
        change = ask()
        worker.drain()
        change.refresh_from_db()
        if change.status == "held":
            changes.apply(change, actor=self.organizer)

    def open_tabs(self):
        phase = self.phase
        shown = {
            ("deadlines", None): deadlines.shown(phase),
            ("grants", None): quotas.shown(phase),
            ("results", None): publishing.shown(phase),
            **{("team", name): teams.shown_to_organizers(self.team(name)) for name in TEAMS},
            **{("upload", name): pages.shown(self.team(name)) for name in TEAMS},
            **{("run", u.pk): counted_run.shown(self.submission(u)) for u in self.model.having("scored")},
        }
        seen = {page: preconditions.snapshot(state) for page, state in shown.items()}
        return Tabs(deepcopy(self.model), seen, None if phase.is_published else self.desk.open(phase))

    def traces(self):
        """The number of audit entries, and of notices to each team."""
        told = list(Mail.objects.values_list("team__name", flat=True))
        return self.task.audit_entries.count(), {team: told.count(team) for team in TEAMS}

    def observed(self):
        """All that decides results and uploads, as the site has it."""
        phase, now = self.phase, self.model.now
        systems = System.objects.select_related("team", "track")
        every = {team.name: team for team in Team.objects.all()}
        per_system = phase.quota_scope == "system"
        rows = phase.submissions.values_list("pk", "status", "held", "run__standing", "run__chosen")
        return {
            "rules": {name: getattr(phase, name) for name in RULES},
            "published": phase.published_at,
            "board": [
                (row.rank, row.system.name, row.system.track.slug, round(row.score, 6), row.run.submitted_at)
                for row in ranking.standings(phase, access.ORGANIZER)
            ],
            "uploads": {
                pk: ("held" if held else st, standing or "valid") for pk, st, held, standing, _ in rows
            },
            "stale": set(recording.stale_runs(phase).values_list("submission", flat=True)),
            "chosen": {row[0] for row in rows if row[-1]},
            "left": {
                s.name: quotas.quota(phase, s.team, s.track, s if per_system else None, at=now).left
                for s in systems
            },
            "deadlines": {name: deadlines.deadline(phase, team) for name, team in every.items()},
            "suspended": {name for name, team in every.items() if team.suspended},
        }

    def expected(self):
        model = self.model
        return {
            "rules": model.rules,
            "published": model.published,
            "board": model.board(ORGANIZER),
            "uploads": {upload.pk: (upload.status, upload.standing) for upload in model.uploads},
            "stale": {upload.pk for upload in model.stale()},
            "chosen": set(model.chosen.values()),
            "left": {system: model.left(system, model.now) for system in OWNER},
            "deadlines": {team: model.deadline(team) for team in TEAMS},
            "suspended": set(model.suspended),
        }

    def check_secrets(self, turn):
        """The guest asks through HTTP and the caches in every other turn, and the rest in their turns."""
        model = self.model
        readers = [(self.guest, model.guest), (None, None), (self.guest, model.guest)]
        readers += [(user, team) for team, user in self.captains.items()]
        user, team = readers[turn % len(readers)]
        board, gold = self._asked(user, "eval")
        assert (board, gold) == ([row[:4] for row in model.board(team)], model.rules["gold_public"])
        if model.later_gold is not None:
            board, gold = self._asked(user, "post")
            assert (bool(board), gold) == (bool(model.published), bool(model.published) and model.later_gold)
        open_to_guest = visibility.submissions_of(self.guest).filter(phase__slug="eval")
        own = {upload.pk for upload in model.uploads if upload.team == model.guest}
        assert set(open_to_guest.values_list("pk", flat=True)) == own

    def _asked(self, user, phase):
        client, address = self.clients[user], f"/api/v1/tasks/demo/phases/{phase}/"
        rows = client.get(f"{address}leaderboard/").json()["rows"]
        download = client.get(f"{address}downloads/secret/")
        assert download.status_code in (200, 404)
        board = [(row["rank"], row["system"], row["track"], round(row["score"], 6)) for row in rows]
        return board, download.status_code == 200 and download.getvalue() == GOLD[FILE]
