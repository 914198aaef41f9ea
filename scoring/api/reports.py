"""Scoring and checking files on disk: what the `score` and `check` commands do."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

from scoring.api.pairs import Job, checked_against_gold, checked_against_input, jobs_for, mapped
from scoring.checking.gold import about_gold, about_no_match
from scoring.choice import Choice, settings_for
from scoring.corpus.collector import collector_paused
from scoring.corpus.model import Corpus
from scoring.formats import Format
from scoring.inputs.paths import skipped_in
from scoring.inputs.udapi_documents import Source, opened
from scoring.metrics.counts import Counts, Scores, macro_average
from scoring.metrics.evaluate import count, has_zero_anaphors
from scoring.problems import Problem, Refused, Repair, Severity, refusal
from scoring.reading import AS_WRITTEN, Reading
from scoring.settings import Heads, Method, Rules, Setting, ZeroMatch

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
    rules: Rules | None = None  # gold's, once it was read

    @property
    def ok(self) -> bool:
        """Whether nothing is missing or refused."""
        return all(problem.severity is not Severity.ERROR for problem in self.problems)

    @property
    def signatures(self) -> dict[str, str]:
        """By setting."""
        return {setting: scores.signature for setting, scores in self.scores.items()}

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
            data["signatures"] = self.signatures
            data["without_zero_anaphors"] = list(self.without_zero_anaphors)
        return data


def score(
    gold: Source,
    answer: Source,
    *,
    input: Source | None = None,
    settings: Sequence[Setting] | Choice | None = None,
    zeros: ZeroMatch = ZeroMatch.DEPENDENT,
    move_heads: bool = False,
    heads_only: bool = False,
    reading: Reading = AS_WRITTEN,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Report:
    """Score two files, or a gold folder and an answer folder or zip. Bad data is reported, not raised.

    A udapi Document, or a list of them, may stand for a file.
    `input` is the public input, by default derived from gold. `progress` is told (done, all) datasets.
    `settings` are by default all that gold allows. `reading` says how the answer is to be read.
    `heads_only` says that it marks one word of each mention, the head.
    """
    reading = replace(reading, heads_only=True) if heads_only else reading
    work = partial(_score_one, settings=settings, zeros=zeros, move_heads=move_heads, reading=reading)
    return report_on(work, gold, answer, input, jobs, progress)


def check(
    input: Source,
    answer: Source,
    *,
    move_heads: bool = False,
    heads_only: bool = False,
    reading: Reading = AS_WRITTEN,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Report:
    """Give the verdicts of `score`, and no scores, from the public input alone."""
    reading = replace(reading, heads_only=True) if heads_only else reading
    return report_on(
        partial(_check_one, move_heads=move_heads, reading=reading),
        input,
        answer,
        None,
        jobs,
        progress,
    )


def report_on(
    work: Callable[[Job], Report],
    gold: Source,
    answer: Source,
    input: Source | None,
    jobs: int,
    progress: Progress | None,
) -> Report:
    try:
        with ExitStack() as stack:
            golds, answers = (
                stack.enter_context(opened(gold, "gold")),
                stack.enter_context(opened(answer, "answer")),
            )
            inputs = None if input is None else stack.enter_context(opened(input, "input"))
            todo, ignored = jobs_for(golds, answers, inputs)
            reports: dict[str, Report] = {}
            for job, report in zip(todo, mapped(partial(_attempt, work), todo, jobs), strict=True):
                reports[job.dataset] = report
                if progress:
                    progress(len(reports), len(todo))
            if not golds.is_collection:
                return reports[todo[0].dataset]
            whole = combined_report(reports, ignored)
            return replace(whole, problems=(*whole.problems, *skipped_in(golds)))
    except Refused as refused:
        return Report(problems=refused.problems)


def combined_report(reports: Mapping[str, Report], ignored: tuple[str, ...]) -> Report:
    rules = {report.rules: name for name, report in reports.items() if report.rules}
    if len(rules) > 1:
        message = (
            f"The gold of {' and of '.join(rules.values())} follows different reference scorers, so their "
            "figures have no mean. Score them apart."
        )
        raise refusal("mixed-gold", "", message)
    scores = [report.scores or None for report in reports.values()]
    without = tuple(name for report in reports.values() for name in report.without_zero_anaphors)
    mean = (
        macro_average(scores, zero_anaphors=[name not in without for name in reports]) if any(scores) else {}
    )
    problems = tuple(problem for report in reports.values() for problem in report.problems)
    return Report(mean, problems, (), reports, ignored, without, next(iter(rules), None))


def _attempt(work: Callable[[Job], Report], job: Job) -> Report:
    try:
        with collector_paused():
            return work(job)
    except Refused as refused:
        return Report(problems=refused.problems)


def _check_one(job: Job, *, move_heads: bool, reading: Reading) -> Report:
    checked = checked_against_input(job, job.gold.corpus(), move_heads, reading)
    return Report({}, checked.problems, checked.repairs)


def _score_one(
    job: Job,
    *,
    settings: Sequence[Setting] | Choice | None,
    zeros: ZeroMatch,
    move_heads: bool,
    reading: Reading,
) -> Report:
    gold = job.gold.corpus()
    return report_and_counts(job, gold, settings_for(gold, settings), zeros, move_heads, reading)[0]


def report_and_counts(
    job: Job, gold: Corpus, settings: Sequence[Setting], zeros: ZeroMatch, move_heads: bool, reading: Reading
) -> tuple[Report, Counts | None]:
    checked = checked_against_gold(job, gold, move_heads, reading)
    counts = count(gold, checked.corpus, settings=settings, zeros=zeros) if checked.corpus else None
    if counts and (reading.heads_only or move_heads):
        # The signature names the option, whatever the answer's format.
        heads = Heads.ONLY if reading.heads_only else Heads.MOVED
        counts = replace(counts, method=Method(gold.rules, ZeroMatch(zeros), heads))
    has_zeros = counts.has_zero_anaphors if counts else has_zero_anaphors(gold)
    scores = counts.scores() if counts else {}
    problems = [*checked.problems, *about_gold(gold, heads_derived=checked.heads_derived if counts else None)]
    has_offsets = checked.format in (Format.JSON, Format.JSONL)
    if checked.corpus and has_offsets and not any(each.conll for each in scores.values()):
        problems += about_no_match(gold, checked.corpus)
    report = Report(
        scores,
        tuple(problems),
        checked.repairs,
        without_zero_anaphors=() if has_zeros else (job.dataset,),
        rules=gold.rules,
    )
    return report, counts
