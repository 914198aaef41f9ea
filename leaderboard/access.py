"""Who may see a task, a score or a file. Everything that shows one asks here."""

from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.module_loading import import_string

from leaderboard.models import Download, Phase, Run, System, Task, Team

Reader = User | AnonymousUser


def managed_tasks(user: Reader) -> QuerySet[Task]:
    if not isinstance(user, User) or not user.is_active:
        return Task.objects.none()
    return Task.objects.all() if user.is_superuser else Task.objects.filter(organizers=user)


def manages(user: Reader, task: Task) -> bool:
    return user.is_authenticated and managed_tasks(user).filter(pk=task.pk).exists()


def team_of(user: Reader, task: Task) -> Team | None:
    return Team.objects.filter(task=task, memberships__user=user).first() if isinstance(user, User) else None


def visible_tasks(user: Reader) -> QuerySet[Task]:
    return Task.objects.filter(Q(listed=True) | Q(pk__in=managed_tasks(user)))


def get_task(user: Reader, slug: str) -> Task:
    return get_object_or_404(visible_tasks(user), slug=slug)


def get_phase(user: Reader, task: str, slug: str) -> Phase:
    phase = get_object_or_404(Phase.objects.select_related("task"), task__slug=task, slug=slug)
    # Every page of results starts here, and a subquery would double its time.
    if not phase.task.listed:
        get_task(user, task)
    return phase


def get_own_system(user: User, task: str, pk: int) -> System:
    return get_object_or_404(get_task(user, task).systems, pk=pk, team__memberships__user=user)


@dataclass(frozen=True, slots=True)
class Sight:
    """What one reader may see of one phase. Readers with equal sights may be served the same bytes."""

    # Ranks, the order of systems and "best" marks give others' scores away, so they need this too.
    all_scores: bool = False
    # The one team whose scores are visible when not all are.
    team_id: int | None = None
    gold: bool = False
    # The input, the downloads and the datasets' sizes.
    data: bool = False

    @property
    def any_scores(self) -> bool:
        return self.all_scores or self.team_id is not None

    def scores_of(self, team_id: int | None) -> bool:
        return self.all_scores or (team_id is not None and team_id == self.team_id)

    def allows(self, download: Download) -> bool:
        return self.gold if download.holds_gold else self.data


ORGANIZER = Sight(all_scores=True, gold=True, data=True)


def sight(user: Reader, phase: Phase) -> Sight:
    if manages(user, phase.task):
        return ORGANIZER
    return team_sight(team_of(user, phase.task) if phase.visibility == Phase.Visibility.OWN else None, phase)


def team_sight(team: Team | None, phase: Phase) -> Sight:
    """What a member of the team may see, or with None the public."""
    if phase.is_withheld:
        return Sight()
    public = phase.is_published or phase.visibility == Phase.Visibility.PUBLIC
    own = not public and phase.visibility == Phase.Visibility.OWN
    return Sight(
        all_scores=public,
        team_id=team.pk if team and own else None,
        gold=phase.gold_public and phase.has_opened,
        data=phase.has_opened,
    )


@dataclass(frozen=True, slots=True)
class Timing:
    """A phase's state and deadline for one team."""

    state: str
    closes: datetime | None
    extended: bool


def timing(team: Team | None, phase: Phase) -> Timing:
    closes = import_string(f"{settings.DEADLINES}.deadline")(phase, team)
    return Timing(phase.state_until(closes), closes, extended=closes != phase.closes)


def get_download(user: Reader, phase: Phase, slug: str) -> Download:
    download = get_object_or_404(phase.downloads, slug=slug)
    if not sight(user, phase).allows(download):
        raise Http404
    return download


def visible_runs(phase: Phase, sight: Sight) -> QuerySet[Run]:
    """The runs that stand in the phase and whose scores are within sight."""
    runs = phase.runs.filter(standing=Run.Standing.VALID)
    if sight.all_scores:
        return runs
    return runs.filter(system__team=sight.team_id) if sight.team_id else runs.none()


def uploads_open_to(user: Reader) -> Q:
    """Uploads, their verdicts and their files are for the team and the organizers, in every phase."""
    if not isinstance(user, User):
        return Q(pk__in=[])
    return Q(team__in=Team.objects.filter(memberships__user=user)) | Q(phase__task__in=managed_tasks(user))
