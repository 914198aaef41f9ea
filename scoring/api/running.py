"""Going through several answers dataset by dataset, so that gold is read once."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from scoring.api.pairs import Job, jobs_for, mapped
from scoring.api.reports import Progress
from scoring.corpus.collector import collector_paused
from scoring.inputs.paths import skipped_in
from scoring.inputs.udapi_documents import Source, opened
from scoring.problems import Problem

T = TypeVar("T")

Answers = Sequence[Source] | Mapping[str, Source]


@dataclass(frozen=True, slots=True)
class Done(Generic[T]):
    datasets: dict[str, T]  # in the order of their names
    ignored: dict[str, tuple[str, ...]]  # by answer, the files that answer no dataset
    skipped: tuple[Problem, ...]  # about the files of gold that are left out


def named(answers: Answers) -> dict[str, Source]:
    """A path is named by its last part, or as it was given where that does not tell two apart."""
    if isinstance(answers, str | os.PathLike):
        raise TypeError("Expected a list of answers, found one path.")
    if isinstance(answers, Mapping):
        return dict(answers)
    paths = [os.fspath(a) if isinstance(a, str | os.PathLike) else "answer" for a in answers]
    short = [Path(path).name or path for path in paths]
    names = short if len(set(short)) == len(set(paths)) else paths
    times = Counter(names)
    numbered = (f"{name} ({n})" if times[name] > 1 else name for n, name in enumerate(names, 1))
    return dict(zip(numbered, answers, strict=True))


def each_dataset(
    work: Callable[[Sequence[Job]], T],
    gold: Source,
    answers: Mapping[str, Source],
    input: Source | None,
    jobs: int,
    progress: Progress | None,
) -> Done[T]:
    """`work` gets one dataset's jobs, one for each answer. Raises Refused for paths that do not pair."""
    with ExitStack() as stack:
        golds = stack.enter_context(opened(gold, "gold"))
        inputs = None if input is None else stack.enter_context(opened(input, "input"))
        found = {
            name: jobs_for(golds, stack.enter_context(opened(source, "answer")), inputs)
            for name, source in answers.items()
        }
        todo = list(zip(*(own for own, _ in found.values()), strict=True))
        done, skipped = {}, tuple(skipped_in(golds))
        for own, outcome in zip(todo, mapped(partial(_paused, work), todo, jobs), strict=True):
            done[own[0].dataset] = outcome
            if progress:
                progress(len(done), len(todo))
    return Done(dict(sorted(done.items())), {name: ignored for name, (_, ignored) in found.items()}, skipped)


def _paused(work: Callable[[Sequence[Job]], T], jobs: Sequence[Job]) -> T:
    with collector_paused():
        return work(jobs)


def joined(problems: Mapping[str, Iterable[Problem]]) -> tuple[Problem, ...]:
    """All answers' problems, each once. One that names no file gets its answer's name."""
    placed = (replace(p, file=p.file or name) for name, own in problems.items() for p in own)
    return tuple(dict.fromkeys(placed))


def why_unscored(problems: Iterable[Problem]) -> str:
    return "missing" if any(problem.code == "missing-dataset" for problem in problems) else "refused"
