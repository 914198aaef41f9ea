"""Storing published figures as results."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from statistics import fmean
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from leaderboard import audit
from leaderboard.errors import Invalid
from leaderboard.locks import lock_unpublished
from leaderboard.models import Dataset, DatasetResult, Phase, Result, Run, System, Task, Track
from leaderboard.models.validation import save_valid
from leaderboard.organizing.spreadsheets import is_gap
from leaderboard.organizing.wording import counted
from leaderboard.participants.systems import lock_unfrozen
from leaderboard.published import stored
from leaderboard.published.shapes import Address, PublishedSystem, loosely, read_published
from leaderboard.published.sheet import Record
from leaderboard.results import ranking, recording

MAX_SYSTEMS = 500
MAX_DATASETS = 200
MAX_CITATION = 300
MAX_OTHER_DATA = 100


class Imported(NamedTuple):
    systems: int
    # Those that the sheet has and the phase has not.
    datasets_left_out: list[str]

    def __str__(self) -> str:
        left_out = f"; left out, as the phase has no such dataset: {', '.join(self.datasets_left_out)}"
        return f"figures of {counted(self.systems, 'system')}{left_out if self.datasets_left_out else ''}"


def import_published(phase: Phase, data: bytes, name: str, *, citation: str, actor: User | None) -> int:
    """The number of systems that `import_sheet` imported."""
    return import_sheet(phase, data, name, citation=citation, actor=actor).systems


@transaction.atomic
def import_sheet(phase: Phase, data: bytes, name: str, *, citation: str, actor: User | None) -> Imported:
    """Add a sheet's figures to those already imported, all or none. Raises Invalid."""
    citation = " ".join(citation.split())
    if not citation or len(citation) > MAX_CITATION or not citation.isprintable():
        message = f"Say where the figures were published, in one line of at most {MAX_CITATION} characters."
        raise Invalid(message, field="citation")
    systems = read_published(data, name, primary=phase.task.primary)
    if len(systems) > MAX_SYSTEMS:
        raise Invalid(f"{name} has {len(systems)} systems; the limit is {MAX_SYSTEMS}.", field="file")
    phase = lock_unpublished(phase)
    datasets = _dataset_names(phase, systems, name)
    for published in systems:
        system = _system(phase.task, published)
        run = phase.runs.filter(system=system, standing=Run.Standing.VALID).first()
        run = run or phase.runs.create(system=system, submitted_at=timezone.now())
        recording.make_current(_merged_result(run, published, datasets, citation))
    named = {address.dataset for system in systems for address in system.figures if address.dataset}
    imported = Imported(len(systems), sorted(name for name in named if loosely(name) not in datasets))
    summary = f"{phase.name} gained from “{citation}” the {imported}."
    audit.record(phase.task, actor, "import-published", summary, about=phase)
    return imported


def _dataset_names(phase: Phase, systems: Sequence[PublishedSystem], file: str) -> dict[str, str]:
    """The phase's datasets by their loose names. An archive without gold gains those it lacks."""
    datasets = list(phase.datasets.all())
    known = {loosely(dataset.name): dataset.name for dataset in datasets}
    named = {loosely(a.dataset): a.dataset for system in systems for a in system.figures if a.dataset}
    if len(named) > MAX_DATASETS:
        raise Invalid(f"{file} has {len(named)} datasets; the limit is {MAX_DATASETS}.", field="file")
    if phase.task.archived and not any(dataset.gold for dataset in datasets):
        for key in named.keys() - known.keys():
            try:
                known[key] = save_valid(Dataset(phase=phase, name=named[key], label=named[key])).name
            except Invalid as error:
                raise Invalid(f"{file}: the dataset “{named[key][:40]}”: {error}", field="file") from error
    if named and not named.keys() & known.keys():
        raise Invalid(
            f"{file}: “{next(iter(named.values()))[:40]}” and the other columns name neither a setting nor a "
            f"dataset of {phase.name}. Its datasets: {', '.join(known.values()) or 'none yet'}.",
            field="file",
        )
    return known


def _system(task: Task, published: PublishedSystem) -> System:
    teamless, name, record = task.systems.filter(team=None), published.name, published.first_record
    # A baseline that is scored here keeps its name and its results.
    if teamless.filter(name__iexact=name).exclude(runs__result__citation__gt="").exists():
        name += " (published)"
    system = teamless.filter(name__iexact=name).first()
    is_new = system is None
    system = system or System(task=task, name=name)
    track = _track(task, record) if is_new or record.cells.get("track") else system.track
    kind = _kind(task, record) if is_new or record.cells.get("kind") else system.kind
    if not is_new and (track, kind) != (system.track, system.kind):
        # It may stand in another phase, whose results are frozen.
        lock_unfrozen(system)
    system.track, system.kind = track, kind
    try:
        return save_valid(system)
    except Invalid as error:
        raise record.invalid(f"the system's name cannot be used. {error}") from error


