"""Pairing the files of paths on disk: single files, folders and zips."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from scoring.archives import Archive, open_archive, open_folder
from scoring.corpus import Corpus
from scoring.files import ARCHIVE_EXTENSIONS, dataset_name, find_answers, is_data_file
from scoring.formats import Format
from scoring.formats.conllu import read_corpus
from scoring.problems import Problem, quote, refusal

_FLAT = (Format.TEXT.extension, Format.JSON.extension)


@dataclass(frozen=True, slots=True)
class Source:
    """A file, or a member of a folder or zip. Small enough to send to another process."""

    path: Path
    member: str | None = None

    @property
    def name(self) -> str:
        return str(self.path / self.member if self.member else self.path)

    def read(self) -> bytes:
        if self.member is not None:
            with _opened(self.path) as archive:
                return archive.read(self.member)
        with _reading(self.path):
            return self.path.read_bytes()

    def corpus(self) -> Corpus:
        return read_corpus(self.read(), self.name)


def is_collection(path: Path) -> bool:
    return path.is_dir() or path.name.lower().endswith(ARCHIVE_EXTENSIONS)


def datasets_in(path: Path) -> dict[str, Source]:
    """The CoNLL-U files of gold or input, by dataset. Raises Refused."""
    if not is_collection(path):
        return {dataset_name(path.name): Source(path)}
    names = names_in(path, [Format.CONLLU])
    found = find_answers(names, sorted({dataset_name(name) for name in names}))
    for problem in found.problems.values():
        raise refusal("ambiguous-dataset", str(path), problem.message)
    return {dataset: Source(path, name) for dataset, name in found.files.items()}


def names_in(path: Path, formats: Sequence[Format]) -> list[str]:
    """A folder's or a zip's files of these formats, at any depth. Raises Refused if it has none."""
    extensions = tuple(format.extension for format in formats)
    everything = [name for name in _names(path) if is_data_file(name)]
    if names := [name for name in everything if name.lower().endswith(extensions)]:
        return names
    found = f"only files such as {quote(everything[0])}" if everything else "none"
    remedy = "Check the path."
    if Format.TEXT not in formats and any(name.lower().endswith(_FLAT) for name in everything):
        remedy = "Gold and input are needed in CoNLL-U, even for answers in plaintext or JSON."
    message = f"Expected {' or '.join(extensions)} files here, found {found}. {remedy}"
    raise refusal("no-datasets", str(path), message)


def files_for(
    path: Path, datasets: Sequence[str], *, conllu_only: bool = False
) -> tuple[dict[str, Source | Problem], tuple[str, ...]]:
    """Each dataset's file or the reason why it has none, and the names of the other files."""
    if not is_collection(path):
        return dict.fromkeys(datasets, Source(path)), ()
    names = _names(path)
    found = find_answers(_conllu_only(names) if conllu_only else names, datasets)
    return {
        dataset: Source(path, name) for dataset, name in found.files.items()
    } | found.problems, found.ignored


def _conllu_only(names: Sequence[str]) -> list[str]:
    return [name for name in names if name.lower().endswith(Format.CONLLU.extension)]


def _names(path: Path) -> tuple[str, ...]:
    with _opened(path) as archive:
        return archive.names


@contextmanager
def _opened(path: Path) -> Iterator[Archive]:
    if path.is_dir():
        yield open_folder(path)
    else:
        with _reading(path), path.open("rb") as file:
            yield open_archive(file, str(path))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise refusal("unreadable-file", str(path), f"This file cannot be read: {error.strerror}.") from error
