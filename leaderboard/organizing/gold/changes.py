"""Asking for a change of a phase's data, and applying or discarding it. No corpus is read here."""

from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from leaderboard import audit, background, preconditions
from leaderboard.errors import Conflict
from leaderboard.locks import lock_phase, lock_unpublished
from leaderboard.models import DataChange, Dataset, EarlierData, Phase
from leaderboard.organizing import downloads, post_evaluation
from leaderboard.organizing.announcements import offers
from leaderboard.organizing.gold import contents, effects, rules
from leaderboard.organizing.gold.contents import Contents
from leaderboard.organizing.gold.preparing import NO_CAP, Cap
from leaderboard.preconditions import Seen
from leaderboard.storage import files
from leaderboard.times import exact

Kind, Status = DataChange.Kind, DataChange.Status


def upload_gold(
    phase: Phase,
    file: "File[bytes]",
    *,
    reparsed: "File[bytes] | None" = None,
    cap: Cap = NO_CAP,
    new_words: bool = False,
    actor: User | None,
) -> DataChange:
    """Ask to add or replace the datasets in the zip, and no others. `new_words` lets their text change."""
    options = asdict(cap) | {"new_words": new_words}
    return _ask(phase, Kind.GOLD, actor, options, file=file, reparsed=reparsed)


def prepare_data(
    phase: Phase,
    *,
    reparsed: "File[bytes] | None" = None,
    cap: Cap = NO_CAP,
    new_words: bool = False,
    actor: User | None,
) -> DataChange:
    """Ask to cap the stored gold, drop the forms of its empty nodes, and derive every public file again."""
    if not phase.datasets.exclude(gold="").exists():
        raise Conflict(f"{phase.name} has no gold yet. Upload it first.")
    return _ask(phase, Kind.PREPARE, actor, asdict(cap) | {"new_words": new_words}, reparsed=reparsed)


def remove_dataset(dataset: Dataset, *, actor: User | None) -> DataChange:
    phase = dataset.phase
    if not phase.datasets.exclude(gold="").exclude(pk=dataset.pk).exists():
        _check_needs_no_dataset(phase)
    return _ask(phase, Kind.REMOVE, actor, {"dataset": dataset.name})


def restore(earlier: EarlierData, *, actor: User | None) -> DataChange:
    return _ask(earlier.phase, Kind.RESTORE, actor, {"until": exact(earlier.until)}, data=earlier.contents)


@transaction.atomic
def forget(earlier: EarlierData, *, actor: User | None) -> None:
    """Drop a version from the history. Its files stay for as long as a result was scored with them."""
    phase = lock_phase(earlier.phase)
    if not phase.earlier_data.filter(pk=earlier.pk).delete()[0]:
        raise Conflict("That version is no longer in the history.")
    summary = f"The data that {phase.name} had at {exact(earlier.until)} was dropped from its history."
    audit.record(phase.task, actor, "forget-gold", summary, about=phase)


def add_download(
    phase: Phase, file: "File[bytes]", *, title: str, holds_gold: bool, actor: User | None
) -> DataChange:
    """Ask to offer a file, such as training data, in place of any with the same title."""
    downloads.check_title(phase, title)
    options = {"title": title, "holds_gold": holds_gold, "size": file.size}
    return _ask(phase, Kind.DOWNLOAD, actor, options, file=file)


@transaction.atomic
def finish(change: DataChange, data: Contents | None, findings: dict[str, Any]) -> None:
    """Take what the job has prepared. It is applied, unless it has a danger or was discarded meanwhile."""
    change = _locked(change)
    if change.status != Status.PREPARING:
        return
    change.status, change.contents, change.findings = Status.HELD, data or {}, findings
    change.save()
    try:
        _check_applicable(change)
    except Conflict as conflict:
        _end(change, Status.FAILED, conflict.message)
        return
    if not effects.dangers(change):
        _apply(change, change.actor)


@transaction.atomic
def fail(change: DataChange, errors: str) -> None:
    change = _locked(change)
    if change.status == Status.PREPARING:
        _end(change, Status.FAILED, errors)


@transaction.atomic
def apply(change: DataChange, *, seen: Seen | None = None, actor: User | None) -> DataChange:
    """Put a held change in force. `seen` is what the organizer saw of `effects.shown`."""
    change = _locked(change)
    if change.status != Status.HELD:
        raise Conflict(_state_of(change))
    _check_applicable(change)
    preconditions.check(seen, effects.shown(change))
    _apply(change, actor)
    return change


@transaction.atomic
def discard(change: DataChange, *, actor: User | None) -> None:
    """End an open change, or put a failed one out of the way."""
    change = _locked(change)
    if change.status in (Status.APPLIED, Status.DISCARDED):
        raise Conflict(_state_of(change))
    _end(change, Status.DISCARDED, "It was discarded, and nothing changed.")
    summary = f"“{change}” was discarded in {change.phase.name}."
    audit.record(change.phase.task, actor, "discard", summary, about=change.phase)


