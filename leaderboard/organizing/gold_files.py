"""An organizer's gold and input files, found in a zip or a folder, checked and prepared."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from django.conf import settings

from leaderboard.errors import Invalid
from scoring.checking.answers import check_answer
from scoring.formats import Format, plain_name
from scoring.formats.conllu.reader import read_corpus
from scoring.formats.decoding import decode
from scoring.inputs.archives import Archive
from scoring.inputs.file_names import (
    dataset_name,
    find_answers,
    is_data_file,
    without_compressed_twins,
)
from scoring.preparation import prepare
from scoring.problems import Problem, Refused, Severity, quote, refusal

# Dataset names go into addresses, zips and table headers.
_USABLE_NAME = re.compile(r"\w[\w .+-]{0,99}")
HEADLESS_GOLD = (
    "Gold has mentions of several words that name no head. For plaintext and JSON answers, and uploads that "
    "have their heads derived, these heads come from the input's trees. For any other CoNLL-U answer the "
    "first word counts as gold's head, which can cost many points under head and partial match. Write heads "
    "into gold, or tell participants to have heads derived."
)


class BadFiles(Invalid):
    """Every error in the files, a line each."""

    def __init__(self, problems: Iterable[Problem], *, field: str = "") -> None:
        errors = (problem for problem in problems if problem.severity is Severity.ERROR)
        super().__init__("\n".join(map(describe, errors)), code="bad-files", field=field)


def describe(problem: Problem) -> str:
    place = f"{problem.file}, line {problem.line}" if problem.line else problem.file
    return f"{place}: {problem.message}" if place else problem.message


@dataclass(frozen=True, slots=True)
class Source:
    """One dataset's files as they came."""

    path: str
    gold: bytes
    reparsed: bytes | None = None
    reparsed_path: str = ""

    @property
    def name(self) -> str:
        return dataset_name(self.path)


@dataclass(frozen=True, slots=True)
class Cap:
    """Keep randomly chosen whole documents, up to `max_words` words a dataset."""

    max_words: int | None = None
    seed: int = 0


NO_CAP = Cap()


@dataclass(frozen=True, slots=True)
class Ready:
    """One dataset's checked files. All but `gold` are public."""

    file_name: str
    gold: bytes
    input: bytes
    text: bytes
    json: bytes
    baseline_zeros: bytes
    baseline: bytes
    warnings: tuple[Problem, ...] = ()

    @property
    def name(self) -> str:
        return dataset_name(self.file_name)


@contextmanager
def collecting(problems: list[Problem]) -> Iterator[None]:
    """Note a file's refusal and go on, so that one round shows everything that needs fixing."""
    try:
        yield
    except Refused as refused:
        problems += refused.problems


def find_gold(archive: Archive, problems: list[Problem]) -> list[Source]:
    """One source for each CoNLL-U file, at any depth."""
    paths: dict[str, list[str]] = {}
    for path in _conllu_files(archive):
        paths.setdefault(dataset_name(path).casefold(), []).append(path)
    if not paths:
        held = ", ".join(map(quote, archive.names[:5])) or "nothing"
        message = f"Expected gold files such as es_ancora-corefud-dev.conllu, found {held}."
        problems.append(Problem(Severity.ERROR, "no-gold", "", None, message))
    sources = []
    for path, *others in paths.values():
        with collecting(problems):
            _check_name(path, others)
            sources.append(Source(path, archive.read(path)))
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
            own = found.files.get(source.name)
            paired.append(replace(source, reparsed=archive.read(own), reparsed_path=own) if own else source)
    return paired


def make_ready(source: Source, cap: Cap = NO_CAP, *, drop_forms: bool = False) -> Ready:
    """Check gold as an answer is checked, and derive the public files. Raises Refused."""
    limits = settings.FILE_LIMITS
    corpus = read_corpus(source.gold, source.path, limits=limits)
    checked = check_answer(source.gold, source.path, corpus, formats=(Format.CONLLU,), limits=limits)
    if checked.corpus is None:
        raise Refused(checked.problems)
    try:
        prepared = prepare(
            source.gold, source.path, max_words=cap.max_words, seed=cap.seed, reparsed=source.reparsed
        )
    except Refused as refused:
        raise Refused(_about_input(problem, source) for problem in refused.problems) from None
    gold = prepared.gold if drop_forms or cap.max_words else decode(source.gold, source.path)
    texts = (gold, prepared.input, prepared.text, prepared.json, prepared.baseline_zeros, prepared.baseline)
    gold_file, input_file, text, json, baseline_zeros, baseline = (text.encode() for text in texts)
    warnings = tuple(dict.fromkeys(map(_for_organizers, [*checked.problems, *prepared.problems])))
    file_name = plain_name(re.split(r"[/\\]", source.path)[-1])
    return Ready(file_name, gold_file, input_file, text, json, baseline_zeros, baseline, warnings)


def _conllu_files(archive: Archive) -> list[str]:
    names = filter(is_data_file, without_compressed_twins(archive.names))
    return [name for name in names if Format.of_name(name) is Format.CONLLU]


def _check_name(path: str, others: Sequence[str]) -> None:
    name = dataset_name(path)
    if others:
        message = f"Expected one gold file for {name}, found {', '.join(others)} too. Keep only one."
        raise refusal("ambiguous-dataset", path, message)
    if not _USABLE_NAME.fullmatch(name) or len(re.split(r"[/\\]", path)[-1]) > 200:
        message = f"{quote(name)} cannot name a dataset. Use at most 100 letters, digits, _ and -."
        raise refusal("dataset-name", path, message)


def _for_organizers(problem: Problem) -> Problem:
    """The reader's own advice on heads is about answers."""
    return replace(problem, message=HEADLESS_GOLD) if problem.code == "missing-heads" else problem


def _about_input(problem: Problem, source: Source) -> Problem:
    """`prepare` knows only gold's name."""
    is_input = source.reparsed_path and problem.file != source.path
    return replace(problem, file=f"{source.reparsed_path} (the input)") if is_input else problem
