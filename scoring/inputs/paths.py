"""Pairing the files behind paths: single files, folders, zips and pipes."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from scoring.corpus.model import Corpus
from scoring.formats import Format
from scoring.formats.gold import read_gold
from scoring.inputs.archives import Archive, open_archive, open_folder
from scoring.inputs.file_names import (
    STDIN,
    dataset_name,
    find_answers,
    is_archive,
    is_data_file,
    skipped_gold,
    without_compressed_twins,
)
from scoring.limits import DEFAULT_LIMITS, MB
from scoring.problems import Problem, quote, refusal

# A `.json` file may be anything, such as a corpus's description, so it is the last resort.
GOLD_FORMATS = sorted((f for f in Format if f.can_be_gold), key=lambda format: format is Format.JSON)
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
# What lies here, such as /dev/stdin, is another file in a worker process.
_DESCRIPTORS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


@dataclass(frozen=True, slots=True)
class Location:
    """A file, a folder or a zip, or a member of the last two. Small enough to send to another process."""

    path: Path
    member: str | None = None
    copy: Path | None = None  # of a pipe, which can be read only once

    @property
    def name(self) -> str:
        return str(self.path / self.member if self.member else self.path)

    @property
    def is_collection(self) -> bool:
        """Whether it is a folder or an archive. Where the name does not tell, the first bytes do."""
        if self.member is not None:
            return False
        if self.path.is_dir() or is_archive(self.path.name):
            return True
        if is_data_file(self.path.name):
            return False
        with _reading(self.path), (self.copy or self.path).open("rb") as file:
            return file.read(4) in _ZIP_STARTS

    def holding(self, member: str) -> "Location":
        return replace(self, member=member)

    def read(self) -> bytes:
        if self.member is not None:
            with _opened(self) as archive:
                return archive.read(self.member)
        with _reading(self.path):
            return (self.copy or self.path).read_bytes()

    def corpus(self) -> Corpus:
        return read_gold(self.read(), self.name)


@contextmanager
def located(path: Path) -> Iterator[Location]:
    """The source at a path. A pipe's content is kept in a temporary file meanwhile. Raises Refused."""
    with _reading(path):
        is_stream = path == STDIN or (
            path.exists() and not path.is_dir() and (not path.is_file() or path.parent in _DESCRIPTORS)
        )
    if not is_stream:
        yield Location(path)
        return
    if path == STDIN and sys.stdin is None:
        raise refusal("unreadable-file", str(path), "Standard input is closed. Pipe a file in, or name one.")
    with TemporaryDirectory(prefix="corefboard-") as folder:
        copy = Path(folder, "pipe")
        with _reading(path), nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as stream:
            _keep(stream, copy, str(path))
        yield Location(path, copy=copy)


def _keep(stream: BinaryIO, copy: Path, name: str) -> None:
    chunk = stream.read(MB)
    is_zip = chunk.startswith(_ZIP_STARTS)
    limit = DEFAULT_LIMITS.max_unpacked_bytes if is_zip else DEFAULT_LIMITS.max_file_bytes
    with copy.open("wb") as file:
        while chunk:
            file.write(chunk)
            if file.tell() > limit:
                message = (
                    f"Expected at most {limit / MB:,.4g} MB, found more. See that this is the right file."
                )
                raise refusal("too-large", name, message)
            chunk = stream.read(MB)


def check_pairing(one: Location, other: Location) -> None:
    """Raises Refused if `one` is a piped file, which has no name to find its partner in `other` by."""
    if one.copy and not is_data_file(one.name) and not one.is_collection and other.is_collection:
        message = (
            f"A piped file has no name that tells which file of {other.name} goes with it. "
            "Name that file itself, or pipe a zip."
        )
        raise refusal("unnamed-dataset", one.name, message)


def datasets_in(source: Location) -> dict[str, Location]:
    """The files of gold or input, by dataset. Raises Refused."""
    if not source.is_collection:
        return {dataset_name(source.path.name): source}
    names = _of_first_format(names_in(source, GOLD_FORMATS))
    found = find_answers(names, sorted({dataset_name(name) for name in names}))
    for problem in found.problems.values():
        raise refusal("ambiguous-dataset", source.name, problem.message)
    return {dataset: source.holding(name) for dataset, name in found.files.items()}


def skipped_in(source: Location) -> list[Problem]:
    """Warnings about the gold that `datasets_in` leaves out. Raises Refused."""
    names = names_in(source, GOLD_FORMATS) if source.is_collection else []
    skipped = skipped_gold(names, _of_first_format(names))
    return [replace(problem, file=source.holding(problem.file).name) for problem in skipped]


def _of_first_format(names: Sequence[str]) -> list[str]:
    """Gold and input have one format, since a corpus's folder often holds conversions too."""
    by_format = ([name for name in names if Format.of_name(name) is format] for format in GOLD_FORMATS)
    return next(filter(None, by_format), [])


def names_in(source: Location, formats: Sequence[Format]) -> list[str]:
    """A folder's or a zip's files of these formats, at any depth. Raises Refused if it has none."""
    everything = without_compressed_twins([name for name in _names(source) if is_data_file(name)])
    if names := [name for name in everything if Format.of_name(name) in formats]:
        return names
    found = f"only files such as {quote(everything[0])}" if everything else "none"
    remedy = "Check the path."
    if Format.TEXT not in formats and everything:
        remedy = "Gold and input are needed in one of these formats, even for answers in plaintext."
    message = f"Expected {' or '.join(f.extension for f in formats)} files here, found {found}. {remedy}"
    raise refusal("no-datasets", source.name, message)


def files_for(
    source: Location, datasets: Sequence[str], *, as_input: bool = False
) -> tuple[dict[str, Location | Problem], tuple[str, ...]]:
    """Each dataset's file or the reason why it has none, and the names of the other files.

    Raises Refused if one file is given for several datasets.
    """
    if not source.is_collection:
        if len(datasets) > 1:
            message = f"Expected a folder or a zip for {len(datasets)} datasets, found one file."
            raise refusal("not-a-collection", source.name, message)
        return dict.fromkeys(datasets, source), ()
    names = _of_first_format(list(filter(is_data_file, _names(source)))) if as_input else _names(source)
    found = find_answers(names, datasets)
    files = {dataset: source.holding(name) for dataset, name in found.files.items()}
    return files | found.problems, found.ignored


def _names(source: Location) -> tuple[str, ...]:
    with _opened(source) as archive:
        return archive.names


@contextmanager
def _opened(source: Location) -> Iterator[Archive]:
    if source.path.is_dir():
        yield open_folder(source.path)
    else:
        with _reading(source.path), (source.copy or source.path).open("rb") as file:
            yield open_archive(file, str(source.path))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise refusal("unreadable-file", str(path), f"This file cannot be read: {error.strerror}.") from error
