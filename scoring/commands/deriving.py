"""What `baseline` and `prepare` share: they derive files from others and write them to a folder."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from scoring.commands import reporting
from scoring.problems import Problem, Refused, refusal

if TYPE_CHECKING:
    from scoring.sources import Source


def run(command: Callable[[], None]) -> int:
    def guarded() -> int:
        try:
            command()
        except Refused as refused:
            print_problems(refused.problems)
            return 1
        return 0

    return reporting.run(guarded)


def print_problems(problems: Iterable[Problem]) -> None:
    from scoring.reports import Report

    reporting.print_findings(Report(problems=tuple(problems)))


def stem(source: "Source") -> str:
    return PurePosixPath(source.member or source.path.name).stem


def write_files(texts: Mapping[Path, str], sources: Iterable["Source"]) -> None:
    """Write nothing if that would replace one of the files that were read. Raises Refused."""
    read = [path for source in sources if (path := Path(source.name)).exists()]
    try:
        for path in texts:
            if path.exists() and any(map(path.samefile, read)):
                raise refusal(
                    "overwrite", str(path), "This would overwrite its own source. Name another folder."
                )
        for path, text in texts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
    except OSError as error:
        raise refusal("unwritable", str(path), f"This file cannot be written: {error.strerror}.") from error
