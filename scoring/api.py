"""Scoring and checking files on disk: what the `score` and `check` commands do. It has every public name."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from scoring.checking.answers import CheckedAnswer, check_answer
from scoring.checking.gold import about_gold
from scoring.corpus.collector import collector_paused
from scoring.corpus.model import Corpus
from scoring.formats import Format
from scoring.formats.conllu.reader import read_corpus
from scoring.formats.convert import write
from scoring.inputs.paths import Location, check_pairing, datasets_in, files_for, located
from scoring.metrics.counts import Counts, Score, Scores, macro_average  # noqa: F401 (public)
from scoring.metrics.evaluate import count, has_zero_anaphors, same_text
from scoring.problems import Problem, Refused, Repair, Severity, refusal
from scoring.settings import SCORER_VERSION, SETTINGS, Match, Setting, ZeroMatch  # noqa: F401 (public)

PathLike = str | os.PathLike[str]
Progress = Callable[[int, int], None]


@dataclass(frozen=True, slots=True)
class Report:
    """The outcome for one file, or for a folder with a report for each of its `datasets`."""

    scores: Mapping[str, Scores] = field(default_factory=dict)  # by setting; empty if nothing was scored
    problems: tuple[Problem, ...] = ()
    repairs: tuple[Repair, ...] = ()
    datasets: Mapping[str, "Report"] = field(default_factory=dict)
    ignored: tuple[str, ...] = ()  # files that answer no dataset
    without_zero_anaphors: tuple[str, ...] = ()  # datasets that the mean of `zero` leaves out

    @property
    def ok(self) -> bool:
        """Whether nothing is missing or refused."""
        return all(problem.severity is not Severity.ERROR for problem in self.problems)

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        data: dict[str, Any] = {
            "scores": {setting: scores.as_dict() for setting, scores in self.scores.items()},
            "problems": [asdict(problem) for problem in self.problems],
            "repairs": [asdict(repair) for repair in self.repairs],
        }
        if self.datasets:
            data["datasets"] = {name: report.as_dict() for name, report in self.datasets.items()}
            data["ignored"] = list(self.ignored)
        if self.scores:
            data["without_zero_anaphors"] = list(self.without_zero_anaphors)
        return data


@dataclass(frozen=True, slots=True)
class _Job:
    """One dataset. In a check, `gold` is the input."""

    dataset: str
    gold: Location
    input: Location | Problem | None
    answer: Location | Problem
    others: Mapping[str, Location]


def score(
    gold: PathLike,
    answer: PathLike,
    *,
    input: PathLike | None = None,
    settings: Sequence[Setting] = SETTINGS,
    zeros: ZeroMatch = ZeroMatch.DEPENDENT,
    move_heads: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Report:
    """Score two files, or a gold folder and an answer folder or zip. Bad data is reported, not raised.

    `input` is the public input, by default derived from gold. `progress` is told (done, all) datasets.
    """
    work = partial(_score_one, settings=settings, zeros=zeros, move_heads=move_heads)
    return _run(work, Path(gold), Path(answer), None if input is None else Path(input), jobs, progress)


def check(
    input: PathLike,
    answer: PathLike,
    *,
    move_heads: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Report:
    """Give the verdicts of `score`, and no scores, from the public input alone."""
    return _run(partial(_check_one, move_heads=move_heads), Path(input), Path(answer), None, jobs, progress)


def _run(
    work: Callable[[_Job], Report],
    gold: Path,
    answer: Path,
    input: Path | None,
    jobs: int,
    progress: Progress | None,
) -> Report:
    try:
        with ExitStack() as stack:
            golds, answers = stack.enter_context(located(gold)), stack.enter_context(located(answer))
            inputs = stack.enter_context(located(input)) if input else None
            todo, ignored = _jobs(golds, answers, inputs)
            reports: dict[str, Report] = {}
            for job, report in zip(todo, _map(partial(_attempt, work), todo, jobs), strict=True):
                reports[job.dataset] = report
                if progress:
                    progress(len(reports), len(todo))
            return _combined(reports, ignored) if golds.is_collection else reports[todo[0].dataset]
    except Refused as refused:
        return Report(problems=refused.problems)


def _jobs(gold: Location, answer: Location, input: Location | None) -> tuple[list[_Job], tuple[str, ...]]:
    """A job for each dataset, and the files that answer none. Raises Refused."""
    golds = datasets_in(gold)
    for other in filter(None, (answer, input)):
        check_pairing(gold, other)
    answers, ignored = files_for(answer, list(golds))
    inputs = files_for(input, list(golds), conllu_only=True)[0] if input else {}
    todo = [
        _Job(
            name,
            source,
            inputs.get(name),
            answers[name],
            {f"dataset {n}": s for n, s in golds.items() if n != name},
        )
        for name, source in golds.items()
    ]
    return todo, ignored


def _combined(reports: Mapping[str, Report], ignored: tuple[str, ...]) -> Report:
    scores = [report.scores or None for report in reports.values()]
    without = tuple(name for report in reports.values() for name in report.without_zero_anaphors)
    mean = (
        macro_average(scores, zero_anaphors=[name not in without for name in reports]) if any(scores) else {}
    )
    problems = tuple(problem for report in reports.values() for problem in report.problems)
    return Report(mean, problems, (), reports, ignored, without)


def _map(work: Callable[[_Job], Report], todo: list[_Job], jobs: int) -> Iterator[Report]:
    if min(jobs, len(todo)) <= 1:
        yield from map(work, todo)
        return
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(min(jobs, len(todo))) as pool:
        yield from pool.map(work, todo)


def _attempt(work: Callable[[_Job], Report], job: _Job) -> Report:
    try:
        with collector_paused():
            return work(job)
    except Refused as refused:
        return Report(problems=refused.problems)


def _present(source: Location | Problem) -> Location:
    if isinstance(source, Problem):
        raise Refused([source])
    return source


def _checked(job: _Job, reference: Corpus, move_heads: bool) -> CheckedAnswer:
    answer = _present(job.answer)
    others = {description: source.corpus for description, source in job.others.items()}
    return check_answer(answer.read(), answer.name, reference, move_heads=move_heads, others=others)


def _check_one(job: _Job, *, move_heads: bool) -> Report:
    checked = _checked(job, job.gold.corpus(), move_heads)
    return Report({}, checked.problems, checked.repairs)


def _score_one(job: _Job, *, settings: Sequence[Setting], zeros: ZeroMatch, move_heads: bool) -> Report:
    gold = job.gold.corpus()
    try:
        checked = _checked_for_scoring(job, gold, move_heads)
    except Refused as refused:
        checked = CheckedAnswer(None, None, refused.problems)
    counts = count(gold, checked.corpus, settings=settings, zeros=zeros) if checked.corpus else None
    has_zeros = counts.has_zero_anaphors if counts else has_zero_anaphors(gold)
    return Report(
        counts.scores() if counts else {},
        (*checked.problems, *about_gold(gold, heads_derived=checked.heads_derived if counts else None)),
        checked.repairs,
        without_zero_anaphors=() if has_zeros else (job.dataset,),
    )


def _checked_for_scoring(job: _Job, gold: Corpus, move_heads: bool) -> CheckedAnswer:
    if isinstance(job.input, Problem):
        raise Refused([replace(job.input, message=f"In the input: {job.input.message}")])
    if job.input:
        reference = job.input.corpus()
        if not same_text(gold, reference):
            message = (
                f"Expected the documents and words of {gold.name}, found others. Give that file's input."
            )
            raise refusal("input-mismatch", reference.name, message)
        return _checked(job, reference, move_heads)
    if not move_heads and Format.of_name(_present(job.answer).name) is Format.CONLLU:
        # These checks read only words, ids and trees, which gold shares with its input.
        checked = _checked(job, gold, move_heads)
        # The name can mislead, and derived heads must not depend on what only gold has.
        if not checked.heads_derived:
            return checked
    blind = write(gold, Format.CONLLU, blind=True, zeros=False)
    return _checked(job, read_corpus(blind.encode(), gold.name), move_heads)
