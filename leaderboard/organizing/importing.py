"""Creating a task from a task.toml folder or its zip. Everything is checked before anything is saved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib.auth.models import User
from django.db import transaction

from leaderboard import audit
from leaderboard.errors import Conflict, Invalid
from leaderboard.models import Dataset, DatasetGroup, Download, Edition, FactField, Page, Phase, Task, Track
from leaderboard.models.tasks import why_not_allowed
from leaderboard.models.validation import save_valid
from leaderboard.organizing import downloads, editions, post_evaluation, task_file, task_folders, tasks
from leaderboard.organizing.gold import contents, rules, sources, work
from leaderboard.organizing.gold.contents import Contents
from leaderboard.organizing.gold.preparing import Cap, Order, prepare_dataset
from leaderboard.organizing.task_file import Table
from leaderboard.organizing.task_folders import TaskFolder
from leaderboard.participants import accounts, systems
from scoring.formats import Format
from scoring.problems import quote
from scoring.settings import ALLOWED_SETTINGS, Rules

_Part = Page | Track | FactField | DatasetGroup | Edition


@dataclass(frozen=True, slots=True)
class _Origin:
    """Where a phase's data comes from. Phases of one origin share the work."""

    gold: Path
    input: Path | None
    cap: Cap


@dataclass(frozen=True, slots=True)
class _Plan:
    phase: Phase
    origin: _Origin | None
    described: list[Table]
    extras: list[tuple[Download, Path]]


@dataclass(frozen=True, slots=True)
class Prepared:
    """A task whose files are checked and stored, and none of whose rows is saved."""

    top: Table
    task: Task
    parts: list[Sequence[_Part]]
    phases: list[tuple[_Plan, Contents]]
    has_headless_gold: bool
    warnings: list[str]


def import_task(
    folder: Path,
    *,
    actor: User | None = None,
    organizers: Sequence[str] = (),
    warn: Callable[[str], object] = lambda _: None,
) -> Task:
    """`actor` and the accounts of the addresses in `organizers` will manage the task."""
    with TemporaryDirectory(prefix="corefboard-import-") as scratch:
        if folder.is_file() and folder.suffix.lower() == ".zip":
            with folder.open("rb") as file:
                found = task_folders.unpack(file, folder.name, Path(scratch))
        else:
            found = TaskFolder.at(folder)
        prepared = prepare(found, work.in_this_process)
    return save(prepared, actor=actor, organizers=organizers, warn=warn)


def prepare(folder: TaskFolder, run: work.Runner, *, slug: str = "") -> Prepared:
    """The slow part. `run` reads the corpora, and `slug` replaces the task file's."""
    top = Table.parse(folder.task_file.read_bytes())
    top = Table({**top.values, "slug": slug}) if slug else top
    task = top.build(Task)
    if Task.objects.filter(slug=task.slug).exists():
        raise Conflict(
            f"The task “{task.slug}” already exists, and nothing was changed. Edit it in the admin, "
            "or give the new one another slug."
        )
    parts: list[Sequence[_Part]] = [
        [table.build(Page) for table in top.tables("pages")],
        [_track(table) for table in top.tables("tracks")],
        [table.build(FactField) for table in top.tables("fact_fields")],
        [table.build(DatasetGroup) for table in top.tables("groups")],
        [table.build(Edition) for table in top.tables("editions", unique="name")],
    ]
    plans = [_plan(table, folder) for table in top.tables("phases")]
    warnings: list[str] = []
    load = cache(lambda origin: _load(origin, run, warnings))
    data = [_data(plan, load) for plan in plans]
    _check_groups(top.tables("groups"), {name for each in data for name in each["datasets"]})
    headless = [
        plan.phase.name
        for plan, its_data in zip(plans, data, strict=True)
        if rules.of(its_data["datasets"]) is Rules.CONLL2012
    ]
    if headless and "primary" not in top.values:
        task.primary = ALLOWED_SETTINGS[Rules.CONLL2012][0].name
    if headless and (reason := why_not_allowed(task.primary, Rules.CONLL2012, headless[0])):
        raise top.wrong("primary", reason)
    extras = [extra for plan in plans for extra in plan.extras]
    stored = run(task_folders.store, [(path,) for _, path in extras])
    for (download, path), (blob, size) in zip(extras, stored, strict=True):
        download.file_name, download.blob, download.size = path.name, blob, size
    return Prepared(top, task, parts, list(zip(plans, data, strict=True)), bool(headless), warnings)


