"""A team's systems and their fact sheets."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render

from leaderboard import access
from leaderboard.participants import systems, teams
from leaderboard.participants.forms import NewSystemForm, SystemForm
from leaderboard.views.responses import SignedInRequest, refusal_on


@login_required
def add(request: SignedInRequest, task: str) -> HttpResponse:
    found = access.get_task(request.user, task)
    team = teams.require_team(request.user, found)
    form = NewSystemForm(request.POST or None, found)
    if form.is_valid():
        with refusal_on(form):
            track = systems.get_track(found, form.cleaned_data["track"])
            system = systems.get_or_create_system(team, name=form.cleaned_data["name"], track=track)
            return redirect("system", task, system.pk)
    return render(request, "teams/add_system.html", {"task": found, "form": form})


@login_required
def edit(request: SignedInRequest, task: str, pk: int) -> HttpResponse:
    system = access.get_own_system(request.user, task, pk)
    form = SystemForm(request.POST or None, system)
    if form.is_valid():
        with refusal_on(form):
            systems.describe(
                system, name=form.cleaned_data["name"], url=form.cleaned_data["url"], facts=form.facts
            )
            messages.success(request, f"The fact sheet of “{system.name}” is saved.")
            return redirect("team", task)
    return render(request, "teams/system.html", {"task": system.task, "system": system, "form": form})
