"""Changing a phase's datasets. The slow work comes first; the switch is one short transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from leaderboard import audit
from leaderboard.errors import Conflict, Invalid
from leaderboard.locks import lock_unpublished
from leaderboard.models import Dataset, Phase
from leaderboard.organizing import downloads, labels
from leaderboard.organizing.gold_files import (
    NO_CAP,
    BadFiles,
    Cap,
    Ready,
    Source,
    collecting,
    describe,
    find_gold,
    make_ready,
    with_inputs,
)
from leaderboard.results import recording
from leaderboard.storage import corpora, datasets, files
from scoring.checking.answers import check_answer
from scoring.formats import Format
from scoring.formats.convert import write
from scoring.inputs.archives import Archive, open_archive
from scoring.problems import Problem, Refused, refusal


@dataclass(frozen=True, slots=True)
class Outcome:
    added: tuple[str, ...]
    changed: tuple[str, ...]
    unchanged: tuple[str, ...]
    warnings: tuple[str, ...]
    stale_runs: int

    @property
    def summary(self) -> str:
        groups = {"Added": self.added, "Replaced": self.changed, "Unchanged": self.unchanged}
        return " ".join(f"{verb}: {', '.join(sorted(names))}." for verb, names in groups.items() if names)


def upload_gold(
    phase: Phase,
    file: "File[bytes]",
    *,
    reparsed: "File[bytes] | None" = None,
    cap: Cap = NO_CAP,
    new_words: bool = False,
    actor: User | None,
) -> Outcome:
    """Add or replace the datasets in the zip, and leave the others. `new_words` lets their text change."""
    present = _present(phase)
    problems: list[Problem] = []
    sources = [_named_as_before(source, present) for source in find_gold(_open(file, "file"), problems)]
    if reparsed:
        sources = with_inputs(sources, _open(reparsed, "reparsed"), problems, for_all=False)
    ready = _check(phase, sources, present, problems, cap=cap, new_words=new_words, drop_forms=False)
    return _switch(phase, present, ready, actor, "gold", f"Gold was uploaded to {phase.name}{_told(cap)}.")


def prepare_data(
    phase: Phase,
    *,
    reparsed: "File[bytes] | None" = None,
    cap: Cap = NO_CAP,
    new_words: bool = False,
    actor: User | None,
) -> Outcome:
    """Cap the stored gold, drop the forms of its empty nodes, and derive every public file again."""
    present = _present(phase)
    if not present:
        raise Conflict(f"{phase.name} has no gold yet. Upload it first.")
    problems: list[Problem] = []
    sources = [Source(dataset.file_name, files.read_text(dataset.gold)) for dataset in present.values()]
    if reparsed:
        sources = with_inputs(sources, _open(reparsed, "reparsed"), problems, for_all=False)
    ready = _check(phase, sources, present, problems, cap=cap, new_words=new_words, drop_forms=True)
    summary = f"The data of {phase.name} was prepared{_told(cap)}."
    return _switch(phase, present, ready, actor, "prepare", summary)


def remove_dataset(dataset: Dataset, *, actor: User | None) -> Outcome:
    phase = dataset.phase
    present = _present(phase)
    if list(present) == [dataset.name] and phase.runs.exists():
        raise Conflict(f"{phase.name} has scored runs, so it needs a dataset. Upload another first.")
    summary = f"The dataset {dataset.name} was removed from {phase.name}."
    return _switch(phase, present, [], actor, "remove-dataset", summary, without=dataset.name)


def store(phase: Phase, ready: Ready) -> Dataset:
    """A new dataset takes its label and language from another phase, or else from its name."""
    is_new = not phase.datasets.filter(name=ready.name).exists()
    twin = Dataset.objects.filter(phase__task=phase.task, name=ready.name).first()
    dataset = datasets.store_dataset(phase, ready.file_name, gold=ready.gold, public_input=ready.input)
    if is_new:
        dataset.label = twin.label if twin else labels.guess_label(ready.name)
        dataset.language = twin.language if twin else labels.guess_language(ready.name)
        dataset.save(update_fields=["label", "language"])
    return dataset


def is_reparsed(dataset: Dataset) -> bool:
    """Whether the input has other tags and trees than gold."""
    derived = write(corpora.load(dataset.gold), Format.CONLLU, blind=True, zeros=False)
    return derived.encode() != files.read_text(dataset.input)


def _present(phase: Phase) -> dict[str, Dataset]:
    with transaction.atomic():
        # Refuse now, not after a minute of work.
        lock_unpublished(phase)
    return {dataset.name: dataset for dataset in phase.datasets.exclude(gold="")}


def _open(file: "File[bytes]", field: str) -> Archive:
    name = file.name or "gold.zip"
    try:
        # One corrected file needs no zipping.
        if Format.of_name(name) is Format.CONLLU:
            return _Single(name, file)
        return open_archive(file.open("rb"), name, limits=settings.FILE_LIMITS)  # type: ignore[arg-type]
    except Refused as refused:
        if refused.problems[0].code == "not-a-zip":
            # The reader's own advice is about answers.
            message = f"{name} is not a zip. Choose a zip of CoNLL-U files, or one .conllu file."
            raise Invalid(message, field=field) from None
        raise BadFiles(refused.problems, field=field) from None


class _Single(Archive):
    def __init__(self, name: str, file: "File[bytes]") -> None:
        super().__init__(settings.FILE_LIMITS)
        self.names, self._file = (name,), file

    def _stored(self, name: str) -> bytes:
        self._admit(name, self._file.size)
        return b"".join(self._file.chunks())


def _named_as_before(source: Source, present: dict[str, Dataset]) -> Source:
    """Answers are found in any letter case, so `ES_AnCora` must correct `es_ancora`, not stand beside it."""
    for name, dataset in present.items():
        if name != source.name and name.casefold() == source.name.casefold():
            return replace(source, path=dataset.file_name)
    return source


def _check(
    phase: Phase,
    sources: Sequence[Source],
    present: dict[str, Dataset],
    problems: list[Problem],
    *,
    cap: Cap,
    new_words: bool,
    drop_forms: bool,
) -> list[Ready]:
    ready = []
    for source in sources:
        with collecting(problems):
            made = make_ready(source, cap, drop_forms=drop_forms)
            if old := present.get(source.name):
                made = _succeeding(phase, old, made, has_input=bool(source.reparsed), new_words=new_words)
            ready.append(made)
    if problems:
        raise BadFiles(problems)
    return ready


def _succeeding(phase: Phase, old: Dataset, new: Ready, *, has_input: bool, new_words: bool) -> Ready:
    """The new files of a dataset, without losing its reparsed input or its answers by accident."""
    losses = []
    if not has_input and is_reparsed(old):
        try:
            kept = make_ready(Source(new.file_name, new.gold, _same_documents(old, new)))
        except Refused:
            losses.append("its reparsed input would give way to gold's own trees")
        else:
            new = replace(kept, warnings=new.warnings)
    if phase.runs.exists() and check_answer(new.input, "x.conllu", corpora.load(old.input)).corpus is None:
        losses.append("the answers already scored would no longer fit, and would count 0 when rescored")
    if losses and not new_words:
        message = (
            f"The words or documents differ from the present {old.name}, so {', and '.join(losses)}. "
            "If you capped it before, give the same cap and seed. Else tick “The text has changed”."
        )
        raise refusal("other-words", new.file_name, message)
    return new


def _same_documents(old: Dataset, new: Ready) -> bytes:
    """The stored input, less the documents that a cap has just left out."""
    wanted = {document.id for document in corpora.load(files.put_text(new.gold)).documents}
    stored = corpora.load(old.input)
    kept = tuple(document for document in stored.documents if document.id in wanted)
    return write(replace(stored, documents=kept or stored.documents), Format.CONLLU).encode()


def _switch(
    phase: Phase,
    present: dict[str, Dataset],
    ready: Sequence[Ready],
    actor: User | None,
    action: str,
    summary: str,
    *,
    without: str = "",
) -> Outcome:
    touched = {without, *(each.name for each in ready)}
    try:
        others = [downloads.as_offered(phase, old) for name, old in present.items() if name not in touched]
    except Refused as refused:
        raise BadFiles(refused.problems) from None
    zips = downloads.pack([*ready, *others])
    warm(ready)
    with transaction.atomic():
        lock_unpublished(phase)
        if recording.Signature.of(phase.datasets.all()) != recording.Signature.of(present.values()):
            raise Conflict(f"Someone else has just changed the data of {phase.name}. Try again.")
        phase.datasets.filter(name=without).delete()
        stored = [store(phase, each) for each in ready]
        downloads.offer(phase, zips)
        outcome = _outcome(phase, present, stored, ready)
        audit.record(phase.task, actor, action, f"{summary} {outcome.summary}".strip())
    return outcome


def warm(ready: Sequence[Ready]) -> None:
    """Store and measure the files before a transaction starts: on SQLite it holds up every upload."""
    for each in ready:
        gold = files.put_text(each.gold)
        datasets.statistics_of(gold)
        datasets.measurable_of(gold, files.put_text(each.input))


def _outcome(
    phase: Phase, present: dict[str, Dataset], stored: Sequence[Dataset], ready: Sequence[Ready]
) -> Outcome:
    before = {name: (old.gold, old.input) for name, old in present.items()}
    same = tuple(new.name for new in stored if before.get(new.name) == (new.gold, new.input))
    return Outcome(
        added=tuple(new.name for new in stored if new.name not in before),
        changed=tuple(new.name for new in stored if new.name in before and new.name not in same),
        unchanged=same,
        warnings=tuple(describe(problem) for each in ready for problem in each.warnings),
        stale_runs=recording.stale_runs(phase).count(),
    )


def _told(cap: Cap) -> str:
    return f", capped at {cap.max_words:,} words with the seed {cap.seed}" if cap.max_words else ""
