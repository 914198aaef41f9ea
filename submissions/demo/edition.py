"""The live demo task, with made-up teams whose dated submissions go through the real queue."""

import tempfile
from dataclasses import dataclass
from datetime import datetime, timedelta
from importlib.resources import files as package_files
from pathlib import Path

from django.core.files.base import ContentFile
from django.utils import timezone

from leaderboard import audit
from leaderboard.models import Phase, Task
from leaderboard.organizing.importing import import_task
from leaderboard.participants import accounts, systems, teams
from leaderboard.storage import corpora, datasets, files
from leaderboard.times import AOE
from scoring import sample
from scoring.baseline import annotate
from scoring.formats import Format
from scoring.formats.conllu.reader import read_corpus
from scoring.formats.convert import write
from submissions import intake, joining

SLUG = "demo"
MARK = "demo"
DAYS_OPEN = 21


@dataclass(frozen=True, slots=True)
class Entrant:
    team: str
    system: str
    format: Format
    # One run for each, spread over the phase; 1.0 would be gold itself.
    qualities: tuple[float, ...]

    @property
    def track(self) -> str:
        return "unconstrained" if self.format is Format.CONLLU else "llm"


ENTRANTS = (
    Entrant("Demo team Alder", "Demo-Ensemble", Format.CONLLU, (0.8, 0.87, 0.92, 0.96)),
    Entrant("Demo team Alder", "Demo-Single", Format.CONLLU, (0.76, 0.86, 0.93)),
    Entrant("Demo team Birch", "Demo-Pipeline", Format.CONLLU, (0.7, 0.89, 0.84)),
    Entrant("Demo team Cedar", "Demo-LLM-Tuned", Format.TEXT, (0.6, 0.75, 0.84, 0.9)),
    Entrant("Demo team Dogwood", "Demo-LLM-FewShot", Format.JSON, (0.55, 0.7, 0.82)),
)


def create() -> Task:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "task.toml").write_bytes(
            package_files("submissions.demo").joinpath("task.toml").read_bytes()
        )
        (folder / "gold").mkdir()
        for file_name, data in sample.gold_files().items():
            (folder / "gold" / file_name).write_bytes(data)
        task = import_task(folder)
    audit.record(task, None, MARK, "The demo task was installed.")
    today = timezone.now().astimezone(AOE).replace(hour=0, minute=0, second=0, microsecond=0)
    for number, phase in enumerate(task.phases.all()):
        phase.opens = today - timedelta(days=DAYS_OPEN // (2 * number + 1))
        phase.closes = today + timedelta(days=365, seconds=-1)
        phase.save()
        _add_samples(phase)
        _add_baseline(phase)
    for seed, entrant in enumerate(ENTRANTS):
        _enter(task, entrant, seed)
    return task


def _answers(format: Format, quality: float, seed: int) -> "ContentFile[bytes]":
    members = []
    for name, gold in sample.gold_files().items():
        answer = read_corpus(sample.degrade(gold, quality=quality, seed=seed), name)
        text = write(answer, format)
        if format is Format.TEXT:
            text = sample.garble(text, seed=seed)
        members.append((name.removesuffix(".conllu") + format.extension, text))
    return ContentFile(files.zipped(members), name=f"sample-{format}.zip")


def _add_samples(phase: Phase) -> None:
    for format, title in (
        (Format.CONLLU, "Sample upload for either track (CoNLL-U)"),
        (Format.TEXT, "Sample upload for the LLM track (plaintext with slips)"),
    ):
        datasets.store_download(
            phase, f"sample-{format}", _answers(format, 0.8, 99), title=title, position=99
        )


def _add_baseline(phase: Phase) -> None:
    members = [(d.file_name, annotate(corpora.load(d.input))) for d in phase.datasets.all()]
    file = ContentFile(files.zipped(members), name="baseline.zip")
    track = systems.get_track(phase.task, "unconstrained")
    intake.submit_baseline(
        phase, None, intake.Upload(file=file, track=track, system="Rule baseline"), at=phase.opens
    )


def _enter(task: Task, entrant: Entrant, seed: int) -> None:
    user, _ = accounts.get_or_create_account(f"{entrant.team.lower().replace(' ', '-')}@example.org")
    if not task.teams.filter(name=entrant.team).exists():
        joining.create_team(
            task, user, name=entrant.team, affiliation="Made up for the demo", accepts_terms=True
        )
    track = systems.get_track(task, entrant.track)
    system = systems.get_or_create_system(teams.require_team(user, task), name=entrant.system, track=track)
    systems.describe(
        system, facts={"techniques": "Gold with seeded errors", "model": "None (demo)", "updates": "0"}
    )
    development, evaluation = task.phases.all()
    for phase, qualities in ((development, entrant.qualities), (evaluation, entrant.qualities[-1:])):
        for quality, at in zip(qualities, _times(phase, len(qualities), seed), strict=True):
            file = _answers(entrant.format, quality, seed)
            intake.submit(phase, user, intake.Upload(file=file, track=track, system=system.name), at=at)


def _times(phase: Phase, count: int, seed: int) -> list[datetime]:
    step = (timezone.now() - phase.opens) / count
    return [phase.opens + step * (number + (seed + 1) / (len(ENTRANTS) + 1)) for number in range(count)]
