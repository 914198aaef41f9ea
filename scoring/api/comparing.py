"""Testing one answer against others, with the analysis that the site runs on its stored counts."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from scoring.analysis.randomization import Difference
from scoring.analysis.resampling import Contrast, resample
from scoring.api.pairs import Job
from scoring.api.reports import Progress, Report, combined_report, report_and_counts
from scoring.api.running import Answers, each_dataset, joined, named, why_unscored
from scoring.choice import Choice, settings_for
from scoring.inputs.udapi_documents import Source
from scoring.metrics.counts import Counts
from scoring.problems import Problem, Refused, Severity
from scoring.reading import AS_WRITTEN, Reading
from scoring.settings import Setting, ZeroMatch, joint_signature
from scoring.tables.differences import Side, too_few_documents
from scoring.tables.table import Cell


@dataclass(frozen=True, slots=True)
class Gap:
    """A's CoNLL F1 minus B's, its 95% interval and two-sided p-value. An absent answer is not tested."""

    a_score: float
    b_score: float
    difference: float
    low: float | None
    high: float | None
    p: float | None


@dataclass(frozen=True, slots=True)
class Comparison(Gap):
    """The gap between two answers' macro-averages, in which an absent dataset counts 0."""

    a: str
    b: str
    datasets: Mapping[str, Gap]
    shared: Gap | None  # over the datasets that both answered, if those are some but not all
    signature: str
    contrast: Contrast = field(repr=False)

    def as_dict(self) -> dict[str, Any]:
        data = asdict(self)
        del data["contrast"]
        return {"a": self.a, "b": self.b} | data


@dataclass(frozen=True, slots=True)
class ComparisonReport:
    comparisons: tuple[Comparison, ...] = ()  # the first answer against each other that has any score
    answers: Mapping[str, Report] = field(default_factory=dict)  # by name, each with its `datasets`
    problems: tuple[Problem, ...] = ()
    setting: Setting | None = None
    notes: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether nothing is missing or refused."""
        return Report(problems=self.problems).ok

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "comparisons": [comparison.as_dict() for comparison in self.comparisons],
            "setting": self.setting and self.setting.name,
            "answers": {name: report.as_dict() for name, report in self.answers.items()},
            "notes": list(self.notes),
            "problems": [asdict(problem) for problem in self.problems],
        }


class _Dataset(NamedTuple):
    setting: Setting
    answers: list[tuple[Report, Counts | None]]


def compare(
    gold: Source,
    answers: Answers,
    *,
    input: Source | None = None,
    setting: Setting | Choice | None = None,
    zeros: ZeroMatch = ZeroMatch.DEPENDENT,
    move_heads: bool = False,
    reading: Reading = AS_WRITTEN,
    jobs: int = 1,
    progress: Progress | None = None,
) -> ComparisonReport:
    """Test the first answer against each of the others. It reads what `score` reads, and reports alike.

    `answers` is a list, or a dict that names them. `setting` is by default gold's primary one.
    """
    sources = named(answers)
    if len(sources) < 2:
        raise ValueError(f"Expected at least 2 answers, found {len(sources)}.")
    work = partial(_count, wanted=setting, zeros=zeros, move_heads=move_heads, reading=reading)
    try:
        done = each_dataset(work, gold, sources, input, jobs, progress)
        own = {
            name: {dataset: found.answers[place] for dataset, found in done.datasets.items()}
            for place, name in enumerate(sources)
        }
        reports = {
            name: combined_report(
                {dataset: report for dataset, (report, _) in parts.items()}, done.ignored[name]
            )
            for name, parts in own.items()
        }
    except Refused as refused:
        return ComparisonReport(problems=refused.problems)
    counts = {name: {dataset: c for dataset, (_, c) in parts.items()} for name, parts in own.items()}
    tested = _tested(reports, counts, next(iter(done.datasets.values())).setting)
    return replace(tested, problems=(*tested.problems, *done.skipped))


def _count(
    jobs: Sequence[Job],
    *,
    wanted: Setting | Choice | None,
    zeros: ZeroMatch,
    move_heads: bool,
    reading: Reading,
) -> _Dataset:
    gold = jobs[0].gold.corpus()
    settings = settings_for(gold, [wanted] if isinstance(wanted, Setting) else wanted)[:1]
    return _Dataset(
        settings[0], [report_and_counts(job, gold, settings, zeros, move_heads, reading) for job in jobs]
    )


def _tested(
    reports: Mapping[str, Report], counts: Mapping[str, Mapping[str, Counts | None]], setting: Setting
) -> ComparisonReport:
    first, *others = reports
    resampling = resample(counts, list(counts[first]), setting=setting)
    problems = list(joined({name: report.problems for name, report in reports.items()}))
    comparisons = []
    for other in (name for name in others if reports[first].scores and reports[name].scores):
        comparisons.append(_comparison(reports, first, other, resampling.contrast(first, other)))
        if _are_alike(counts[first], counts[other]):
            message = (
                f"{first} and {other} have the same counts in every document, so there is no difference to "
                "test. See that these are two different answers."
            )
            problems.append(Problem(Severity.WARNING, "same-answers", "", None, message))
    notes = too_few_documents(resampling)
    return ComparisonReport(tuple(comparisons), reports, tuple(problems), setting, tuple(notes))


def side(report: Report) -> Side:
    """An answer that was scored in one setting, as the table of differences takes it."""

    def conll(part: Report) -> float:
        return next((scores.conll for scores in part.scores.values()), 0.0)

    unscored = {name: why_unscored(r.problems) for name, r in report.datasets.items() if not r.scores}
    cells = {name: Cell(conll(part), flag=unscored.get(name, "")) for name, part in report.datasets.items()}
    return Side(Cell(conll(report)), cells, unscored)


def _comparison(reports: Mapping[str, Report], first: str, second: str, contrast: Contrast) -> Comparison:
    a, b = side(reports[first]), side(reports[second])
    signature = joint_signature(s for name in (first, second) for s in reports[name].signatures.values())
    each = {n: _gap(a.datasets[n], b.datasets[n], contrast.datasets.get(n)) for n in a.datasets}
    both = list(contrast.datasets)
    shared = _gap(a.mean(both), b.mean(both), contrast.shared) if 0 < len(both) < len(each) else None
    average = asdict(_gap(a.average, b.average, contrast.average))
    return Comparison(
        **average, a=first, b=second, datasets=each, shared=shared, signature=signature, contrast=contrast
    )


def _gap(a: Cell, b: Cell, test: Difference | None) -> Gap:
    ours, theirs = float(a.value or 0), float(b.value or 0)
    low, high, p = (test.low, test.high, test.p_value) if test else (None, None, None)
    return Gap(ours, theirs, ours - theirs, low, high, p)


def _are_alike(ours: Mapping[str, Counts | None], theirs: Mapping[str, Counts | None]) -> bool:
    return all(
        np.array_equal(a.array, b.array) if a and b else a is b
        for a, b in zip(ours.values(), theirs.values(), strict=True)
    )
