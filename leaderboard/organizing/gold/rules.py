"""What follows from the rules that gold's format selects: one kind a phase, and a primary setting to fit."""

from django.contrib.auth.models import User

from leaderboard import audit
from leaderboard.errors import Conflict, Invalid
from leaderboard.models import Phase, Task
from leaderboard.models.phases import rules_in
from leaderboard.models.tasks import why_not_allowed
from leaderboard.organizing.gold.contents import Datasets
from scoring.settings import ALLOWED_SETTINGS, Rules

_FORMATS = {Rules.COREFUD: "CoNLL-U", Rules.CONLL2012: "CoNLL-2012 or JSON"}


def of(datasets: Datasets) -> Rules:
    """Raises Invalid if they differ in it."""
    names = {rules_in(fields.get("measurable", {})): name for name, fields in sorted(datasets.items())}
    if len(names) > 1:
        found = " and ".join(f"{name} in {_FORMATS[rules]}" for rules, name in names.items())
        raise Invalid(
            f"The phase would have {found}. These are scored by other rules, so their scores cannot be "
            "averaged. Give all its gold in one of the two, or make another phase."
        )
    return next(iter(names), Rules.COREFUD)


def new_primary(phase: Phase, datasets: Datasets) -> str:
    """The setting that must become the task's primary one with this data, or "" if the present one fits."""
    rules = of(datasets)
    return ALLOWED_SETTINGS[rules][0].name if why_not_allowed(phase.task.primary, rules, phase.name) else ""


def check(phase: Phase, datasets: Datasets) -> None:
    """Raises Conflict if results that exist could not stand beside this data."""
    old, new = phase.rules, of(datasets)
    if old is not new and phase.runs.filter(result__citation="").exists():
        raise Conflict(
            f"{phase.name} has runs scored on gold in {_FORMATS[old]}. Gold in {_FORMATS[new]} is scored by "
            "other rules and in other settings. Put it into a new phase."
        )
    if new_primary(phase, datasets) and phase.task.phases.exclude(published_at=None).exists():
        raise Conflict(
            f"This gold has no heads, which the primary setting “{phase.task.primary}” needs. Published "
            "results freeze that setting, so give gold in CoNLL-U, or make another task."
        )


def effects(phase: Phase, datasets: Datasets) -> list[str]:
    if not (primary := new_primary(phase, datasets)):
        return []
    others = ", ".join(other.name for other in phase.task.phases.exclude(runs=None))
    return [
        f"Gold in CoNLL-2012 or JSON has no heads, so the task's primary setting becomes “{primary}”, "
        f"the CoNLL-2012 reference scorer's, instead of “{phase.task.primary}”."
        + f" That also ranks the systems of {others} anew."
        * bool(others)
    ]


def fit_primary(phase: Phase, datasets: Datasets, actor: User | None) -> None:
    """Call it in the transaction that installs the data."""
    task = phase.task = Task.objects.select_for_update(no_key=True).get(pk=phase.task_id)
    if primary := new_primary(phase, datasets):
        change = audit.Change("Primary setting", task.primary, primary)
        task.primary = primary
        task.save(update_fields=["primary"])
        summary = f"The primary setting became “{primary}”, since the gold of {phase.name} has no heads."
        audit.record(task, actor, "primary", summary, about=task, changes=[change])
