"""A team's own page: creating, joining, inviting and leaving."""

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

from leaderboard import access
from leaderboard.models import Task
from leaderboard.participants import teams
from leaderboard.participants.accounts import INVITED
from leaderboard.views.forms import Form
from leaderboard.views.responses import SignedInRequest, refusal_as_message, refusal_on
from submissions import joining, visibility
from submissions.rules import deadlines, quotas


class JoinForm(Form):
    def __init__(self, data: Any, task: Task) -> None:
        super().__init__(data)
        if task.terms:
            self.fields["accepts_terms"] = forms.BooleanField(label="I accept the task's terms")


class TeamForm(JoinForm):
    name = forms.CharField(label="Team name", max_length=80, help_text="Shown on the leaderboard.")
    affiliation = forms.CharField(max_length=200, required=False)


@login_required
def create(request: SignedInRequest, task: str) -> HttpResponse:
    found = access.get_task(request.user, task)
    if access.team_of(request.user, found):
        return redirect("team", task)
    form = TeamForm(request.POST or None, found)
    if form.is_valid():
        with refusal_on(form):
            joining.create_team(found, request.user, **form.cleaned_data)
            return redirect("team", task)
    return render(request, "submissions/teams/create.html", {"task": found, "form": form})


def join(request: HttpRequest, code: str) -> HttpResponse:
    team = joining.find_invitation(code).team
    form = JoinForm(request.POST or None, team.task)
    if not isinstance(request.user, User):
        request.session[INVITED] = True
    elif form.is_valid():
        with refusal_on(form):
            joining.join(code, request.user, **form.cleaned_data)
            return redirect("team", team.task.slug)
    return render(request, "submissions/teams/join.html", {"task": team.task, "team": team, "form": form})


@login_required
@require_POST
def invite(request: SignedInRequest, task: str) -> HttpResponse:
    joining.invite(teams.require_team(request.user, access.get_task(request.user, task)))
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
    invitation = joining.current_invitation(team)
    context = {
        "task": found,
        "team": team,
        "phases": [
            (phase, deadlines.deadline(phase, team), quotas.quotas(phase, team))
            for phase in found.phases.filter(published_at=None)
        ],
        "page": page,
        "submissions": visibility.seen_by(request.user, page),
        "invitation": invitation,
        "invitation_url": invitation and request.build_absolute_uri(reverse("join", args=[invitation.code])),
    }
    return render(request, "submissions/teams/team.html", context)


@login_required
@require_POST
def leave(request: SignedInRequest, task: str) -> HttpResponse:
    team = teams.require_team(request.user, access.get_task(request.user, task))
    with refusal_as_message(request):
        joining.leave_team(team, request.user)
        messages.success(request, f"You have left “{team.name}”.")
        return redirect("task", task)
    return redirect("team", task)