@transaction.atomic
def save(
    prepared: Prepared, *, actor: User | None, organizers: Sequence[str] = (), warn: Callable[[str], object]
) -> Task:
    top, task = prepared.top, prepared.task
    for warning in prepared.warnings:
        warn(warning)
    _save_task(task, prepared.parts, default_facts="fact_fields" not in top.values)
    if not task.tracks.exists():
        tasks.add_usual_tracks(
            task, also=[Format.CONLL2012, Format.JSON] if prepared.has_headless_gold else []
        )
    for plan, data in prepared.phases:
        _save_phase(task, plan, data)
    post_evaluation.link_imported(task, top.tables("phases"))
    editions.link_imported(task, top.tables("editions", unique="name"), warn)
    for email in organizers:
        accounts.appoint_organizer(email, task)
    if actor:
        accounts.make_organizer(actor, task)
    audit.record(task, actor, "import", f"The task was imported from a {task_file.NAME}.")
    return task


def _track(table: Table) -> Track:
    track = table.build(Track)
    names = [format.value for format in Format]
    for name in track.formats:
        if name not in names:
            raise table.wrong("formats", f"expected some of {', '.join(names)}; found {quote(str(name))}.")
    track.formats = list(dict.fromkeys(track.formats))
    if "dashed" not in table.values:
        track.dashed = Format.TEXT in track.formats
    return track


def _check_groups(tables: list[Table], datasets: set[str]) -> None:
    """Without any gold yet, the names are taken on trust."""
    for table in tables if datasets else []:
        if unknown := [name for name in table.values["datasets"] if name not in datasets]:
            found = ", ".join(sorted(datasets))
            raise table.wrong("datasets", f"no gold file is named {quote(unknown[0])}. Found: {found}.")


def _plan(table: Table, folder: TaskFolder) -> _Plan:
    phase = table.build(Phase)
    cap = Cap(table.get("max_words", int), table.get("seed", int) or 0)
    if cap.max_words is not None and cap.max_words < 1:
        raise table.wrong("max_words", "expected at least 1. Leave the key out to keep every document.")
    gold_path, input_path = _path(table, "gold", folder), _path(table, "input", folder)
    if not gold_path and (input_path or cap.max_words):
        raise table.wrong("gold", "this key is required with input or max_words.")
    described = table.tables("datasets", unique="name")
    for each in described:
        each.build(Dataset)
    extras = [_extra(each, folder) for each in table.tables("downloads")]
    return _Plan(phase, _Origin(gold_path, input_path, cap) if gold_path else None, described, extras)


def _extra(table: Table, folder: TaskFolder) -> tuple[Download, Path]:
    download, path = table.build(Download), _path(table, "file", folder)
    if download.slug in downloads.GENERATED:
        raise table.wrong("slug", f"the site makes the download “{download.slug}” itself. Choose another.")
    if path is None or not path.is_file():
        raise table.wrong("file", "expected the path of one file. Zip a folder first.")
    return download, path


def _path(table: Table, key: str, folder: TaskFolder) -> Path | None:
    written = table.get(key, str)
    try:
        return None if written is None else folder.find(written)
    except Invalid as missing:
        raise table.wrong(key, missing.message) from None


def _data(plan: _Plan, load: Callable[[_Origin], Contents]) -> Contents:
    try:
        data = load(plan.origin) if plan.origin else Contents(datasets={}, downloads=[])
    except Invalid as bad:
        raise Invalid(f"The data of the phase “{plan.phase.slug}” cannot be used:\n{bad.message}") from None
    names = list(data["datasets"])
    for table in plan.described:
        if table.values["name"] not in names:
            raise table.wrong("name", f"no gold file has that name. Found: {', '.join(names) or 'none'}.")
    return data


def _load(origin: _Origin, run: work.Runner, warnings: list[str]) -> Contents:
    ((found, problems),) = run(sources.on_disk, [(origin.gold, origin.input)])
    made = run(prepare_dataset, [(Order(source, origin.cap),) for source in found])
    warnings += sources.warnings_unless_bad([*problems, *(error for each in made for error in each.errors)])
    warnings += [sources.describe(problem) for each in made for problem in each.warnings]
    return work.packed({each.name: each.fields for each in made}, run)


def _save_task(task: Task, parts: list[Sequence[_Part]], *, default_facts: bool) -> None:
    save_valid(task)
    for rows in parts:
        for position, row in enumerate(rows):
            row.task, row.position = task, position
            row.save()
    if default_facts:
        systems.add_default_fact_fields(task)


def _save_phase(task: Task, plan: _Plan, data: Contents) -> None:
    phase = plan.phase
    phase.task = task
    phase.save()
    contents.install(phase, data)
    for table in plan.described:
        phase.datasets.filter(name=table.values["name"]).update(**table.values)
    for position, (download, _) in enumerate(plan.extras, len(downloads.KINDS)):
        download.phase, download.position = phase, position
        download.save()
