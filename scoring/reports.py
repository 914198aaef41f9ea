"""Scoring and checking files on disk: what the `score` and `check` commands do."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from scoring.answers import CheckedAnswer, check_answer
from scoring.checking.gold import about_gold
from scoring.collector import collector_paused
from scoring.corpus import Corpus
from scoring.counts import Scores, macro_average
from scoring.evaluate import count, same_text
from scoring.formats import Format
from scoring.formats.conllu import read_corpus
from scoring.problems import Problem, Refused, Repair, Severity, refusal
from scoring.settings import SETTINGS, Setting, ZeroMatch
from scoring.sources import Source, datasets_in, files_for, is_collection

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
        return data


@dataclass(frozen=True, slots=True)
class _Job:
    """One dataset. In a check, `gold` is the input."""

    gold: Source
    input: Source | Problem | None
    answer: Source | Problem
    others: Mapping[str, Source]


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
        golds = datasets_in(gold)
        for path in (answer, input):
            if path and path.is_file() and len(golds) > 1 and not is_collection(path):
                raise refusal("not-a-collection", str(path), f"Expected a folder or a zip, as {gold} is one.")
        answers, ignored = files_for(answer, list(golds))
        inputs = files_for(input, list(golds), conllu_only=True)[0] if input else {}
    except Refused as refused:
        return Report(problems=refused.problems)
    todo = [
        _Job(
            source,
            inputs.get(name),
            answers[name],
            {f"dataset {n}": s for n, s in golds.items() if n != name},
        )
        for name, source in golds.items()
    ]
    reports: dict[str, Report] = {}
    for name, report in zip(golds, _map(partial(_attempt, work), todo, jobs), strict=True):
        reports[name] = report
        if progress:
            progress(len(reports), len(todo))
    if not is_collection(gold):
        return next(iter(reports.values()))
    scores = [report.scores or None for report in reports.values()]
    problems = tuple(problem for report in reports.values() for problem in report.problems)
    return Report(macro_average(scores) if any(scores) else {}, problems, (), reports, ignored)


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


def _present(source: Source | Problem) -> Source:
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
    checked = _checked(job, _reference(job, gold, move_heads), move_heads)
    scores = count(gold, checked.corpus, settings=settings, zeros=zeros).scores() if checked.corpus else {}
    return Report(
        scores, (*checked.problems, *about_gold(gold, heads_derived=checked.heads_derived)), checked.repairs
    )


def _reference(job: _Job, gold: Corpus, move_heads: bool) -> Corpus:
    if isinstance(job.input, Problem):
        raise Refused([replace(job.input, message=f"In the input: {job.input.message}")])
    if job.input:
        reference = job.input.corpus()
        if not same_text(gold, reference):
            message = (
                f"Expected the documents and words of {gold.name}, found others. Give that file's input."
            )
            raise refusal("input-mismatch", reference.name, message)
        return reference
    if not move_heads and _present(job.answer).name.lower().endswith(Format.CONLLU.extension):
        # These checks read only words, ids and trees, which gold shares with its input.
        return gold
    from scoring.formats.convert import write

    return read_corpus(write(gold, Format.CONLLU, blind=True, zeros=False).encode(), gold.name)
