"""The slow part of a change: it directs the reading and packing, and writes nothing to the database."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, Protocol, TypeVar

from leaderboard.errors import Invalid
from leaderboard.models import DataChange, Phase
from leaderboard.organizing.download_kinds import KINDS, pack
from leaderboard.organizing.gold import effects, rules
from leaderboard.organizing.gold.contents import Contents, Datasets, contents_of
from leaderboard.organizing.gold.preparing import Cap, Order, inspect_dataset, prepare_dataset
from leaderboard.organizing.gold.search import search
from leaderboard.organizing.gold.sources import (
    Source,
    Uploaded,
    describe,
    unpack,
    warnings_unless_bad,
)

T = TypeVar("T")
Kind = DataChange.Kind
Findings = dict[str, Any]


class Runner(Protocol):
    def __call__(
        self, function: Callable[..., T], calls: Sequence[tuple[Any, ...]], later: int = 0
    ) -> list[T]:
        """The function's result for each tuple of arguments. `later` more calls will follow these."""


def in_this_process(function: Callable[..., T], calls: Sequence[tuple[Any, ...]], later: int = 0) -> list[T]:
    return [function(*arguments) for arguments in calls]


def prepare_change(change: DataChange, run: Runner) -> tuple[Contents | None, Findings]:
    """The data as it will be after the change, if that is other, and what was found. Raises Invalid."""
    if change.kind == Kind.DOWNLOAD:
        golds = sorted({dataset.gold for dataset in effects.gold_of_task(change.phase)})
        (found,) = run(search, [(change.file, change.options["file_name"], golds)])
        return None, asdict(found)
    datasets = contents_of(change.phase)["datasets"]
    findings: Findings = {}
    if change.kind == Kind.RESTORE:
        datasets = change.contents["datasets"]
    elif change.kind == Kind.REMOVE:
        datasets.pop(change.options["dataset"], None)
    else:
        made, findings = _prepared(change, datasets, run)
        datasets |= made
    findings["given_away"] = _given_away(change.phase, datasets, run)
    datasets = _inspected(datasets, run)
    if downloads := change.contents.get("downloads") if change.kind == Kind.RESTORE else None:
        return Contents(datasets=datasets, downloads=downloads), findings
    return packed(datasets, run), findings


def packed(datasets: Datasets, run: Runner) -> Contents:
    """Prepared datasets with the downloads that are made of them. Raises Invalid."""
    if not datasets:
        return Contents(datasets={}, downloads=[])
    theirs = rules.of(datasets)
    ordered = [fields | fields["prepared"]["texts"] for _, fields in sorted(datasets.items())]
    kinds = [kind for kind in KINDS if all(kind.part in each for each in ordered)]
    members = [([(kind.member(each["file_name"]), each[kind.part]) for each in ordered],) for kind in kinds]
    downloads = [
        {"slug": kind.slug, "title": kind.title_under(theirs), "blob": blob, "size": size}
        | {"holds_gold": kind.holds_gold, "position": position}
        for position, (kind, (blob, size)) in enumerate(zip(kinds, run(pack, members), strict=True))
    ]
    return Contents(datasets=datasets, downloads=downloads)


def _prepared(change: DataChange, present: Datasets, run: Runner) -> tuple[Datasets, Findings]:
    options = change.options
    gold = Uploaded(change.file, options["file_name"]) if change.file else None
    reparsed = Uploaded(change.reparsed, options["reparsed_name"]) if change.reparsed else None
    stored = {name: Source(fields["file_name"], fields["gold"]) for name, fields in present.items()}
    ((sources, problems),) = run(unpack, [(gold, reparsed, stored)], later=len(KINDS))
    has_runs = change.phase.runs.exists()
    orders = [
        Order(
            source,
            Cap(options["max_words"], options["seed"]),
            drop_forms=change.kind == Kind.PREPARE,
            old=(old["gold"], old["input"]) if (old := present.get(source.name)) else None,
            has_runs=has_runs,
            new_words=options["new_words"],
        )
        for source in sources
    ]
    made = run(prepare_dataset, [(order,) for order in orders], later=len(KINDS))
    skipped = warnings_unless_bad([*problems, *(error for each in made for error in each.errors)])
    findings = {
        "warnings": [*skipped, *(describe(warning) for each in made for warning in each.warnings)],
        "words_before_cap": {each.name: each.words_before_cap for each in made},
    }
    return {each.name: each.fields for each in made}, findings


def _given_away(phase: Phase, datasets: Datasets, run: Runner) -> dict[str, list[str]]:
    """The datasets whose new gold is in an organizer's download, by the digest of that file."""
    present = set(phase.datasets.values_list("gold", flat=True))
    new = {name: fields["gold"] for name, fields in datasets.items() if fields["gold"] not in present}
    blobs = sorted({download.blob for download in effects.telling_downloads(phase)}) if new else []
    found = run(search, [(blob, "download", list(new.values())) for blob in blobs], later=len(KINDS))
    return {
        blob: [name for name, gold in new.items() if gold in each.gold]
        for blob, each in zip(blobs, found, strict=True)
    }


def _inspected(datasets: Datasets, run: Runner) -> Datasets:
    lacking = {name: fields for name, fields in datasets.items() if "texts" not in fields["prepared"]}
    found = run(inspect_dataset, [(f["gold"], f["input"]) for f in lacking.values()], later=len(KINDS))
    filled = {name: lacking[name] | fields for name, fields in zip(lacking, found, strict=True)}
    if faults := [
        f"{n}: {f['prepared']['fault']}" for n, f in filled.items() if "texts" not in f["prepared"]
    ]:
        raise Invalid("\n".join(faults))
    return datasets | filled
