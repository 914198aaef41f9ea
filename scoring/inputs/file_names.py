"""Which file of an upload is the answer for which dataset."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from scoring.formats import MAIN_EXTENSIONS, Format, plain_name
from scoring.problems import Problem, Severity

ARCHIVE_EXTENSIONS = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst", ".rar", ".7z")
# The path, and the name in messages, of standard input.
STDIN = Path("<stdin>")
_CANDIDATES_NAMED = 5


@dataclass(frozen=True, slots=True)
class Found:
    """Every dataset is in exactly one of `files` and `problems`."""

    files: dict[str, str]
    problems: dict[str, Problem]
    ignored: tuple[str, ...]


def is_archive(name: str) -> bool:
    """Whether the name is that of several files in one: `a.zip` and `a.tar.gz`, but not `a.conllu.gz`."""
    return plain_name(name).lower().endswith(ARCHIVE_EXTENSIONS)


def without_compressed_twins(names: Sequence[str]) -> list[str]:
    """Without each `x.conllu.gz` that has an `x.conllu` beside it, as `gzip -k` leaves them."""
    present = set(names)
    return [name for name in names if plain_name(name) == name or plain_name(name) not in present]


def dataset_name(file_name: str) -> str:
    """The file's name up to `-corefud`, else its stem. Folders may be written with either slash."""
    base = plain_name(_parts(file_name)[-1])
    marker = re.search("-corefud", base, re.IGNORECASE)
    if marker and marker.start():
        return base[: marker.start()]
    return base.rpartition(".")[0] or base


def is_stray(name: str) -> bool:
    """Whether this is the litter of an operating system or an editor: `__MACOSX`, `._x`, checkpoints."""
    return any(
        part.casefold() == "__macosx" or (part.startswith((".", "~$")) and part not in (".", ".."))
        for part in _parts(name)
    )


def is_data_file(name: str) -> bool:
    """Whether the name could be that of some dataset's file."""
    return Format.of_name(name) is not None and not is_stray(name)


def has_main_extension(name: str) -> bool:
    return plain_name(name).lower().endswith(MAIN_EXTENSIONS)


def find_answers(names: Iterable[str], datasets: Sequence[str]) -> Found:
    """Give each dataset its file, at any depth and in any letter case.

    The main extensions win over the others, and then plain wins over compressed.
    """
    by_folded_name = {_fold(dataset): dataset for dataset in datasets}
    candidates: dict[str, list[str]] = {dataset: [] for dataset in datasets}
    ignored = []
    for name in sorted(names):
        written = dataset_name(name)
        dataset = written if written in candidates else by_folded_name.get(_fold(written))
        if dataset is not None and is_data_file(name):
            candidates[dataset].append(name)
        else:
            ignored.append(name)
    for dataset, found in candidates.items():
        best = min(map(_rank, found), default=None)
        candidates[dataset] = [name for name in found if _rank(name) == best]
        ignored += [name for name in found if _rank(name) != best]
    files = {dataset: found[0] for dataset, found in candidates.items() if len(found) == 1}
    problems = {
        dataset: _ambiguous(dataset, found) if found else _missing(dataset, ignored)
        for dataset, found in candidates.items()
        if len(found) != 1
    }
    return Found(files, problems, tuple(sorted(ignored)))


def misnamed(dataset: str, ignored: Sequence[str]) -> tuple[Problem, ...]:
    """For a dataset that comes from a base: a warning if an ignored file looks like its new answer."""
    if not (near := _nearest(dataset, [name for name in ignored if is_data_file(name)])):
        return ()
    message = (
        f"'{near}' is not read, so the base's file stands in for {dataset}. "
        "If it is your new answer, name it after the dataset. If not, leave it out."
    )
    return (Problem(Severity.WARNING, "misnamed-file", "", None, message),)


def is_documentation(name: str) -> bool:
    return dataset_name(name).upper().startswith(("README", "LICENSE", "LICENCE"))


def skipped_gold(names: Iterable[str], chosen: Sequence[str]) -> list[Problem]:
    """A warning for each file that could be another dataset's gold, but for its format."""
    taken = {_fold(dataset_name(name)) for name in chosen}
    message = (
        "This file is left out, since gold is read in one format only. If it is a dataset's gold, "
        "give it separately."
    )
    return [
        Problem(Severity.WARNING, "skipped-file", name, None, message)
        for name in sorted(filter(is_data_file, names))
        if (format := Format.of_name(name)) and format.can_be_gold
        if _fold(dataset_name(name)) not in taken and not is_documentation(name)
    ]


def _rank(name: str) -> tuple[bool, bool]:
    return not has_main_extension(name), plain_name(name) != name


def _parts(name: str) -> list[str]:
    return name.replace("\\", "/").split("/")


def _fold(text: str) -> str:
    # macOS stores file names decomposed.
    return unicodedata.normalize("NFC", text).casefold().strip()


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, _fold(text)))


def _ambiguous(dataset: str, names: Sequence[str]) -> Problem:
    listed = ", ".join(f"'{name}'" for name in names[:_CANDIDATES_NAMED])
    if len(names) > _CANDIDATES_NAMED:
        listed += f" and {len(names) - _CANDIDATES_NAMED} more"
    message = f"Expected one file for {dataset}, found {len(names)}: {listed}. Keep only the one to score."
    return Problem(Severity.ERROR, "ambiguous-dataset", "", None, message)


def _missing(dataset: str, ignored: Sequence[str]) -> Problem:
    others = ", or ".join(
        dict.fromkeys(f.extension for f in Format if f.extension != Format.CONLLU.extension)
    )
    message = (
        f"Found no file for {dataset}. Expected a name such as {dataset}.conllu or "
        f"{dataset}-corefud-test.conllu (or {others}). {_hint(dataset, ignored)}"
    )
    return Problem(Severity.ERROR, "missing-dataset", "", None, message.strip())


def _hint(dataset: str, ignored: Sequence[str]) -> str:
    """Point at the ignored file that was most likely meant for the dataset."""
    visible = [name for name in ignored if not is_stray(name)]
    in_hidden_folder = [name for name in ignored if is_stray(name) and is_data_file(_parts(name)[-1])]
    near = _nearest(dataset, visible)
    if near and not is_archive(near):
        return f"If '{near}' is meant for it, rename that file."
    if packed := near or next((n for n in visible if is_archive(n)), None):
        return f"'{packed}' is itself an archive and is not opened: unpack it and zip the files directly."
    if hidden := _nearest(dataset, in_hidden_folder):
        return f"'{hidden}' is ignored because it is in a hidden folder."
    return ""


def _nearest(dataset: str, names: Sequence[str]) -> str | None:
    wanted = _letters(dataset)
    # The dataset may be named in the folder (`es_ancora/output.conllu`); answer files come before logs.
    containing = [name for name in names if wanted in _letters(name)]
    if containing:
        return max(containing, key=is_data_file)
    by_stem = {_letters(dataset_name(name)): name for name in names}
    close = get_close_matches(wanted, by_stem, n=1, cutoff=0.8)
    return by_stem[close[0]] if close else None
