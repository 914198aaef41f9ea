"""A team's systems and their fact sheets."""

from collections.abc import Collection, Mapping

from django.core.exceptions import ValidationError
from django.db import transaction

from leaderboard.errors import Conflict, Invalid
from leaderboard.locks import lock_phase, lock_team
from leaderboard.models import FactField, Phase, System, Task, Team, Track
from leaderboard.models.teams import one_plain_line
from leaderboard.models.validation import refusal_of, save_valid
from scoring.names import name_key, tidy

MAX_FACT_LENGTH = 300

# The columns of Tables 3 to 5 in the CRAC 2025 findings.
DEFAULT_FACTS = (
    ("techniques", "Techniques", FactField.Table.TECHNIQUES, "Such as fine-tuning, LoRA, few-shot"),
    ("model", "Model", FactField.Table.MODELS, "The pretrained model"),
    ("input-length", "Input context", FactField.Table.MODELS, "The longest input, in tokens"),
    ("output-length", "Output length", FactField.Table.MODELS, "The most tokens generated"),
    ("parameters", "Parameters", FactField.Table.MODELS, "Such as 1.7 B"),
    ("empty-nodes", "Empty nodes", FactField.Table.TRAINING, "Predicted, from the baseline, or ignored"),
    ("batch-size", "Batch size", FactField.Table.TRAINING, ""),
    ("updates", "Gradient updates", FactField.Table.TRAINING, ""),
    ("tuned", "Tuned hyperparameters", FactField.Table.TRAINING, ""),
)


def add_default_fact_fields(task: Task) -> None:
    for position, (slug, label, table, hint) in enumerate(DEFAULT_FACTS):
        task.fact_fields.create(slug=slug, label=label, table=table, hint=hint, position=position)


def get_track(task: Task, slug: str) -> Track:
    tracks = {track.slug: track for track in task.tracks.all()}
    if slug not in tracks:
        raise Invalid(f"This task has no track {slug!r}. Its tracks: {', '.join(tracks)}.", field="track")
    return tracks[slug]


def is_named(system: System, name: str) -> bool:
    """An upload finds its system in any letter case and spacing."""
    return name_key(system.name) == name_key(name)


def find(task: Task, team: Team | None, name: str) -> System | None:
    """An exact match wins: an older site may hold two names that read alike."""
    named = [each for each in task.systems.filter(team=team).select_related("track") if is_named(each, name)]
    return min(named, key=lambda system: system.name != tidy(name), default=None)


def plan(task: Task, team: Team | None, *, name: str, track: Track, idle: Collection[int] = ()) -> System:
    """The system of that name as it would be in that track, unsaved, or a refusal. With no team, a baseline.

    The systems whose ids are `idle` take no place under the limit, and may change their track.
    """
    system = find(task, team, name) or _new(task, team, tidy(name), track)
    if system.kind == System.Kind.REFERENCE:
        raise Invalid(f"“{system.name}” is the name of published figures. Choose another.", field="system")
    if system.pk and system.pk not in idle:
        _check_track(system, track)
    elif team and len(others := team.systems.exclude(pk__in=idle)) >= task.max_systems:
        names = ", ".join(f"“{other.name}”" for other in others)
        message = f"Your team has reached the limit of {task.max_systems} systems. Use one of: {names}."
        raise Invalid(message, code="too-many-systems", field="system")
    system.track = track
    return system


def _new(task: Task, team: Team | None, name: str, track: Track) -> System:
    kind = System.Kind.ENTRY if team else System.Kind.BASELINE
    system = System(task=task, team=team, track=track, name=name, kind=kind)
    try:
        system.clean_fields()
    except ValidationError as error:
        raise refusal_of(system, error) from error
    _check_visible(name)
    return system


def _check_visible(name: str) -> None:
    if not name_key(name):
        raise Invalid("A system's name needs a visible character.", field="name")


def _check_track(system: System, track: Track) -> None:
    if system.track != track:
        message = f"“{system.name}” is in the {system.track} track. Use that track, or another name."
        raise Invalid(message, code="wrong-track", field="system")


@transaction.atomic
def get_or_create_system(team: Team, *, name: str, track: Track, idle: Collection[int] = ()) -> System:
    """The team's system of that name, created on first use. `idle` is as for `plan`."""
    lock_team(team)
    if system := find(team.task, team, name):
        _check_track(system, track)
        return system
    return save_valid(plan(team.task, team, name=name, track=track, idle=idle))


def lock(system: System) -> None:
    """Take its team's lock, and read the system afresh."""
    if system.team:
        lock_team(system.team)
    try:
        system.refresh_from_db()
    except System.DoesNotExist:
        raise Conflict(f"The system “{system.name}” has just been deleted.", code="deleted") from None


def is_frozen(system: System) -> bool:
    """Published results show its name, track and kind, and its team's name."""
    return system.runs.exclude(phase__published_at=None).exists()


def lock_unfrozen(system: System) -> None:
    """Refuse if it is frozen, and keep it from becoming so until the transaction ends."""
    for phase in Phase.objects.filter(pk__in=system.runs.values("phase")):
        if lock_phase(phase).is_published:
            raise Conflict(
                f"“{system.name}” is in the published results of {phase.name}: its name and track are frozen."
            )


def check_name_is_free(system: System, name: str) -> None:
    if system.pk and name == system.name:
        return
    _check_visible(name)
    siblings = system.task.systems.filter(team=system.team).exclude(pk=system.pk)
    if any(is_named(other, name) for other in siblings):
        raise Invalid(f"There is another system named “{name}”. Choose another name.", field="name")


@transaction.atomic
def describe(
    system: System, *, name: str | None = None, url: str | None = None, facts: Mapping[str, str] | None = None
) -> System:
    """Change the given parts of a system's description."""
    lock(system)
    if name is not None and (name := tidy(name)) != system.name:
        check_name_is_free(system, name)
        lock_unfrozen(system)
        system.name = name
    if url is not None:
        system.url = url
    known = [field.slug for field in system.task.fact_fields.all()]
    for slug, value in (facts or {}).items():
        if slug not in known:
            raise Invalid(
                f"The fact sheet has no field {slug!r}. Its fields: {', '.join(known)}.", field="facts"
            )
        system.facts[slug] = _fact(slug, value)
    system.facts = {slug: value for slug, value in system.facts.items() if value}
    return save_valid(system)


def _fact(slug: str, value: str) -> str:
    try:
        one_plain_line(value)
    except ValidationError as error:
        raise Invalid(f"{slug}: {error.messages[0]}", field="facts") from error
    if len(value) > MAX_FACT_LENGTH:
        raise Invalid(f"{slug}: use at most {MAX_FACT_LENGTH} characters.", field="facts")
    return value.strip()
