"""Which system an upload belongs to, and in which track.

A system is *idle* if it has uploads and all were rejected. It then takes no place under the limit of
systems, and may change its track: naming the wrong one may be why it was rejected.
"""

from django.db import transaction
from django.db.models import Exists, OuterRef

from leaderboard import preconditions
from leaderboard.locks import lock_team
from leaderboard.models import System, Task, Team, Track
from leaderboard.models.validation import save_valid
from leaderboard.participants import systems, teams
from leaderboard.preconditions import Seen
from submissions.models import Submission


def idle(task: Task, team: Team | None) -> set[int]:
    """The ids of the team's idle systems, or with no team the organizers'."""
    uploads = Submission.objects.filter(system=OuterRef("pk"))
    standing = uploads.exclude(status=Submission.Status.REJECTED)
    found = task.systems.filter(Exists(uploads), ~Exists(standing), team=team, runs=None)
    return set(found.values_list("pk", flat=True))


def is_unused(system: System) -> bool:
    """Whether it has no run, and no upload that may yet make one."""
    standing = system.submissions.exclude(status=Submission.Status.REJECTED)
    return not system.runs.exists() and not standing.exists()


def plan(task: Task, team: Team | None, name: str, track: Track) -> System:
    """The system as this upload would make it, unsaved, or a refusal."""
    return systems.plan(task, team, name=name, track=track, idle=idle(task, team))


@transaction.atomic
def add_system(team: Team, *, name: str, track: Track, seen: Seen | None = None) -> System:
    """A system with no upload yet, or the team's system of that name in that track."""
    team = lock_team(team)
    preconditions.check(seen, teams.named(team))
    return systems.get_or_create_system(team, name=name, track=track, idle=idle(team.task, team))


def place(submission: Submission, planned: System) -> None:
    """Save the planned system as the submission's, noting the track that it leaves. Hold the team's lock."""
    stored = System.objects.filter(pk=planned.pk).first()
    if stored is None:
        save_valid(planned)
    elif stored.track_id != planned.track_id:
        planned.save(update_fields=["track"])
        submission.former_track_id = stored.track_id
    elif waiting := planned.submissions.filter(status__in=Submission.PENDING, track=planned.track).first():
        # Whichever of the two is rejected last takes the system back.
        submission.former_track_id = waiting.former_track_id
    submission.system = planned


def give_back(rejected: Submission) -> None:
    """Undo the move that a rejected upload made, unless another upload or an organizer has settled it."""
    if rejected.former_track_id is None:
        return
    if rejected.team:
        lock_team(rejected.team)
    if rejected.system_id in idle(rejected.phase.task, rejected.team):
        moved = System.objects.filter(pk=rejected.system_id or 0, track=rejected.track_id)
        moved.update(track=rejected.former_track_id)


def track_when_confirmed(held: Submission) -> Track:
    """The system's track, unless holding the upload undid its move."""
    assert held.system
    return held.track if held.former_track_id == held.system.track_id else held.system.track
