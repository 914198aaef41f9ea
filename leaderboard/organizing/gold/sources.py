"""An organizer's gold and input files, found in a zip or a folder and stored one by one."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from django.conf import settings

from leaderboard.errors import Invalid
from leaderboard.storage import files
from scoring.formats import Format
from scoring.inputs.archives import Archive, open_archive, open_folder
from scoring.inputs.file_names import (
    dataset_name,
    find_answers,
    is_data_file,
    skipped_gold,
    without_compressed_twins,
)
from scoring.problems import Problem, Refused, Severity, quote, refusal

# Dataset names go into addresses, zips and table headers.
_USABLE_NAME = re.compile(r"\w[\w .+-]{0,99}")


class BadFiles(Invalid):
    """Every error in the files, a line each."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        errors = (problem for problem in problems if problem.severity is Severity.ERROR)
        super().__init__("\n".join(map(describe, errors)), code="bad-files")


def warnings_unless_bad(problems: Sequence[Problem]) -> list[str]:
    """Raises BadFiles if any of them is an error."""
    if any(problem.severity is Severity.ERROR for problem in problems):
        raise BadFiles(problems)
    return list(map(describe, problems))


def describe(problem: Problem) -> str:
    place = f"{problem.file}, line {problem.line}" if problem.line else problem.file
    return f"{place}: {problem.message}" if place else problem.message


@dataclass(frozen=True, slots=True)
class Source:
    """One dataset's files as they came. `gold` and `reparsed` are digests of stored texts."""

    path: str
    gold: str
    reparsed: str = ""
    reparsed_path: str = ""

    @property
    def name(self) -> str:
        return dataset_name(self.path)


@dataclass(frozen=True, slots=True)
class Uploaded:
    blob: str
    name: str


def unpack(
    gold: Uploaded | None, reparsed: Uploaded | None, present: Mapping[str, Source]
) -> tuple[list[Source], list[Problem]]:
    """The uploaded datasets, or without `gold` the present ones, each with its reparsed input if any."""
    problems: list[Problem] = []
    sources = [] if gold else list(present.values())
    with collecting(problems):
        if gold:
            with files.open_blob(gold.blob) as file:
                found = find_gold(open_data(file, gold.name), problems)
            sources = [_named_as_before(source, present) for source in found]
        if reparsed:
            with files.open_blob(reparsed.blob) as file:
                sources = with_inputs(sources, open_data(file, reparsed.name), problems, for_all=False)
    return sources, problems


def on_disk(gold: Path, reparsed: Path | None) -> tuple[list[Source], list[Problem]]:
    """The datasets in a folder, a zip or one file. With `reparsed`, each must have its input there."""
    problems: list[Problem] = []
    found = []
    with ExitStack() as stack, collecting(problems):
        found = find_gold(_open_path(gold, stack), problems)
        if reparsed:
            found = with_inputs(found, _open_path(reparsed, stack), problems)
    return found, problems


def _open_path(path: Path, stack: ExitStack) -> Archive:
    if path.is_dir():
        return open_folder(path, limits=settings.FILE_LIMITS)
    return open_data(stack.enter_context(path.open("rb")), path.name)


@contextmanager
def collecting(problems: list[Problem]) -> Iterator[None]:
    """Note a file's refusal and go on, so that one round shows everything that needs fixing."""
    try:
        yield
    except Refused as refused:
        problems += refused.problems


def find_gold(archive: Archive, problems: list[Problem]) -> list[Source]:
    """One source for each gold file, at any depth."""
    paths: dict[str, list[str]] = {}
    chosen = _gold_files(archive)
    problems += skipped_gold(archive.names, chosen)
    for path in chosen:
        paths.setdefault(dataset_name(path).casefold(), []).append(path)
    if not paths:
        held = ", ".join(map(quote, archive.names[:5])) or "nothing"
        message = f"Expected gold files such as es_ancora-corefud-dev.conllu or news.conll, found {held}."
        problems.append(Problem(Severity.ERROR, "no-gold", "", None, message))
    sources = []
    for path, *others in paths.values():
        with collecting(problems):
            _check_name(path, others)
            sources.append(Source(path, files.put_text(archive.read(path))))
    return sources


def with_inputs(
    sources: Sequence[Source], archive: Archive, problems: list[Problem], *, for_all: bool = True
) -> list[Source]:
    """The sources with their reparsed inputs. Unless `for_all`, a dataset may go without."""
    found = find_answers(_conllu_files(archive), [source.name for source in sources])
    for name, problem in found.problems.items():
        if problem.code != "missing-dataset":
            problems.append(problem)
        elif for_all or not found.files:
            message = f"Found no input for {name}. Expected a file such as {name}.conllu."
            problems.append(replace(problem, message=message))
    for path in found.ignored if not for_all else ():
        message = "This input belongs to no dataset here. Rename it or leave it out."
        problems.append(Problem(Severity.ERROR, "unknown-dataset", path, None, message))
    paired = []
    for source in sources:
        with collecting(problems):
            own = found.files.get(source.name, "")
            paired.append(
                replace(source, reparsed=own and files.put_text(archive.read(own)), reparsed_path=own)
            )
    return paired


def open_data(file: BinaryIO, name: str) -> Archive:
    """A zip, or one file, which needs no zipping."""
    if (format := Format.of_name(name)) and format.can_be_gold:
        return _Single(name, file)
    try:
        return open_archive(file, name, limits=settings.FILE_LIMITS)
    except Refused as refused:
        if refused.problems[0].code != "not-a-zip":
            raise
        # The reader's own advice is about answers.
        message = f"{name} is not a zip. Choose a zip, or one .conllu, .conll or .jsonl file."
        raise refusal("not-a-zip", "", message) from None


class _Single(Archive):
    def __init__(self, name: str, file: BinaryIO) -> None:
        super().__init__(settings.FILE_LIMITS)
        self.names, self._file = (name,), file

    def _stored(self, name: str, most: int) -> bytes:
        data = self._file.read()
        self._admit(name, len(data), most)
        return data


def _named_as_before(source: Source, present: Mapping[str, Source]) -> Source:
    """Answers are found in any letter case, so `ES_AnCora` must correct `es_ancora`, not stand beside it."""
    for name, old in present.items():
        if name != source.name and name.casefold() == source.name.casefold():
            return replace(source, path=old.path)
    return source


def _conllu_files(archive: Archive) -> list[str]:
    names = filter(is_data_file, without_compressed_twins(archive.names))
    return [name for name in names if Format.of_name(name) is Format.CONLLU]


def _gold_files(archive: Archive) -> list[str]:
    """Corpora come with notes and metadata, so other formats count only without CoNLL-U, and .json last."""
    names = filter(is_data_file, without_compressed_twins(archive.names))
    found = {name: format for name in names if (format := Format.of_name(name)) and format.can_be_gold}
    return _conllu_files(archive) or [name for name in found if found[name] is not Format.JSON] or [*found]


def _check_name(path: str, others: Sequence[str]) -> None:
    name = dataset_name(path)
    if others:
        message = f"Expected one gold file for {name}, found {', '.join(others)} too. Keep only one."
        raise refusal("ambiguous-dataset", path, message)
    if not _USABLE_NAME.fullmatch(name) or len(re.split(r"[/\\]", path)[-1]) > 200:
        message = f"{quote(name)} cannot name a dataset. Use at most 100 letters, digits, _ and -."
        raise refusal("dataset-name", path, message)
