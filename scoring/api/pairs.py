"""From paths to each dataset's gold and checked answers, for every command that compares them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from scoring.checking.answers import CheckedAnswer, check_answer
from scoring.checking.options import ignored, unused_reading
from scoring.corpus.model import Corpus
from scoring.formats import Format
from scoring.formats.conllu.reader import read_corpus
from scoring.formats.convert import write
from scoring.inputs.paths import Location, check_pairing, datasets_in, files_for
from scoring.metrics.evaluate import same_text
from scoring.problems import Problem, Refused, refusal
from scoring.reading import Reading
from scoring.settings import Rules

_Task = TypeVar("_Task")
_Outcome = TypeVar("_Outcome")


@dataclass(frozen=True, slots=True)
class Job:
    """One dataset's files, small enough to send to another process. In a check, `gold` is the input."""

    dataset: str
    gold: Location
    input: Location | Problem | None
    answer: Location | Problem
    others: Mapping[str, Location]


def jobs_for(gold: Location, answer: Location, input: Location | None) -> tuple[list[Job], tuple[str, ...]]:
    """A job for each dataset, and the files that answer none. Raises Refused."""
    golds = datasets_in(gold)
    for other in filter(None, (answer, input)):
        check_pairing(gold, other)
    answers, others = files_for(answer, list(golds))
    inputs = files_for(input, list(golds), as_input=True)[0] if input else {}
    todo = [
        Job(
            name,
            source,
            inputs.get(name),
            answers[name],
            {f"dataset {n}": s for n, s in golds.items() if n != name},
        )
        for name, source in golds.items()
    ]
    return todo, others


def mapped(work: Callable[[_Task], _Outcome], todo: Sequence[_Task], jobs: int) -> Iterator[_Outcome]:
    """The outcomes in order, from up to `jobs` processes."""
    if min(jobs, len(todo)) <= 1:
        yield from map(work, todo)
        return
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(min(jobs, len(todo))) as pool:
        yield from pool.map(work, todo)


def checked_against_input(job: Job, reference: Corpus, move_heads: bool, reading: Reading) -> CheckedAnswer:
    """Raises Refused if the answer's file is missing or unreadable."""
    answer = _present(job.answer)
    checked = check_answer(
        answer.read(),
        answer.name,
        reference,
        move_heads=move_heads,
        others={description: source.corpus for description, source in job.others.items()},
        reading=reading,
        restoring=False,
    )
    unused = unused_reading(reading, checked.format, answer.name)
    if move_heads and reference.rules is not Rules.COREFUD:
        unused.append(ignored("This gold has no heads, so --move-heads can change nothing.", answer.name))
    return replace(checked, problems=(*checked.problems, *unused))


def checked_against_gold(job: Job, gold: Corpus, move_heads: bool, reading: Reading) -> CheckedAnswer:
    """The answer, checked against the job's input, or else against the one that gold gives."""
    try:
        return _checked(job, gold, move_heads, reading)
    except Refused as refused:
        return CheckedAnswer(None, None, refused.problems)


def _checked(job: Job, gold: Corpus, move_heads: bool, reading: Reading) -> CheckedAnswer:
    if isinstance(job.input, Problem):
        raise Refused([replace(job.input, message=f"In the input: {job.input.message}")])
    if job.input:
        reference = replace(job.input.corpus(), rules=gold.rules)
        if not same_text(gold, reference):
            message = (
                f"Expected the documents and words of {gold.name}, found others. Give that file's input."
            )
            raise refusal("input-mismatch", reference.name, message)
        return checked_against_input(job, reference, move_heads, reading)
    if gold.rules is not Rules.COREFUD:
        bare = tuple(replace(document, entities=()) for document in gold.documents)
        return checked_against_input(job, replace(gold, documents=bare), move_heads, reading)
    if not move_heads and Format.of_name(_present(job.answer).name) is Format.CONLLU:
        # These checks read only words, ids and trees, which gold shares with its input.
        checked = checked_against_input(job, gold, move_heads, reading)
        # The name can mislead, and derived heads must not depend on what only gold has.
        if not checked.heads_derived:
            return checked
    blind = write(gold, Format.CONLLU, blind=True, zeros=False)
    return checked_against_input(job, read_corpus(blind.encode(), gold.name), move_heads, reading)


def _present(source: Location | Problem) -> Location:
    if isinstance(source, Problem):
        raise Refused([source])
    return source
