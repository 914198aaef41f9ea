"""What participants and organizers both need of a team: its name, its members and its approval."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from leaderboard import audit, mail, preconditions
from leaderboard.access import team_of
from leaderboard.errors import Conflict, Invalid, NotAllowed
from leaderboard.locks import lock_team
from leaderboard.models import AuditEntry, FormerMember, Invitation, Membership, Task, Team
from leaderboard.models.validation import save_valid
from leaderboard.participants import former
from leaderboard.preconditions import Seen
from leaderboard.times import exact
from scoring.names import name_key, tidy


def require_team(user: User, task: Task) -> Team:
    if team := team_of(user, task):
        return team
    raise NotAllowed("You have no team in this task. Create or join one first.", code="no-team")


def lock_as_member(team: Team, user: User) -> Team:
    """The team as it is now, locked. The person cannot go from it until the transaction ends."""
    team = lock_team(team)
    if not team.memberships.filter(user=user).exists():
        raise NotAllowed(f"You are not a member of “{team.name}”.", code="no-team")
    return team


def check_is_member(team: Team, user: User) -> None:
    if not team.memberships.filter(user=user).exists():
        raise Conflict(f"{user.email} is not a member of “{team.name}” any more.")


def check_has_no_team(user: User, task: Task) -> None:
    if current := team_of(user, task):
        message = f"{user.email} is already in the team “{current.name}”; a person has one team in a task."
        raise Conflict(message, code="one-team")


@transaction.atomic
def add_member(team: Team, user: User, *, accepted_terms: bool = False) -> None:
    # Its last member may be leaving, which deletes it.
    lock_team(team)
    check_has_no_team(user, team.task)
    if not team.memberships.exists():
        # On an older site, a link may have outlived the last member.
        revoke_invitation(team)
    accepted_at = timezone.now() if accepted_terms else None
    membership = save_valid(Membership(user=user, team=team, task=team.task, accepted_terms_at=accepted_at))
    for trace in former.traces_of(user, team.task):
        if trace.team == team:
            trace.delete()
        else:
            _report_return(trace, membership)


def _report_return(trace: FormerMember, membership: Membership) -> None:
    trace.returned_as = membership
    trace.save(update_fields=["returned_as"])
    team, before = membership.team, trace.team
    why = "is suspended" if before.suspended else "keeps the attempts used there"
    summary = (
        f"{membership.user.email} is in “{team.name}”. A deleted account with the same address or sign-in "
        f"was in “{before.name}”, which {why}."
    )
    audit.record(team.task, None, "returned", summary, about=team)
    mail.to_organizers(team.task, "A participant is back in another team", summary)


def revoke_invitation(team: Team) -> None:
    """Whoever goes has seen the link, and could walk back in."""
    Invitation.objects.filter(team=team).delete()


def revoke_invitations_seen_by(user: User) -> None:
    """For an account whose holder is shut out while its memberships stay."""
    Invitation.objects.filter(team__memberships__user=user).delete()


def named(team: Team) -> dict[str, object]:
    """For a page that acts on the person's team, which may be another by then. A name can be reused."""
    return {"Team": f"{team.name} (number {team.pk})"}


def shown_to_organizers(team: Team) -> dict[str, object]:
    """What a decision on the team rests on. A second suspension differs from the first."""
    latest = AuditEntry.objects.filter(team=team, action="suspended").first() if team.suspended else None
    return {
        "Name": team.name,
        "Status": team.status.label,
        "Suspension": latest and f"{exact(latest.at)}, entry {latest.pk} of the audit log: {latest.reason}",
        "Members": [membership.user.email for membership in team.memberships.select_related("user")],
    }


@transaction.atomic
def set_approved(
    team: Team, approved: bool, *, actor: User | None, reason: str = "", seen: Seen | None = None
) -> None:
    """Approve the team, which lifts a suspension, or else suspend it. Doing either twice changes nothing."""
    current = lock_team(team)
    preconditions.check(seen, shown_to_organizers(current))
    before = current.status
    team.approved, team.suspended = approved, not approved
    if team.status == before:
        return
    team.save(update_fields=["approved", "suspended"])
    verb = team.status.value
    summary, change = f"The team “{team.name}” was {verb}.", audit.Change("Status", before.label, verb)
    audit.record(team.task, actor, verb, summary, reason=reason, about=team, changes=[change])
    mail.to_team(team, f"Your team was {verb}", f"The organizers of {team.task.title} {verb} “{team.name}”.")


@transaction.atomic
def approve_if_waiting(team: Team, *, actor: User | None) -> bool:
    """For approving many at once, which must not let in anyone whom the organizers have suspended."""
    team = lock_team(team)
    from_suspended = former.returned(team.task).filter(returned_as__team=team, team__suspended=True)
    if team.status != Team.Status.WAITING or from_suspended.exists():
        return False
    set_approved(team, True, actor=actor)
    return True


def check_can_upload(team: Team) -> None:
    if team.suspended:
        raise NotAllowed("The organizers have suspended your team, so it cannot upload.", code="not-approved")
    if not team.approved:
        raise NotAllowed("Your team is waiting for the organizers' approval.", code="not-approved")


@transaction.atomic
def found(task: Task, name: str, *, affiliation: str = "", approved: bool) -> Team:
    """A new team, with no member yet."""
    team = Team(task=task, name=tidy(name), affiliation=affiliation.strip(), approved=approved)
    check_name_is_free(team, team.name)
    return save_valid(team)


def check_name_is_free(team: Team, name: str) -> None:
    """Refuse a name that reads like another team's. Nobody else takes it until the transaction ends."""
    if team.pk and lock_team(team).name == name:
        # An older site may hold two such names, and they stay.
        return
    Task.objects.select_for_update(no_key=True).filter(pk=team.task_id).first()
    if not (key := name_key(name)):
        raise Invalid("A team's name needs a visible character.", field="name")
    for other in team.task.teams.exclude(pk=team.pk).values_list("name", flat=True):
        if name_key(other) == key:
            raise Invalid(f"Another team in this task has that name: “{other}”.")
