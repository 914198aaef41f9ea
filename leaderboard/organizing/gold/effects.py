"""What a prepared change would do. A change that has a danger waits for an organizer."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.template.defaultfilters import filesizeformat

from leaderboard.models import DataChange, Dataset, Download, Phase
from leaderboard.organizing.download_kinds import GENERATED
from leaderboard.organizing.gold import rules
from leaderboard.organizing.gold.contents import Datasets, contents_of, texts
from leaderboard.organizing.wording import counted
from leaderboard.results.recording import Signature

_NAMED = 5


@dataclass(frozen=True, slots=True)
class Difference:
    """One dataset in two versions of the data. `before` and `after` are its statistics."""

    name: str
    verb: str
    before: dict[str, Any]
    after: dict[str, Any]


def differences(old: Datasets, new: Datasets) -> list[Difference]:
    """The datasets that are added, replaced or removed, by name."""
    before, after = texts(old), texts(new)
    return [
        Difference(
            name,
            "Added" if name not in old else "Removed" if name not in new else "Replaced",
            old.get(name, {}).get("statistics", {}),
            new.get(name, {}).get("statistics", {}),
        )
        for name in sorted(old.keys() | new.keys())
        if before.get(name) != after.get(name)
    ]


def in_words(changed: list[Difference]) -> str:
    """Such as "Added: cs_pdt. Replaced: en_gum, es_ancora."."""
    names = {verb: [d.name for d in changed if d.verb == verb] for verb in ("Added", "Replaced", "Removed")}
    told = " ".join(f"{verb}: {', '.join(group)}." for verb, group in names.items() if group)
    return told or "Gold and the input are as they were."


def gold_of_task(phase: Phase) -> QuerySet[Dataset]:
    return Dataset.objects.filter(phase__task=phase.task_id).exclude(gold="").select_related("phase")


def telling_downloads(phase: Phase) -> list[Download]:
    """Organizers' downloads that would give the phase's gold away if they held it."""
    added = Download.objects.filter(phase__task=phase.task_id).exclude(slug__in=GENERATED)
    return [each for each in added.select_related("phase") if _is_secret(phase, each.phase, each.holds_gold)]


def dangers(change: DataChange) -> list[str]:
    """Why an organizer must see the change before it takes effect, as things stand. Empty if harmless."""
    if change.kind == DataChange.Kind.DOWNLOAD:
        return list(_of_download(change))
    return list(_of_data(change, contents_of(change.phase)["datasets"], change.contents["datasets"]))


def shown(change: DataChange) -> dict[str, str]:
    """The dangers of a held change, as a precondition for applying it."""
    held = change.status == DataChange.Status.HELD
    return {f"Effect {number}": text for number, text in enumerate(dangers(change) if held else (), 1)}


def _of_data(change: DataChange, old: Datasets, new: Datasets) -> Iterator[str]:
    if change.kind == DataChange.Kind.RESTORE:
        yield "The earlier gold, inputs and downloads replace the present ones."
        yield from _about_results(change.phase, new)
    yield from rules.effects(change.phase, new)
    for download in telling_downloads(change.phase):
        if names := change.findings.get("given_away", {}).get(download.blob):
            yield (
                f"The download “{download}” of {download.phase.name} holds the new gold of "
                f"{', '.join(names)}, so that gold will be no secret."
            )
    changed = {each.name: each for each in differences(old, new)}
    for name, each in changed.items():
        whole = change.findings.get("words_before_cap", {}).get(name, 0)
        kept, now = each.after.get("words", 0), each.before.get("words", 0)
        if each.verb == "Removed":
            yield f"{name} is removed, with its {now:,} words. It leaves the downloads and the averages."
        # A cap that gives the present size again is the one that was seen before.
        elif kept < whole and kept != now:
            cap = f"The cap of {change.options['max_words']:,} words"
            yield f"{cap} drops {_share(whole - kept, whole)} of {name}: {kept:,} of {whole:,} words stay."
        elif kept < now:
            yield f"{name} loses {_share(now - kept, now)} of its words: {kept:,} of {now:,} stay."
        if each.verb == "Added" and old:
            yield (
                f"{name} is a new dataset. An upload without an answer to it is rejected, and runs "
                f"already scored count 0 for it when rescored.{_mistaken_for(name, old, new)}"
            )


def _about_results(phase: Phase, new: Datasets) -> Iterator[str]:
    restored = Signature.of(Dataset(name=n, gold=f["gold"], input=f["input"]) for n, f in new.items())
    signed = phase.runs.filter(result__citation="").values_list("result__signed", flat=True)
    if other := sum((s.get("gold"), s.get("input")) != (restored.gold, restored.input) for s in signed):
        yield f"{counted(other, 'result')} from other data will be stale until you rescore the phase."


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if part * 100 >= whole else "under 1%"


def _mistaken_for(name: str, old: Datasets, new: Datasets) -> str:
    for other, fields in old.items():
        is_alike = fields["input"] == new[name]["input"] or other.casefold() in name.casefold()
        if is_alike and other in new:
            return f" To correct {other} instead, discard this and name the file {fields['file_name']}."
    return ""


def _of_download(change: DataChange) -> Iterator[str]:
    phase, options, findings = change.phase, change.options, change.findings
    if earlier := phase.downloads.filter(title=options["title"]).first():
        yield (
            f"It replaces the download “{earlier.title}”, which is {earlier.file_name} "
            f"({filesizeformat(earlier.size)}). To offer both, discard this and choose another title."
        )
    for dataset in gold_of_task(phase):
        if dataset.gold in findings.get("gold", {}) and _is_secret(
            dataset.phase, phase, options["holds_gold"]
        ):
            documents, member = findings["gold"][dataset.gold]
            is_wider = _is_wider(phase, dataset.phase)
            kind, who = ("restricted", phase.audience) if is_wider else ("secret", "participants")
            yield (
                f"{member} holds the {kind} gold of {dataset.name} in {dataset.phase.name} "
                f"({counted(documents, 'document')}). {who.capitalize()} could download it."
            )
    secrets = any(_is_secret(other, phase, options["holds_gold"]) for other in phase.task.phases.all())
    if secrets and (unread := findings.get("unread")):
        more = f" and {len(unread) - _NAMED} more" if len(unread) > _NAMED else ""
        yield f"{', '.join(unread[:_NAMED])}{more} could not be searched for secret gold. Check it yourself."


def _is_wider(offering: Phase, owner: Phase) -> bool:
    return offering.present_access.narrowness < owner.present_access.narrowness


def _is_secret(owner: Phase, offering: Phase, marked: bool) -> bool:
    """Whether a download of `offering` would show the gold of `owner` sooner or wider than `owner` does."""
    if _is_wider(offering, owner):
        return True
    if marked and offering.pk in (owner.pk, owner.source_id):
        return False
    return not owner.gold_public or (not owner.has_opened and owner.opens > offering.opens)
