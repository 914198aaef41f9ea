"""A team's own page: creating, joining and inviting."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from leaderboard import access, preconditions
from leaderboard.errors import Declined
from leaderboard.models import Task, Team
from leaderboard.participants import invitations, teams
from leaderboard.views.forms import Form
from leaderboard.views.guard import Guard
from leaderboard.views.responses import SignedInRequest, refusal_as_message, refusal_on
from submissions import joining, visibility
from submissions.rules import binding, deadlines, quotas


class JoinForm(Form):
    def __init__(self, data: Any, task: Task, team: Team | None = None) -> None:
        super().__init__(data)
        if task.terms:
            self.fields["accepts_terms"] = forms.BooleanField(label="I accept the task's terms")
        shown = joining.shown_on_entering(task, team)
        self.guard = Guard(data).shows(shown)
        with self.guard.asking():
            preconditions.check(self.guard.seen, shown)
        if self.guard.changes:
            # The tick was for what the older page said.
            self.data = {name: value for name, value in data.items() if name != "accepts_terms"}

    def is_valid(self) -> bool:
        return super().is_valid() and not self.guard.changes


class TeamForm(JoinForm):
    name = forms.CharField(label="Team name", max_length=80, help_text="Shown on the leaderboard.")
    affiliation = forms.CharField(max_length=200, required=False)


@login_required
def create(request: SignedInRequest, task: str) -> HttpResponse:
    found = access.get_task(request.user, task)
    if team := access.team_of(request.user, found):
        if request.method == "POST":
            messages.info(request, f"You are in “{team.name}” already, so no other team was created.")
        return redirect("team", task)
    form = TeamForm(request.POST or None, found)
    if form.is_valid():
        with refusal_on(form):
            joining.create_team(found, request.user, **form.cleaned_data)
            return redirect("team", task)
    context = {"task": found, "form": form, "obstacle": _obstacle(found, request.user)}
    return render(request, "submissions/teams/create.html", context)


def join(request: HttpRequest, code: str) -> HttpResponse:
    invitation = invitations.find(code)
    team, user = invitation.team, request.user if isinstance(request.user, User) else None
    form = JoinForm(request.POST or None, team.task, team)
    if user is None:
        invitations.hold(request.session, invitation)
    else:
        invitations.forget(request.session, user)
        if access.team_of(user, team.task) == team:
            messages.info(request, f"You are a member of “{team.name}”.")
            return redirect("team", team.task.slug)
        if form.is_valid():
            with refusal_on(form), form.guard.asking():
                joining.join(code, user, **form.cleaned_data, seen=form.guard.seen)
                return redirect("team", team.task.slug)
    context = {
        "task": team.task,
        "team": team,
        "form": form,
        "bound": binding.why_bound(team),
        "obstacle": _obstacle(team.task, user, team),
    }
    return render(request, "submissions/teams/join.html", context)


@login_required
@require_POST
def invite(request: SignedInRequest, task: str) -> HttpResponse:
    team = teams.require_team(request.user, access.get_task(request.user, task))
    with refusal_as_message(request):
        joining.invite(team, by=request.user, seen=Guard(request.POST).seen)
    return redirect("team", task)


@login_required
@require_safe
def team_page(request: SignedInRequest, task: str) -> HttpResponse:
    found = access.get_task(request.user, task)
    team = access.team_of(request.user, found)
    if team is None:
        return redirect("create-team", task)
    own = visibility.submissions_of(request.user).filter(team=team)
    page = Paginator(own, 30).get_page(request.GET.get("page"))
    invitation = invitations.current(team)
    context = {
        "task": found,
        "team": team,
        "phases": [
            (phase, deadlines.deadline(phase, team), quotas.quotas(phase, team))
            for phase in found.phases.filter(published_at=None)
        ],
        "bound": binding.why_bound(team),
        "inviting": Guard().shows(joining.shown_on_inviting(team)),
        "page": page,
        "submissions": visibility.seen_by(request.user, page),
        "invitation": invitation,
        "invitation_url": invitation and request.build_absolute_uri(reverse("join", args=[invitation.code])),
    }
    return render(request, "submissions/teams/team.html", context)


def _obstacle(task: Task, user: User | None, team: Team | None = None) -> str:
    """Why the page's form could not work."""
    try:
        joining.check_can_enter(task, user, team)
        if user:
            teams.check_has_no_team(user, task)
    except Declined as refusal:
        return refusal.message
    return ""
