"""Explaining files on disk: what the `explain` command does."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

from scoring.analysis.errors.explanation import EXAMPLES, Explanation, Loss, combined, explain_answer
from scoring.analysis.errors.kinds import Kind
from scoring.api.pairs import Job, checked_against_gold
from scoring.api.reports import Progress, Report, report_on
from scoring.checking.gold import about_gold
from scoring.choice import Choice, settings_for
from scoring.inputs.udapi_documents import Source
from scoring.reading import AS_WRITTEN, Reading
from scoring.settings import Method, Setting, ZeroMatch, joint_signature


@dataclass(frozen=True, slots=True)
class ErrorReport(Report):
    """A `Report` with an explanation in place of scores. That of a folder sums up its `datasets`."""

    datasets: Mapping[str, "ErrorReport"] = field(default_factory=dict)
    explanation: Explanation | None = None  # None if nothing was scored
    setting: Setting | None = None
    cited_as: str = ""  # the signature of the score that is explained

    @property
    def errors(self) -> Mapping[Kind, Loss]:
        """By kind, such as `errors["span"]`. Empty if nothing was scored."""
        return self.explanation.errors if self.explanation else {}

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        data: dict[str, Any] = {"errors": {}}
        if self.explanation and self.setting:
            data |= self.explanation.as_dict() | {"setting": self.setting.name, "signature": self.cited_as}
        data["problems"] = [asdict(problem) for problem in self.problems]
        data["repairs"] = [asdict(repair) for repair in self.repairs]
        if self.datasets:
            data["datasets"] = {name: report.as_dict() for name, report in self.datasets.items()}
            data["ignored"] = list(self.ignored)
        return data


def explain(
    gold: Source,
    answer: Source,
    *,
    input: Source | None = None,
    setting: Setting | Choice | None = None,
    zeros: ZeroMatch = ZeroMatch.DEPENDENT,
    move_heads: bool = False,
    reading: Reading = AS_WRITTEN,
    examples: int = EXAMPLES,
    jobs: int = 1,
    progress: Progress | None = None,
) -> ErrorReport:
    """Sort an answer's errors into seven kinds. It reads what `score` reads, and reports bad data alike.

    `setting` is by default gold's primary one. Each kind gets up to so many `examples`.
    """
    if examples < 0:
        raise ValueError(f"Expected 0 or more examples, found {examples}.")
    work = partial(
        _explain_one, wanted=setting, zeros=zeros, move_heads=move_heads, reading=reading, examples=examples
    )
    report = report_on(work, gold, answer, input, jobs, progress)
    datasets = {name: _as_error_report(part) for name, part in report.datasets.items()}
    if not datasets:
        return _as_error_report(report)
    scored = [part for part in datasets.values() if part.explanation]
    return ErrorReport(
        problems=report.problems,
        datasets=datasets,
        ignored=report.ignored,
        rules=report.rules,
        explanation=combined([part.explanation for part in datasets.values()], examples) if scored else None,
        setting=scored[0].setting if scored else None,
        cited_as=joint_signature(part.cited_as for part in scored),
    )


def _as_error_report(report: Report) -> ErrorReport:
    return report if isinstance(report, ErrorReport) else ErrorReport(problems=report.problems)


def _explain_one(
    job: Job,
    *,
    wanted: Setting | Choice | None,
    zeros: ZeroMatch,
    move_heads: bool,
    reading: Reading,
    examples: int,
) -> ErrorReport:
    gold = job.gold.corpus()
    setting = settings_for(gold, [wanted] if isinstance(wanted, Setting) else wanted)[0]
    checked = checked_against_gold(job, gold, move_heads, reading)
    answer = checked.corpus
    problems = (*checked.problems, *about_gold(gold, heads_derived=checked.heads_derived if answer else None))
    if not answer:
        return ErrorReport(problems=problems, repairs=checked.repairs, rules=gold.rules)
    found = explain_answer(
        gold, answer, settings=[setting], zeros=zeros, examples=examples, dataset=job.dataset
    )
    return ErrorReport(
        problems=problems,
        repairs=checked.repairs,
        rules=gold.rules,
        explanation=found[setting.name],
        setting=setting,
        cited_as=Method(gold.rules, ZeroMatch(zeros), answer.heads).signature(setting),
    )
