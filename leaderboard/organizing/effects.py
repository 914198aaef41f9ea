"""What an edit would do that is hard to take back, in sentences for the organizer who is about to save it.

Each function takes a row as it is stored and as it would be. None stands for a row that would be deleted.
"""

from collections.abc import Iterator
from copy import copy

from django.utils import timezone

from leaderboard.access import ORGANIZER, team_sight, timing
from leaderboard.models import FactField, Page, Phase, Task, Track
from leaderboard.organizing import licensing, phase_rules
from leaderboard.organizing.wording import counted
from leaderboard.results import ranking
from leaderboard.times import exact


def of_phase(stored: Phase, edited: Phase) -> Iterator[str]:
    yield from _disclosures(stored, edited)
    yield from licensing.access_effects(stored, edited)
    if edited.counted != stored.counted and stored.runs.exists():
        rule = edited.get_counted_display()
        yield f"Which run counts changes to “{rule}”, for the runs made so far too."
        yield from _moves(stored, edited) or ["No score or rank changes."]
    yield from _dates(stored, edited)
    yield from phase_rules.effects(stored, {"closes": edited.closes})
    if not stored.has_opened:
        return
    if edited.slug != stored.slug:
        yield _new_slug("phase", stored.slug, edited.slug)
    if stored.state != "open":
        return
    for name, words in (("max_daily", "a day"), ("max_total", "in total")):
        old, new = getattr(stored, name), getattr(edited, name)
        if new is not None and (old is None or new < old) and (new == 0 or stored.runs.exists()):
            yield (
                f"Attempts {words} fall from {'no limit' if old is None else old} to {new}. "
                "Attempts already used count against that, so a team may have none left."
            )
    if edited.quota_scope != stored.quota_scope and stored.runs.exists() and _is_limited(edited):
        scope = edited.get_quota_scope_display().lower()
        yield f"Attempts are counted {scope}, also those already used. That changes what teams have left."


def _is_limited(phase: Phase) -> bool:
    return phase.max_daily is not None or phase.max_total is not None


def _disclosures(stored: Phase, edited: Phase) -> Iterator[str]:
    before, after = team_sight(None, stored), team_sight(None, edited)
    blind = edited.visibility != Phase.Visibility.PUBLIC
    who = edited.audience
    if stored.datasets.exclude(gold="").exists():
        if after.gold_is_out and not before.gold_is_out:
            taking = ", while the phase still takes uploads" if _takes_uploads(edited) else ""
            yield (
                f"{who.capitalize()} can download the gold of {stored.name} at once{taking}. "
                "That cannot be undone."
            )
        elif edited.gold_public and edited.state == "upcoming" and blind and not stored.gold_public:
            opens = exact(edited.opens)
            yield f"{who.capitalize()} can download the gold of {stored.name} when it opens, at {opens}."
        if after.data and not before.data:
            yield f"{stored.name} opens at once: {who} can download its input."
    if edited.visibility != stored.visibility and (stored.has_opened or stored.runs.exists()):
        if after.all_scores:
            yield f"Everyone sees every score and rank of {stored.name} at once, before publication."
        elif stored.visibility == Phase.Visibility.BLIND and edited.visibility == Phase.Visibility.OWN:
            yield f"Each team sees its own scores in {stored.name} at once, and can tune on them."
    if edited.state == "open" and stored.state == "closed":
        yield from of_reopening(edited)


def _takes_uploads(phase: Phase) -> bool:
    """From any team: an extension outlasts the phase's own deadline."""
    return any(timing(team, phase).state == "open" for team in (None, *phase.task.teams.all()))


def of_reopening(phase: Phase) -> Iterator[str]:
    """What those who get more time in a closed phase may know that their rivals did not."""
    public, again = team_sight(None, phase), f"{phase.name} takes uploads again, although"
    if public.gold_is_out and not public.all_scores and phase.datasets.exclude(gold="").exists():
        yield f"{again} {phase.audience} can download its gold."
    if public.all_scores and _is_limited(phase):
        yield f"{again} everyone can see its scores."
    for later in phase.post_evaluations.all():
        shown = "its gold and scores" if later.gold_public else "scores on its data"
        yield f"{again} {later.name} has shown {shown} to everyone."


def _dates(stored: Phase, edited: Phase) -> Iterator[str]:
    if stored.has_opened and not edited.has_opened:
        yield f"{stored.name} takes no uploads and hides its downloads until {exact(edited.opens)}."
    elif stored.state == "open" and edited.closes and edited.closes < timezone.now():
        yield f"{stored.name} closes at once, and takes no more uploads."
    elif stored.state == "open" and edited.closes and (not stored.closes or edited.closes < stored.closes):
        yield f"Teams have less time: {stored.name} closes at {exact(edited.closes)}."


def _moves(stored: Phase, edited: Phase) -> list[str]:
    """The systems whose score or rank would differ."""
    before = {row.system.pk: row for row in ranking.standings(stored, ORGANIZER)}
    return [
        f"{stored.name}: “{new.system.name}”{f' of {new.system.team}' if new.system.team else ''} "
        f"goes from {_place(old)} to {_place(new)}."
        for new in ranking.standings(edited, ORGANIZER)
        if (old := before.get(new.system.pk)) and (old.rank, old.score) != (new.rank, new.score)
    ]


def _place(row: ranking.Standing) -> str:
    score = "no score" if row.score is None else f"{row.score:.2f}"
    return f"rank {row.rank} ({score})" if row.rank else score


def _new_slug(kind: str, old: str, new: str) -> str:
    return (
        f"The {kind}'s slug changes from “{old}” to “{new}”. Links, scripts and commands with “{old}” fail."
    )


def of_task(stored: Task, edited: Task) -> Iterator[str]:
    has_teams = stored.teams.exists()
    if edited.slug != stored.slug and (stored.listed or has_teams):
        yield _new_slug("task", stored.slug, edited.slug)
    if edited.primary != stored.primary and (phases := stored.phases.exclude(runs=None)):
        yield f"Systems are ranked by the setting “{edited.primary}” instead of “{stored.primary}”."
        for phase in phases:
            rescored = copy(phase)
            rescored.task = edited
            yield from _moves(phase, rescored)
    if edited.archived and not stored.archived:
        for phase in stored.phases.all():
            if phase.state == "open" and has_teams:
                yield f"{phase.name} is open, and takes no more uploads once the task is archived."
    yield from licensing.task_effects(stored, edited)


def of_track(stored: Track, edited: Track | None) -> Iterator[str]:
    if edited is None:
        yield f"The track “{stored.name}” is deleted, with its description."
    elif stored.systems.exclude(team=None).exists():
        if edited.slug != stored.slug:
            yield _new_slug("track", stored.slug, edited.slug)
        if lost := [each.label for each in stored.accepted_formats if each not in edited.accepted_formats]:
            yield f"The track “{stored.name}” rejects uploads in {' and '.join(lost)} from here on."


def of_page(stored: Page, edited: Page | None) -> Iterator[str]:
    if edited is None:
        yield f"The page “{stored.title}” is deleted, with its text."
    elif edited.slug != stored.slug and stored.task.listed:
        yield f"The page “{stored.title}” gets a new address. Links to the old one fail."


def of_question(stored: FactField, edited: FactField | None) -> Iterator[str]:
    answers = sum(stored.slug in facts for facts in stored.task.systems.values_list("facts", flat=True))
    if answers and (edited is None or edited.slug != stored.slug):
        act = "Changing the slug of" if edited else "Deleting"
        yield (
            f"{act} the question “{stored.label}” hides {counted(answers, 'answer')}, "
            f"until a question has the slug “{stored.slug}” again."
        )