def under_way(phase: Phase) -> DataChange | None:
    """The open change of the phase's gold. There is at most one."""
    return phase.data_changes.filter(status__in=DataChange.OPEN).exclude(kind=Kind.DOWNLOAD).first()


def _ask(
    phase: Phase,
    kind: DataChange.Kind,
    actor: User | None,
    options: dict[str, Any],
    *,
    file: "File[bytes] | None" = None,
    reparsed: "File[bytes] | None" = None,
    data: Contents | None = None,
) -> DataChange:
    change = DataChange(phase=phase, kind=kind, actor=actor, options=options, contents=data or {})
    with transaction.atomic():
        # Refuse before a file is stored.
        _lock_for(change)
    if file:
        change.file, options["file_name"] = files.put_blob(file), file.name or "upload.zip"
    if reparsed:
        change.reparsed, options["reparsed_name"] = files.put_blob(reparsed), reparsed.name or "input.zip"
    with transaction.atomic():
        _lock_for(change)
        change.base = contents.version(phase)
        change.save()
        background.request("data", task=phase.task, change=change.pk)
    return change


def _lock_for(change: DataChange) -> None:
    if change.kind == Kind.DOWNLOAD:
        lock_phase(change.phase)
    elif other := under_way(lock_unpublished(change.phase)):
        raise Conflict(
            f"Another change of this phase's data is under way: “{other}”. Apply or discard that one first, "
            "under “Changes of data” on the phase's page."
        )


def _locked(change: DataChange) -> DataChange:
    """The change as it is now. Its phase's row is its lock."""
    return lock_phase(change.phase).data_changes.get(pk=change.pk)


def _state_of(change: DataChange) -> str:
    if change.status == Status.PREPARING:
        return "This change is still being prepared."
    if change.status == Status.FAILED:
        return "This change has failed."
    return f"This change has already been {change.status}."


def _check_applicable(change: DataChange) -> None:
    if change.kind == Kind.DOWNLOAD:
        return
    phase = lock_unpublished(change.phase)
    if contents.version(phase) != change.base:
        raise Conflict(f"The data of {phase.name} has changed since this was asked for. Ask for it again.")
    if not change.contents["datasets"]:
        _check_needs_no_dataset(phase)
    rules.check(phase, change.contents["datasets"])


def _check_needs_no_dataset(phase: Phase) -> None:
    if phase.runs.exists():
        raise Conflict(f"{phase.name} has scored runs, so it needs a dataset. Upload another first.")


def _apply(change: DataChange, actor: User | None) -> None:
    phase = change.phase
    if change.kind == Kind.DOWNLOAD:
        _end(
            change,
            Status.APPLIED,
            downloads.offer_file(phase, blob=change.file, **change.options, actor=actor),
        )
        return
    old, new = contents.contents_of(phase), change.contents
    changed = effects.differences(old["datasets"], new["datasets"])
    summary = f"{_deed(change)} {effects.in_words(changed)}"
    rules.fit_primary(phase, new["datasets"], actor)
    contents.install(phase, new)
    contents.remember(phase, old, new, summary)
    offers.for_data(phase, contents.texts(old["datasets"]), contents.texts(new["datasets"]))
    sizes = [audit.Change(f"Words of {d.name}", d.before.get("words"), d.after.get("words")) for d in changed]
    audit.record(phase.task, actor, change.kind, summary, about=phase, changes=sizes)
    theirs = {later: contents.contents_of(later) for later in phase.post_evaluations.all()}
    followers = post_evaluation.pass_on(phase, actor=actor)
    for later in theirs.keys() & followers:
        contents.remember(later, theirs[later], new, summary)
    if followers:
        summary += f" This holds for {', '.join(follower.name for follower in followers)} too."
    _end(change, Status.APPLIED, summary)


def _deed(change: DataChange) -> str:
    name, options = change.phase.name, change.options
    if change.kind == Kind.REMOVE:
        return f"A dataset was removed from {name}."
    if change.kind == Kind.RESTORE:
        return f"The data that {name} had at {options['until']} was restored."
    words = options["max_words"]
    cap = f", capped at {words:,} words with the seed {options['seed']}" if words else ""
    if change.kind == Kind.GOLD:
        return f"Gold was uploaded to {name}{cap}."
    return f"The data of {name} was prepared{cap}."


def _end(change: DataChange, status: DataChange.Status, outcome: str) -> None:
    change.status, change.outcome = status, outcome
    change.file, change.reparsed, change.contents = "", "", {}
    change.save()
