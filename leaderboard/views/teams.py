"""Creating and joining a team."""

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from leaderboard import access
from leaderboard.config.allauth import INVITED
from leaderboard.participants import teams
from leaderboard.participants.forms import JoinForm, TeamForm
from leaderboard.views.responses import SignedInRequest, refusal_on


@login_required
def create(request: SignedInRequest, task: str) -> HttpResponse:
    found = access.get_task(request.user, task)
    if access.team_of(request.user, found):
        return redirect("team", task)
    form = TeamForm(request.POST or None, found)
    if form.is_valid():
        with refusal_on(form):
            name, affiliation = form.cleaned_data["name"], form.cleaned_data["affiliation"]
            teams.create_team(
                found, request.user, name=name, affiliation=affiliation, accepts_terms=form.accepted
            )
            return redirect("team", task)
    return render(request, "teams/create.html", {"task": found, "form": form})


def join(request: HttpRequest, code: str) -> HttpResponse:
    team = teams.find_invitation(code).team
    form = JoinForm(request.POST or None, team.task)
    if not isinstance(request.user, User):
        request.session[INVITED] = True
    elif form.is_valid():
        with refusal_on(form):
            teams.join(code, request.user, accepts_terms=form.accepted)
            return redirect("team", team.task.slug)
    return render(request, "teams/join.html", {"task": team.task, "team": team, "form": form})


@login_required
@require_POST
def invite(request: SignedInRequest, task: str) -> HttpResponse:
    teams.invite(teams.require_team(request.user, access.get_task(request.user, task)))
    return redirect("team", task)