def _track(task: Task, record: Record) -> Track:
    wanted = record.cells.get("track", "").casefold()
    # Where none is named, the first that is not drawn as an LLM track.
    tracks = sorted(task.tracks.all(), key=lambda track: track.dashed)
    for spelled in (str.casefold, loosely):
        for track in tracks:
            if spelled(wanted) in ("", spelled(track.slug), spelled(track.name)):
                return track
    known = ", ".join(track.slug for track in tracks) or "none yet"
    raise record.invalid(f"the task has no track “{wanted[:40]}”. Its tracks: {known}.")


def _kind(task: Task, record: Record) -> str:
    """Published figures are ranked only in an archive, never against uploads."""
    kind = _written_kind(record)
    if kind not in (*System.Kind.values, "earlier-edition"):
        raise record.invalid(
            f"unknown kind “{kind[:40]}”. Use entry, baseline, reference or earlier-edition."
        )
    return kind if task.archived and kind in System.Kind.values else System.Kind.REFERENCE


def _written_kind(record: Record) -> str:
    return record.cells.get("kind", "").casefold().replace(" ", "-") or System.Kind.ENTRY


def _other_data(record: Record, earlier: Result | None) -> str:
    """A sheet with the column decides, so that an empty cell takes the remark back."""
    named = record.cells.get("other data", earlier.other_data if earlier else "")
    if len(named) > MAX_OTHER_DATA or not named.isprintable():
        raise record.invalid(f"name the other data in plain text of at most {MAX_OTHER_DATA} characters.")
    named = "" if is_gap(named) else named
    return named or ("an earlier edition's data" if _written_kind(record) == "earlier-edition" else "")


def _as_printed(published: PublishedSystem, earlier: Result | None, datasets: Mapping[str, str]) -> object:
    before = earlier.as_printed if earlier else {}
    changed = {
        address.setting
        for address, figure in published.figures.items()
        if earlier
        and address == Address("", address.setting)
        and figure != ranking.conll(earlier, address.setting)
    }
    # A difference goes with the scores that it was published beside.
    differences = {
        setting: {base: points for base, points in found.items() if not changed & {setting, base}}
        for setting, found in before.get("differences", {}).items()
    }
    for address, points in published.differences.items():
        differences.setdefault(address.setting, {})[address.measure] = points
    digits = {
        stored.key(dataset and datasets[loosely(dataset)], *rest): number
        for (dataset, *rest), number in published.digits.items()
        if not dataset or loosely(dataset) in datasets
    }
    return {"digits": before.get("digits", {}) | digits, "differences": differences}


def _merged_result(
    run: Run, published: PublishedSystem, datasets: Mapping[str, str], citation: str
) -> Result:
    primary, earlier = run.phase.task.primary, run.result
    # By dataset; the macro-average is under "".
    scores: dict[str, dict[str, Any]] = {"": {}}
    if earlier:
        scores = {"": deepcopy(earlier.scores), **dict(earlier.datasets.values_list("dataset", "scores"))}
        if earlier.signed.get(stored.AVERAGED):
            scores[""].get(primary, {}).pop("conll", None)
    for (dataset, setting, metric, measure), figure in published.figures.items():
        if not dataset or loosely(dataset) in datasets:
            figures = scores.setdefault(datasets.get(loosely(dataset), ""), {}).setdefault(setting, {})
            figures[metric] = figures.get(metric, {}) | {measure: figure} if measure else figure
    average = scores.pop("")
    conll = {
        dataset: {setting: figures["conll"] for setting, figures in found.items() if "conll" in figures}
        for dataset, found in scores.items()
    }
    parts = [conll.get(dataset, {}).get(primary) for dataset in datasets.values()]
    averaged = "conll" not in average.get(primary, {}) and bool(parts) and None not in parts
    if averaged:
        average.setdefault(primary, {})["conll"] = fmean(part or 0 for part in parts)
    result = run.results.create(
        scores=average,
        conll_by_dataset=conll,
        citation=citation,
        signed={stored.AVERAGED: averaged},
        as_printed=_as_printed(published, earlier, datasets),
        other_data=_other_data(published.first_record, earlier),
    )
    DatasetResult.objects.bulk_create(
        DatasetResult(result=result, dataset=d, scores=s) for d, s in scores.items()
    )
    return result
