"""Who may see a task, a score, a file or the text of a corpus. Everything that shows one asks here."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.module_loading import import_string

from leaderboard.errors import NotAllowed
from leaderboard.models import Acceptance, Download, FormerMember, Phase, Run, System, Task, Team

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


def acceptance(user: Reader, task: Task) -> Acceptance | None:
    """The person's acceptance of the terms as they read now."""
    if not isinstance(user, User) or not task.terms_text:
        return None
    return Acceptance.objects.filter(user=user, version__task=task, version__text=task.terms_text).first()


class Bar(StrEnum):
    """What keeps a reader from the text of restricted data. The values are the API's error codes."""

    SIGN_IN = "sign-in"
    NO_TEAM = "no-team"
    ARCHIVED = "archived"
    SUSPENDED = "suspended"
    TERMS = "terms-not-accepted"
    WAITING = "not-approved"

    @property
    def advice(self) -> str:
        return {
            Bar.SIGN_IN: "This data is only for those who take part. Sign in, and create or join a team.",
            Bar.NO_TEAM: "This data is only for those who take part. Create or join a team to get it.",
            Bar.ARCHIVED: "This data is only for those who took part in the task. Ask the organizers for it.",
            Bar.SUSPENDED: "Your team is suspended, so it does not get this data. Ask the organizers.",
            Bar.TERMS: "Accept the task's present terms to get this data.",
            Bar.WAITING: "You get this data once the organizers have approved your team.",
        }[self]

    def refusal(self, task: Task) -> NotAllowed:
        return NotAllowed(self.advice, code=self.value, page=reverse("terms", args=[task.slug]))


def _bar(user: Reader, team: Team | None, phase: Phase) -> Bar | None:
    task = phase.task
    if not phase.is_restricted:
        return None
    if not isinstance(user, User):
        return Bar.SIGN_IN
    if team is None:
        return Bar.ARCHIVED if task.archived else Bar.NO_TEAM
    if team.suspended:
        return Bar.SUSPENDED
    if task.terms_text and not acceptance(user, task):
        return Bar.TERMS
    if team.approved:
        return None
    # A new account and a new team are no way out of a suspension.
    returned = FormerMember.objects.filter(returned_as__user=user, team__task=task, team__suspended=True)
    return Bar.WAITING if phase.present_access == Phase.DataAccess.TEAMS or returned.exists() else None


@dataclass(frozen=True, slots=True)
class Sight:
    """What one reader may see of one phase. Readers with equal sights may be served the same bytes."""

    # Ranks, the order of systems and "best" marks give others' scores away, so they need this too.
    all_scores: bool = False
    # The one team whose scores are visible when not all are.
    team_id: int | None = None
    # Gold's text.
    gold: bool = False
    # The datasets' names, sizes and licences, and the list of downloads. Their text needs `text`.
    data: bool = False
    # What keeps the reader from all text of the corpus, also where an upload or a message holds it.
    bar: Bar | None = None
    # Only the bar keeps the reader from gold.
    barred_gold: bool = False

    @property
    def text(self) -> bool:
        return self.data and not self.bar

    @property
    def gold_is_out(self) -> bool:
        """Gold is no secret, so figures about it are shown, whoever may read its text."""
        return self.gold or self.barred_gold

    @property
    def any_scores(self) -> bool:
        return self.all_scores or self.team_id is not None

    def scores_of(self, team_id: int | None) -> bool:
        return self.all_scores or (team_id is not None and team_id == self.team_id)

    def lists(self, download: Download) -> bool:
        return self.gold_is_out if download.holds_gold else self.data

    def allows(self, download: Download) -> bool:
        return self.gold if download.holds_gold else self.text


ORGANIZER = Sight(all_scores=True, gold=True, data=True)


def sight(user: Reader, phase: Phase) -> Sight:
    if manages(user, phase.task):
        return ORGANIZER
    team = (
        team_of(user, phase.task) if phase.visibility == Phase.Visibility.OWN or phase.is_restricted else None
    )
    return _sight(team, phase, _bar(user, team, phase))


def team_sight(team: Team | None, phase: Phase) -> Sight:
    """What a member of the team may see, or with None the public. Restricted text is for persons only."""
    return _sight(team, phase, _bar(AnonymousUser(), team, phase))


def _sight(team: Team | None, phase: Phase, bar: Bar | None) -> Sight:
    if phase.is_withheld:
        return Sight(bar=bar)
    gold_is_out = phase.gold_public and phase.has_opened
    public = phase.is_published or phase.visibility == Phase.Visibility.PUBLIC
    own = not public and phase.visibility == Phase.Visibility.OWN
    return Sight(
        all_scores=public,
        team_id=team.pk if team and own else None,
        gold=gold_is_out and not bar,
        data=phase.has_opened,
        bar=bar,
        barred_gold=gold_is_out and bool(bar),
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
    seen = sight(user, phase)
    if not seen.lists(download):
        raise Http404
    check_not_barred(seen, phase)
    return download


def check_not_barred(sight: Sight, phase: Phase) -> None:
    if sight.bar:
        raise sight.bar.refusal(phase.task)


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
