"""What `convert` and `clean` share: each file of a path is rewritten on its own, and reported on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from scoring.checking.answers import CheckedAnswer, check_answer
from scoring.checking.recognition import read_text, recognize_format
from scoring.checking.spans import placed
from scoring.cli import writing
from scoring.cli.arguments import STDOUT
from scoring.corpus.model import Corpus
from scoring.formats import COMPRESSED_EXTENSIONS, Format
from scoring.inputs.file_names import dataset_name, has_main_extension, is_documentation
from scoring.inputs.paths import GOLD_FORMATS, Location, check_pairing, files_for, names_in
from scoring.limits import DEFAULT_LIMITS
from scoring.problems import Findings, Problem, Refused, Repair, Severity, refusal
from scoring.reading import Reading


@dataclass(frozen=True, slots=True)
class Text:
    """A file as it was read. Its content tells its format."""

    source: Location
    content: str
    format: Format

    @property
    def name(self) -> str:
        return self.source.name


@dataclass(frozen=True, slots=True)
class Outcome:
    text: Text | None  # None if refused
    problems: tuple[Problem, ...] = ()
    repairs: tuple[Repair, ...] = ()
    touched: float = 0.0


def files_in(source: Location, formats: Sequence[Format]) -> list[Location]:
    """A file, or a folder's or a zip's files of these formats. Raises Refused."""
    if not source.is_collection:
        return [source]
    names = sorted(names_in(source, formats))
    # As in scoring, another extension counts only where its dataset has no file with a main one.
    answered = set(map(dataset_name, filter(has_main_extension, names)))
    return [source.holding(n) for n in names if has_main_extension(n) or dataset_name(n) not in answered]


def left_out(source: Location, chosen: Sequence[Location], reason: str) -> list[Problem]:
    """A warning for each file that may be a dataset's answer, and will be missing from the output."""
    kept = {dataset_name(file.name) for file in chosen}
    return [
        Problem(Severity.WARNING, "skipped-file", file.name, None, f"This file is left out: {reason}")
        for file in files_in(source, list(Format))
        if dataset_name(file.name) not in kept and not is_documentation(file.name)
    ]


def input_for(answer: Location, inputs: Location) -> Corpus:
    """The input of the same name, or else of the same dataset. Raises Refused."""
    check_pairing(answer, inputs)
    name = writing.file_name(answer).with_suffix(Format.CONLLU.extension).name
    for extension in ("", *COMPRESSED_EXTENSIONS):
        if (twin := inputs.path / f"{name}{extension}").is_file():
            return Location(twin).corpus()
    dataset = dataset_name(answer.name)
    found = files_for(inputs, [dataset], as_input=True)[0][dataset]
    if isinstance(found, Problem):
        message = f"Expected one input for {dataset} in {inputs.name}. Name the file after its dataset."
        raise refusal("no-input", answer.name, message)
    return found.corpus()


def as_written(text: Text, reference: Corpus, reading: Reading) -> Corpus | None:
    """An answer of spans on its input's words. None for one that is the cleaner's. Raises Refused."""
    reader, findings = text.format.traits.read_spans, Findings(text.name)
    documents = reader(text.content, findings, reading, DEFAULT_LIMITS, reference) if reader else None
    if documents is None:
        return None
    return replace(placed(documents, reference, findings, DEFAULT_LIMITS), problems=findings.problems())


def accepted(text: Text, reference: Corpus, reading: Reading) -> CheckedAnswer:
    """An answer as `check` takes it. Raises Refused."""
    checked = check_answer(text.content.encode(), text.name, reference, reading=reading)
    if checked.corpus is None:
        raise Refused(checked.problems)
    return checked


def rewrite_all(
    sources: Sequence[Location], work: Callable[[Text], Outcome], output: Path | None, inputs: Location | None
) -> dict[str, Outcome]:
    """Write each file to `output`, if any, and give its outcome by its name.

    A refused file does not stop the others.
    """
    protected = list(sources)
    if inputs:
        protected += files_in(inputs, GOLD_FORMATS)
    outcomes: dict[str, Outcome] = {}
    written: dict[Path, str] = {}
    zipped: dict[Path, str] = {}
    for source in sources:
        try:
            outcome = _rewrite(source, work)
            if output and (text := outcome.text):
                target = _target(source, output, text.format)
                if (other := written.setdefault(target, source.name)) != source.name:
                    message = f"This and {other} would both be written to {target}. Rename one of them."
                    raise refusal("overwrite", source.name, message)
                if Format.of_name(target.name) and not text.format.fits(target.name):
                    message = f"{target} holds {text.format.label}, whatever its name says."
                    warning = Problem(Severity.WARNING, "output-name", source.name, None, message)
                    outcome = replace(outcome, problems=(*outcome.problems, warning))
                if output != STDOUT:
                    writing.write_files({target: text.content}, protected)
                elif source.member is None:
                    writing.print_text(text.content)
                else:
                    zipped[target] = text.content
        except Refused as refused:
            outcome = Outcome(None, refused.problems)
        outcomes[source.member or source.name] = outcome
    if zipped:
        writing.print_zip(zipped)
    return outcomes


def _rewrite(source: Location, work: Callable[[Text], Outcome]) -> Outcome:
    content, findings = read_text(source.read(), source.name, DEFAULT_LIMITS), Findings(source.name)
    outcome = work(Text(source, content, recognize_format(content, source.name, list(Format), findings)))
    return replace(outcome, problems=findings.problems() + outcome.problems)


def _target(source: Location, output: Path, format: Format) -> Path:
    """One file goes to the very path, unless that is a folder or has no extension."""
    if source.member is None and not output.is_dir() and (output.suffix or output.exists()):
        return output
    # A name in a zip may be absolute or climb upwards, and must still land within the folder.
    name = writing.file_name(source)
    parts = [part for part in name.parts if part not in ("..", name.anchor)]
    return output.joinpath(*parts).with_suffix(format.extension)


def exit_status(outcomes: dict[str, Outcome]) -> int:
    return 0 if all(outcome.text for outcome in outcomes.values()) else 1
