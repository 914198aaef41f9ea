"""Creating a task from a task.toml folder. Everything is checked before anything is saved."""

import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from leaderboard import audit
from leaderboard.errors import Conflict, Invalid
from leaderboard.models import Dataset, DatasetGroup, Download, Edition, FactField, Page, Phase, Task, Track
from leaderboard.models.tasks import why_not_allowed
from leaderboard.models.validation import save_valid
from leaderboard.organizing import downloads, editions, post_evaluation, task_file, tasks
from leaderboard.organizing.gold import contents, rules, sources, work
from leaderboard.organizing.gold.contents import Contents
from leaderboard.organizing.gold.preparing import Cap, Order, prepare_dataset
from leaderboard.organizing.gold.sources import BadFiles
from leaderboard.organizing.task_file import Table
from leaderboard.participants import accounts, systems
from leaderboard.storage import datasets
from scoring.formats import Format
from scoring.inputs.archives import Archive, open_folder
from scoring.problems import Problem, quote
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


def import_task(
    folder: Path,
    *,
    actor: User | None = None,
    organizers: Sequence[str] = (),
    warn: Callable[[str], object] = lambda _: None,
) -> Task:
    """`actor` and the accounts of the addresses in `organizers` will manage the task."""
    if folder.is_file() and folder.suffix.lower() == ".zip":
        raise Invalid(f"{folder.name} is a zip. Unpack it, and name the folder that holds {task_file.NAME}.")
    path = folder if folder.is_file() else folder / task_file.NAME
    top = _read(path)
    task = top.build(Task)
    if Task.objects.filter(slug=task.slug).exists():
        raise Conflict(
            f"The task “{task.slug}” already exists, and nothing was changed. Edit it in the admin, "
            f"or give the new one another slug in {task_file.NAME}."
        )
    parts: list[Sequence[_Part]] = [
        [table.build(Page) for table in top.tables("pages")],
        [_track(table) for table in top.tables("tracks")],
        [table.build(FactField) for table in top.tables("fact_fields")],
        [table.build(DatasetGroup) for table in top.tables("groups")],
        [table.build(Edition) for table in top.tables("editions", unique="name")],
    ]
    plans = [_plan(table, path.parent) for table in top.tables("phases")]
    load = cache(lambda origin: _load(origin, warn))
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
    with transaction.atomic():
        _save_task(task, parts, default_facts="fact_fields" not in top.values)
        if not task.tracks.exists():
            tasks.add_usual_tracks(task, also=[Format.CONLL2012, Format.JSON] if headless else [])
        for plan, its_data in zip(plans, data, strict=True):
            _save_phase(task, plan, its_data)
        post_evaluation.link_imported(task, top.tables("phases"))
        editions.link_imported(task, top.tables("editions", unique="name"), warn)
        for email in organizers:
            accounts.appoint_organizer(email, task)
        if actor:
            accounts.make_organizer(actor, task)
        audit.record(task, actor, "import", f"The task was imported from a {task_file.NAME}.")
    return task


def _read(path: Path) -> Table:
    if not path.is_file():
        notepads = path.with_name(f"{path.name}.txt")
        advice = f"Rename {notepads.name} to it." if notepads.exists() else "Name the folder that holds it."
        raise Invalid(f"There is no {task_file.NAME} in {path.parent}. {advice}")
    return Table.parse(path.read_bytes())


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


def _plan(table: Table, folder: Path) -> _Plan:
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


def _extra(table: Table, folder: Path) -> tuple[Download, Path]:
    download, path = table.build(Download), _path(table, "file", folder)
    if download.slug in downloads.GENERATED:
        raise table.wrong("slug", f"the site makes the download “{download.slug}” itself. Choose another.")
    if path is None or not path.is_file():
        raise table.wrong("file", "expected the path of one file. Zip a folder first.")
    return download, path


def _path(table: Table, key: str, folder: Path) -> Path | None:
    written = table.get(key, str)
    if written is None:
        return None
    # In double quotes, TOML reads the backslash of "data\test" as the start of a tab.
    escapes = {"\t": "/t", "\n": "/n", "\r": "/r", "\b": "/b", "\f": "/f", "\\": "/"}
    path = folder / written.translate(str.maketrans(escapes)).strip()
    if not written.strip() or not path.exists():
        outside = re.match(r"[A-Za-z]:", written)
        advice = f"Write it relative to {task_file.NAME}." if outside else f"Looked for {path}."
        raise table.wrong(key, f"there is no file or folder {quote(written)}. {advice}")
    return path.resolve()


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


def _load(origin: _Origin, warn: Callable[[str], object]) -> Contents:
    problems: list[Problem] = []
    found = []
    with ExitStack() as stack, sources.collecting(problems):
        found = sources.find_gold(_open(origin.gold, stack), problems)
        if origin.input:
            found = sources.with_inputs(found, _open(origin.input, stack), problems)
    made = [prepare_dataset(Order(source, origin.cap)) for source in found]
    if errors := [*problems, *(error for each in made for error in each.errors)]:
        raise BadFiles(errors)
    for problem in (problem for each in made for problem in each.warnings):
        warn(sources.describe(problem))
    return work.packed({each.name: each.fields for each in made}, work.in_this_process)


def _open(path: Path, stack: ExitStack) -> Archive:
    if path.is_dir():
        return open_folder(path, limits=settings.FILE_LIMITS)
    return sources.open_data(stack.enter_context(path.open("rb")), path.name)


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
    for position, (download, path) in enumerate(plan.extras, len(downloads.KINDS)):
        with path.open("rb") as file:
            datasets.store_download(
                phase,
                download.slug,
                File(file, name=path.name),
                title=download.title,
                holds_gold=download.holds_gold,
                position=position,
            )
