"""Where the files that a command makes go: to disk, or to standard output."""

import io
import sys
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from scoring.cli.arguments import STDOUT
from scoring.formats import plain_name
from scoring.formats.compression import packed
from scoring.inputs.file_names import STDIN
from scoring.inputs.paths import Location
from scoring.problems import refusal


def file_name(source: Location) -> PurePosixPath:
    """The name that the source gives to what is derived from it, within a folder."""
    return PurePosixPath(plain_name(source.member or ("stdin" if source.path == STDIN else source.path.name)))


def write_files(texts: Mapping[Path, str], sources: Iterable[Location]) -> None:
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
            path.write_bytes(packed(text.encode(), path.suffix))
    except OSError as error:
        raise refusal("unwritable", str(path), f"This file cannot be written: {error.strerror}.") from error


def print_text(text: str) -> None:
    sys.stdout.buffer.write(text.encode())


def print_zip(texts: Mapping[Path, str]) -> None:
    """Write the files of the folder STDOUT to standard output, as one zip. Raises Refused."""
    if sys.stdout.isatty():
        message = "Several files go to standard output as a zip, which a terminal cannot show. Redirect it."
        raise refusal("unwritable", str(STDOUT), message)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in texts.items():
            archive.writestr(path.relative_to(STDOUT).as_posix(), text)
    sys.stdout.buffer.write(content.getbuffer())
