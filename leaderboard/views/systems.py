"""A team's systems and their fact sheets."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from leaderboard import access, systems, teams
from leaderboard.forms import NewSystemForm, SystemForm
from leaderboard.models import System
from leaderboard.views.responses import SignedInRequest, refusal_as_message, refusal_on


def _own_system(request: SignedInRequest, task: str, pk: int) -> System:
    return get_object_or_404(System, pk=pk, task__slug=task, team__memberships__user=request.user)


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
    system = _own_system(request, task, pk)
    form = SystemForm(request.POST or None, system)
    if form.is_valid():
        with refusal_on(form):
            systems.describe(
                system, name=form.cleaned_data["name"], url=form.cleaned_data["url"], facts=form.facts
            )
            messages.success(request, f"The fact sheet of “{system.name}” is saved.")
            return redirect("team", task)
    return render(request, "teams/system.html", {"task": system.task, "system": system, "form": form})


@login_required
@require_POST
def delete(request: SignedInRequest, task: str, pk: int) -> HttpResponse:
    system = _own_system(request, task, pk)
    with refusal_as_message(request):
        systems.delete_system(system)
        messages.success(request, f"“{system.name}” is deleted.")
    return redirect("team", task)
