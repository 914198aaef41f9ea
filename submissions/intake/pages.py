"""What the pages that submit show of a team, and whether that still holds for what was sent from them."""

from leaderboard import preconditions
from leaderboard.audit import Change
from leaderboard.models import Team
from leaderboard.participants import systems
from leaderboard.preconditions import Changed, Seen
from scoring.names import name_key
from submissions.intake import repeats
from submissions.intake.receipt import Upload
from submissions.models import Submission

_SYSTEM = "System "


def shown(team: Team) -> dict[str, object]:
    """The upload page and a check's page. The labels hold ids, since names change."""
    state: dict[str, object] = {"Team": team.name, "Team id": team.pk}
    for system in team.systems.select_related("track"):
        state |= {f"{_SYSTEM}{system.pk}": system.name, f"Track {system.pk}": system.track.name}
    return state


def check_unchanged(seen: Seen | None, team: Team, upload: Upload) -> None:
    """Only a change that bears on this upload refuses it: a refusal may cost the team its deadline."""
    if seen is None:
        return
    if seen.get("Team id") != str(team.pk):
        raise Changed([Change("Your team", seen.get("Team", ""), team.name)])
    now, typed = preconditions.snapshot(shown(team)), name_key(upload.system)
    for label, name in seen.items():
        if label.startswith(_SYSTEM) and name_key(name) == typed != name_key(now.get(label, "")):
            raise Changed([Change(f"The system “{name}”", name, now.get(label, "deleted"))])
    system = systems.find(team.task, team, upload.system)
    if (
        system
        and system.track != upload.track
        and seen.get(f"Track {system.pk}") != now[f"Track {system.pk}"]
    ):
        before = seen.get(f"Track {system.pk}", upload.track.name)
        raise Changed([Change(f"The track of “{system.name}”", before, system.track.name)])


def shown_when_held(held: Submission) -> dict[str, object]:
    """The question on a held upload's page."""
    track = held.system.track if held.system else None
    return {"The system's track": track, "Already submitted as": repeats.twin(held)}
