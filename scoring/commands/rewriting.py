"""What `convert` and `clean` share: each file of a path is rewritten on its own, and reported on."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from scoring.checking.recognition import recognize_format
from scoring.commands import deriving
from scoring.corpus import Corpus
from scoring.files import dataset_name
from scoring.formats import Format
from scoring.formats.conllu import check_size
from scoring.formats.decoding import decode
from scoring.limits import DEFAULT_LIMITS
from scoring.problems import Findings, Problem, Refused, Repair, refusal
from scoring.sources import Source, files_for, is_collection, names_in


@dataclass(frozen=True, slots=True)
class Text:
    """A file as it was read. Its content tells its format."""

    name: str
    content: str
    format: Format


@dataclass(frozen=True, slots=True)
class Outcome:
    text: Text | None  # None if refused
    problems: tuple[Problem, ...] = ()
    repairs: tuple[Repair, ...] = ()
    touched: float = 0.0


def files_in(path: Path, formats: Sequence[Format]) -> list[Source]:
    """A file, or a folder's or a zip's files of these formats. Raises Refused."""
    if not is_collection(path):
        return [Source(path)]
    return [Source(path, name) for name in sorted(names_in(path, formats))]


def input_for(name: str, inputs: Path) -> Corpus:
    """The input of the same name, or else of the same dataset. Raises Refused."""
    twin = inputs / Path(name).with_suffix(Format.CONLLU.extension).name
    dataset = dataset_name(name)
    found = Source(twin) if twin.is_file() else files_for(inputs, [dataset], conllu_only=True)[0][dataset]
    if isinstance(found, Problem):
        message = f"Expected one CoNLL-U input for {dataset} in {inputs}. Name the file after its dataset."
        raise refusal("no-input", name, message)
    return found.corpus()


def rewrite_all(
    sources: Sequence[Source], work: Callable[[Text], Outcome], output: Path | None, inputs: Path | None
) -> dict[str, Outcome]:
    """Each file's outcome, by its name. A refused file does not stop the others."""
    protected = list(sources)
    if inputs:
        protected += files_in(inputs, [Format.CONLLU])
    outcomes: dict[str, Outcome] = {}
    written: dict[Path, str] = {}
    for source in sources:
        try:
            outcome = _rewrite(source, work)
            if output and outcome.text:
                target = _target(source, output, outcome.text.format)
                if (other := written.setdefault(target, source.name)) != source.name:
                    message = f"This and {other} would both be written to {target}. Rename one of them."
                    raise refusal("overwrite", source.name, message)
                deriving.write_files({target: outcome.text.content}, protected)
        except Refused as refused:
            outcome = Outcome(None, refused.problems)
        outcomes[source.member or source.name] = outcome
    return outcomes


def _rewrite(source: Source, work: Callable[[Text], Outcome]) -> Outcome:
    data, findings = source.read(), Findings(source.name)
    check_size(data, source.name, DEFAULT_LIMITS)
    content = decode(data, source.name, lenient=not source.name.lower().endswith(Format.CONLLU.extension))
    outcome = work(Text(source.name, content, recognize_format(content, source.name, list(Format), findings)))
    return Outcome(outcome.text, findings.problems() + outcome.problems, outcome.repairs, outcome.touched)


def _target(source: Source, output: Path, format: Format) -> Path:
    """One file goes to the very path, unless that is a folder or has no extension."""
    if source.member is None and not output.is_dir() and (output.suffix or output.exists()):
        return output
    # A name in a zip may be absolute or climb upwards, and must still land within the folder.
    name = Path(source.member or source.path.name)
    parts = [part for part in name.parts if part not in ("..", name.anchor)]
    return output.joinpath(*parts).with_suffix(format.extension)


def print_texts(outcomes: dict[str, Outcome]) -> None:
    for outcome in outcomes.values():
        if outcome.text:
            sys.stdout.buffer.write(outcome.text.content.encode())


def exit_status(outcomes: dict[str, Outcome]) -> int:
    return 0 if all(outcome.text for outcome in outcomes.values()) else 1
