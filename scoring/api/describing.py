"""The statistics of a corpus on disk, and of answers to it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from scoring.analysis.distances import CLASSES, Links, links_by_distance
from scoring.analysis.statistics import Statistics, corpus_statistics
from scoring.api.pairs import Job, checked_against_gold, checked_against_input
from scoring.api.reports import Progress, Report
from scoring.api.running import Answers, each_dataset, joined, named
from scoring.choice import Choice, settings_for
from scoring.corpus.heads import gold_for, lacks_heads
from scoring.inputs.udapi_documents import Source
from scoring.problems import Problem, Refused
from scoring.reading import AS_WRITTEN, Reading
from scoring.settings import Setting, ZeroMatch
from scoring.tables.statistics import DESCRIPTIONS

_HINTS = {
    "wrong-format": "For an answer's statistics, name the file that it answers with --input.",
    "no-datasets": "For answers' statistics, name the folder that they answer with --input.",
    "no-words": "For an answer's statistics, name the file that it answers with --input.",
}


@dataclass(frozen=True, slots=True)
class StatisticsReport(Report):
    """A `Report` with statistics in place of scores. They describe all `datasets` that could be read."""

    datasets: Mapping[str, "StatisticsReport"] = field(default_factory=dict)
    statistics: Statistics | None = None
    links: Links | None = None  # of an answer beside its gold
    setting: Setting | None = None  # in which the links were matched
    lacks_heads: bool = False
    answers: Mapping[str, "StatisticsReport"] = field(default_factory=dict)

    @property
    def range_p95(self) -> int | None:
        """None where there are only singletons."""
        return self.statistics.range_p95 if self.statistics else None

    def figures(self) -> dict[str, Any]:
        """The table of sizes, and each other table under its name. Empty if nothing could be read."""
        if not self.statistics:
            return {}
        tables = {name.replace("-", "_"): d.as_dict(self.statistics) for name, d in DESCRIPTIONS.items()}
        data: dict[str, Any] = tables.pop("sizes")
        data |= tables
        if links := self.links:
            data["distances"] = [
                {"distance": label.replace("–", "-"), "gold": gold, "linked": linked, "percent": share}
                for label, gold, linked, share in zip(
                    CLASSES, links.gold, links.linked, links.shares, strict=True
                )
            ]
        return data

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        data = {
            "datasets": {name: part.figures() for name, part in self.datasets.items() if part.statistics},
            "total": self.figures(),
            "setting": self.setting and self.setting.name,
            "problems": [asdict(problem) for problem in self.problems],
            "ignored": list(self.ignored),
        }
        answers = {name: answer.as_dict() for name, answer in self.answers.items()}
        return data | {"answers": answers} if answers else data


class _Options(NamedTuple):
    setting: Setting | Choice | None
    zeros: ZeroMatch
    move_heads: bool
    reading: Reading


def stats(
    path: Source,
    answers: Answers = (),
    *,
    input: Source | None = None,
    setting: Setting | Choice | None = None,
    zeros: ZeroMatch = ZeroMatch.DEPENDENT,
    move_heads: bool = False,
    reading: Reading = AS_WRITTEN,
    jobs: int = 1,
    progress: Progress | None = None,
) -> StatisticsReport:
    """Describe a file, a folder or a zip. Bad data is reported, not raised.

    With `answers`, `path` is their gold, and each also gets its links by distance.
    With `input` alone, `path` is an answer to that input, in any format.
    """
    sources, options = named(answers), _Options(setting, zeros, move_heads, reading)
    try:
        if sources:
            done = each_dataset(partial(_beside_gold, options), path, sources, input, jobs, progress)
            each = {
                name: _summed({d: parts[place] for d, parts in done.datasets.items()}, done.ignored[name])
                for place, name in enumerate(sources, 1)
            }
            gold = _summed({dataset: parts[0] for dataset, parts in done.datasets.items()})
            problems = joined({"": gold.problems} | {name: own.problems for name, own in each.items()})
            return replace(gold, answers=each, problems=(*problems, *done.skipped))
        work = _corpus if input is None else partial(_answer, options)
        alone = each_dataset(work, path if input is None else input, {"": path}, None, jobs, progress)
        # An answer to some of the input's datasets is described as it is, unless it answers none.
        given = {
            name: part
            for name, part in alone.datasets.items()
            if all(problem.code != "missing-dataset" for problem in part.problems)
        }
        whole = _summed(given or alone.datasets, () if input is None else alone.ignored[""])
        return replace(whole, problems=(*whole.problems, *alone.skipped))
    except Refused as refused:
        return _refused(refused, hinting=not sources and input is None)


def _refused(refused: Refused, *, hinting: bool = False) -> StatisticsReport:
    def hinted(problem: Problem) -> Problem:
        return replace(problem, message=f"{problem.message} {_HINTS.get(problem.code, '')}".rstrip())

    return StatisticsReport(problems=tuple(map(hinted, refused.problems)) if hinting else refused.problems)


def _corpus(jobs: Sequence[Job]) -> StatisticsReport:
    try:
        corpus = jobs[0].gold.corpus()
    except Refused as refused:
        return _refused(refused, hinting=True)
    found = corpus_statistics(corpus)
    return StatisticsReport(problems=corpus.problems, statistics=found, lacks_heads=lacks_heads(corpus))


def _answer(options: _Options, jobs: Sequence[Job]) -> StatisticsReport:
    try:
        reference = jobs[0].gold.corpus()
        checked = checked_against_input(jobs[0], reference, options.move_heads, options.reading)
    except Refused as refused:
        return _refused(refused)
    report = StatisticsReport(problems=checked.problems, repairs=checked.repairs)
    if not (answer := checked.corpus):
        return report
    found = corpus_statistics(answer, fallback=reference)
    return replace(report, statistics=found, lacks_heads=lacks_heads(answer))


def _beside_gold(options: _Options, jobs: Sequence[Job]) -> list[StatisticsReport]:
    """Gold's report, then each answer's."""
    gold, wanted = jobs[0].gold.corpus(), options.setting
    setting = settings_for(gold, [wanted] if isinstance(wanted, Setting) else wanted)[0]
    own = StatisticsReport(problems=gold.problems, setting=setting, lacks_heads=lacks_heads(gold))
    reports = [replace(own, statistics=corpus_statistics(gold), links=links_by_distance(gold, gold, setting))]
    for job in jobs:
        checked = checked_against_gold(job, gold, options.move_heads, options.reading)
        report = StatisticsReport(problems=checked.problems, repairs=checked.repairs, setting=setting)
        if answer := checked.corpus:
            found = corpus_statistics(answer, fallback=gold_for(gold, answer))
            links = links_by_distance(gold, answer, setting, options.zeros)
            report = replace(report, statistics=found, links=links, lacks_heads=lacks_heads(answer))
        reports.append(report)
    return reports


def _summed(datasets: Mapping[str, StatisticsReport], ignored: tuple[str, ...] = ()) -> StatisticsReport:
    parts = datasets.values()
    statistics = [part.statistics for part in parts if part.statistics]
    links = [part.links for part in parts if part.links]
    return StatisticsReport(
        problems=tuple(problem for part in parts for problem in part.problems),
        datasets=datasets,
        ignored=ignored,
        statistics=sum(statistics, Statistics()) if statistics else None,
        links=sum(links, Links()) if links else None,
        setting=next((part.setting for part in parts if part.setting), None),
        lacks_heads=any(part.lacks_heads for part in parts),
    )
