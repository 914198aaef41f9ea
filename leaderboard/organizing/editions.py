"""Linking a task's editions to results: in task.toml, and in a clone."""

from collections.abc import Callable, Iterator

from leaderboard.models import Edition, Phase, Task
from leaderboard.organizing.task_file import Table


def address(phase: Phase) -> str:
    return f"{phase.task.slug}/{phase.slug}"


def link_imported(task: Task, tables: list[Table], warn: Callable[[str], object]) -> None:
    """A folder may come from another site, so results that this one lacks are no error."""
    for table in tables:
        if not (written := table.get("results", str)):
            continue
        slug, _, phase_slug = written.partition("/")
        phase = Phase.objects.filter(task__slug=slug, slug=phase_slug).first()
        if phase and (phase.task == task or (phase.is_published and phase.task.listed)):
            task.editions.filter(name=table.values["name"]).update(phase=phase)
        else:
            warn(str(table.wrong("results", f"this site has no published phase “{written}”: not linked.")))


def successors(task: Task) -> Iterator[Edition]:
    """For a clone, unsaved: the task's own last published phase, unless it is an edition already."""
    last = task.phases.exclude(published_at=None).filter(source=None).last()
    name = task.title[:100]
    if last and not any(e.name == name or (e.phase == last and not e.best) for e in task.editions.all()):
        position = max((edition.position + 1 for edition in task.editions.all()), default=0)
        yield Edition(task=task, name=name, phase=last, position=position)
