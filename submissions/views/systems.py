"""A team's systems and their fact sheets."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from leaderboard import access
from leaderboard.models import System, Task
from leaderboard.participants import systems, teams
from leaderboard.views.forms import FactSheet, Form
from leaderboard.views.guard import Guard
from leaderboard.views.responses import SignedInRequest, refusal_as_message, refusal_on
from submissions.edition import deleting
from submissions.rules import placing


class NewSystemForm(Form):
    name = forms.CharField(label="System name", max_length=80)
    track = forms.ChoiceField()

    def __init__(self, data: Any, task: Task) -> None:
        super().__init__(data)
        choices = list(task.tracks.values_list("slug", "name"))
        undecided = [("", "Choose…")] if len(choices) > 1 else []
        self.fields["track"] = forms.ChoiceField(choices=undecided + choices)


class SystemForm(FactSheet):
    name = forms.CharField(label="System name", max_length=80)
    url = forms.URLField(label="Paper or code", max_length=500, required=False, assume_scheme="https")

    fact_prefix = "fact-"

    def __init__(self, data: Any, system: System) -> None:
        super().__init__(data, initial={"name": system.name, "url": system.url})
        self.guard = Guard(data)
        self.ask_about(system)


@login_required
def add(request: SignedInRequest, task: str) -> HttpResponse:
    found = access.get_task(request.user, task)
    team = teams.require_team(request.user, found)
    form, guard = NewSystemForm(request.POST or None, found), Guard(request.POST)
    if form.is_valid():
        with refusal_on(form), guard.asking():
            track = systems.get_track(found, form.cleaned_data["track"])
            system = placing.add_system(team, name=form.cleaned_data["name"], track=track, seen=guard.seen)
            return redirect("system", task, system.pk)
    context = {"task": found, "form": form, "guard": guard.shows(teams.named(team))}
    return render(request, "submissions/teams/add_system.html", context)


@login_required
def edit(request: SignedInRequest, task: str, pk: int) -> HttpResponse:
    system = access.get_own_system(request.user, task, pk)
    form = SystemForm(request.POST or None, system)
    with refusal_on(form), form.guard.asking():
        form.check_page()
        if form.is_valid():
            form.save()
            messages.success(request, f"The fact sheet of “{system.name}” is saved.")
            if form.guard.kept:
                messages.warning(request, form.guard.meanwhile)
            return redirect("team", task)
    context = {
        "task": system.task,
        "system": system,
        "form": form,
        "guard": form.guard.shows(form.shown()),
        "deleting": placing.is_unused(system) and Guard().shows(deleting.shown_of_system(system)),
    }
    return render(request, "submissions/teams/system.html", context)


@login_required
@require_POST
def delete(request: SignedInRequest, task: str, pk: int) -> HttpResponse:
    system = access.get_own_system(request.user, task, pk)
    with refusal_as_message(request):
        deleting.delete_system(system, actor=request.user, seen=Guard(request.POST).seen)
        messages.success(request, f"“{system.name}” is deleted.")
    return redirect("team", task)
