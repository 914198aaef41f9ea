"""Making teams of registrations. It only adds, so a file that is imported again changes nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.db import transaction

from leaderboard import audit, preconditions
from leaderboard.access import team_of
from leaderboard.errors import Conflict, Invalid
from leaderboard.models import Task, Team
from leaderboard.models.validation import save_valid
from leaderboard.organizing import entrants
from leaderboard.organizing.registrations import Registration
from leaderboard.organizing.spreadsheets import tidy_cell
from leaderboard.organizing.wording import counted
from leaderboard.participants import accounts, former
from scoring.names import name_key
from scoring.problems import quote

# In the site's own list. Such a team is not let in just because it moves to another task.
_UNAPPROVED = (Team.Status.WAITING.label, Team.Status.SUSPENDED.label)


@dataclass(slots=True)
class Outcome:
    """What one row does."""

    registration: Registration
    is_new: bool = False
    is_skipped: bool = False
    added: list[accounts.Admitted] = field(default_factory=list)
    affiliation: str = ""
    warnings: list[str] = field(default_factory=list)

    @property
    def changes_something(self) -> bool:
        return bool(self.added or self.affiliation)

    @property
    def verdict(self) -> str:
        if self.is_skipped:
            return "skipped"
        return "new team" if self.is_new else "adds to the team" if self.changes_something else "no change"

    def __str__(self) -> str:
        people = [each.user.email + " (new account)" * bool(each.password_path) for each in self.added]
        row = self.registration
        parts = [row.team, self.verdict, self.affiliation, row.status, *people, *self.warnings]
        return f"Row {row.row}: {'; '.join(filter(None, parts))}"


@transaction.atomic
def enrol(
    task: Task,
    registrations: Sequence[Registration],
    *,
    recognized: bool = False,
    actor: User | None,
    review: Callable[[list[Outcome]], None] = lambda outcomes: None,
) -> list[Outcome]:
    """`review` undoes it all by raising. So a preview is the import itself, and cannot differ from it."""
    preconditions.hold(task)
    teams = {name_key(tidy_cell(team.name)): team for team in task.teams.all()}
    teams |= {name_key(team.name): team for team in list(teams.values())}
    outcomes = []
    for registration in registrations:
        outcome = Outcome(registration)
        try:
            with transaction.atomic():
                team = _enter(task, teams.get(name_key(registration.team)), outcome, recognized, actor)
            teams[name_key(registration.team)] = team
        except (Conflict, Invalid) as refusal:
            outcome = Outcome(registration, is_skipped=True, warnings=[refusal.message, *outcome.warnings])
        outcomes.append(outcome)
    review(outcomes)
    return outcomes


def summary(outcomes: Sequence[Outcome]) -> str:
    """Such as "2 new teams, 5 new members, 1 skipped row"."""
    return ", ".join(
        [
            counted(sum(each.is_new for each in outcomes), "new team"),
            counted(sum(len(each.added) for each in outcomes), "new member"),
            counted(sum(each.is_skipped for each in outcomes), "skipped row"),
        ]
    )


def _enter(task: Task, team: Team | None, outcome: Outcome, recognized: bool, actor: User | None) -> Team:
    row = outcome.registration
    _check_row(task, team, row)
    outcome.warnings += [f"An address in {quote(cell)} is missing or cannot be read." for cell in row.unread]
    if team is None:
        outcome.is_new, outcome.affiliation = True, row.affiliation
        approved = row.status not in _UNAPPROVED
        team = entrants.found(task, row.team, affiliation=row.affiliation, approved=approved, actor=actor)
    newcomers = [address for address in row.addresses if _team_of(address, task) != team]
    if newcomers and team.suspended:
        raise Conflict(f"“{team.name}” is suspended. Add members on its own page.")
    for address in newcomers:
        _add(team, address, outcome, recognized, actor)
    has_a_member = len(newcomers) < len(row.addresses)
    if outcome.is_new:
        if not outcome.added:
            raise Invalid("A new team needs a member, and this row gives it none.")
    elif outcome.added or has_a_member:
        _fill_in_affiliation(team, outcome, actor)
        if not has_a_member:
            outcome.warnings.append(
                f"Nobody in this row was in “{team.name}”. Check that it is the same team."
            )
    if not team.approved and outcome.changes_something:
        outcome.warnings.append(f"The team is {team.status.label}.")
    return team


def _check_row(task: Task, team: Team | None, row: Registration) -> None:
    if row.has_slipped:
        raise Invalid("The row has more cells than there are headings. Put a list of addresses in quotes.")
    if row.task not in ("", task.slug):
        raise Invalid(f"The file lists several tasks, and this row is from {quote(row.task)}.")
    if not name_key(row.team):
        raise Invalid("The row names no team.")
    # Most likely the same team under a new name. Its newcomers must not make a team of their own.
    if row.addresses and (other := _team_of(row.addresses[0], task)) and other != team:
        raise Conflict(
            f"Its first address, {row.addresses[0]}, is in “{other.name}” already. "
            "If this is that team, give the row that name."
        )


def _add(team: Team, address: str, outcome: Outcome, recognized: bool, actor: User | None) -> None:
    user = accounts.find_account(address)
    if user and (tie := former.of(user, team.task).first()):
        why = f"“{tie.team.name}” removed {address}. To overrule that, add them on the team's page."
    else:
        try:
            outcome.added.append(entrants.add_member(team, address, recognized=recognized, actor=actor))
            return
        except (Conflict, Invalid) as refusal:
            unchecked = f"{address} has an account that the site has not verified. See the box below."
            why = unchecked if refusal.field == "recognized" else refusal.message
    outcome.warnings.append(f"Left out: {why}")


def _fill_in_affiliation(team: Team, outcome: Outcome, actor: User | None) -> None:
    written = outcome.registration.affiliation
    if not written or name_key(written) == name_key(tidy_cell(team.affiliation)):
        return
    if team.affiliation:
        outcome.warnings.append(f"The affiliation stays “{team.affiliation}”, not “{written}”.")
        return
    filled = Team.objects.get(pk=team.pk)
    filled.affiliation = written
    team.affiliation = outcome.affiliation = save_valid(filled).affiliation
    summary, change = f"“{team.name}” was given an affiliation.", audit.Change("Affiliation", "", written)
    audit.record(team.task, actor, "edit", summary, about=team, changes=[change])


def _team_of(address: str, task: Task) -> Team | None:
    user = accounts.find_account(address)
    return team_of(user, task) if user else None
