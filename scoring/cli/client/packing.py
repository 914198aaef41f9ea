"""Making the zip to upload."""

import hashlib
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedRandom, BufferedReader
from pathlib import Path
from typing import BinaryIO

from scoring.cli.client.terminal import Failure, note, some_of
from scoring.formats import Format
from scoring.inputs.archives import open_folder
from scoring.inputs.file_names import find_answers, is_data_file, is_stray, misnamed
from scoring.inputs.zips import write_zip
from scoring.problems import Refused
from scoring.tables.render.terminal import plain


@dataclass(frozen=True, slots=True)
class Package:
    name: str
    file: BinaryIO
    sha256: str
    # The formats that the answer files' names tell; none if the zip cannot be listed.
    formats: frozenset[Format]


@contextmanager
def packed(path: Path, datasets: Sequence[str], *, has_base: bool = False) -> Iterator[Package]:
    """A zip goes as it is. Of a folder, only the answer files leave this machine."""
    if not path.is_dir() and not is_data_file(path.name):
        if not path.is_file():
            raise Failure(f"{path} is a pipe or a device. Expected a folder or a zip.")
        with path.open("rb") as file:
            yield _package(path.name, file, datasets)
        return
    with tempfile.TemporaryFile() as file:
        try:
            if path.is_dir():
                folder = open_folder(path)
                chosen = _chosen(path, folder.names, datasets, has_base)
                write_zip(file, ((name, folder.read(name)) for name in chosen))
            else:
                [name] = _chosen(path, [plain(path.name)], datasets, has_base)
                write_zip(file, [(name, path.read_bytes())])
        except Refused as refused:
            raise Failure(str(refused)) from refused
        yield _package(f"{path.resolve().name}.zip", file, datasets)


def _answer_files(names: Sequence[str], datasets: Sequence[str]) -> list[str]:
    return sorted(set(names) - set(find_answers(names, datasets).ignored))


def _chosen(path: Path, names: Sequence[str], datasets: Sequence[str], has_base: bool) -> list[str]:
    found, chosen = find_answers(names, datasets), _answer_files(names, datasets)
    if not chosen:
        raise Failure(f"{path} holds no answer. {found.problems[datasets[0]].message}")
    if left_out := [name for name in found.ignored if not is_stray(name)]:
        note(f"Left out: {some_of(left_out)}")
    # The site will not see those names, so its messages cannot point at a misnamed file.
    for dataset, problem in find_answers(chosen, datasets).problems.items():
        if has_base and problem.code == "missing-dataset":
            # Nothing else would stop an attempt from being used on the old answer.
            if warnings := misnamed(dataset, found.ignored):
                raise Failure(f"{warnings[0].message} Nothing was sent.")
        elif found.problems[dataset] != problem:
            note(found.problems[dataset].message)
    return chosen


def _package(name: str, file: BufferedReader | BufferedRandom, datasets: Sequence[str]) -> Package:
    try:
        with zipfile.ZipFile(file) as archive:
            names = _answer_files(archive.namelist(), datasets)
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError):
        # The site says what is wrong with it.
        names = []
    formats = frozenset(format for entry in names if (format := Format.of_name(entry)))
    file.seek(0)
    return Package(plain(name), file, hashlib.file_digest(file, "sha256").hexdigest(), formats)
