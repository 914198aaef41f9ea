"""Leaving a team, removing a teammate and deleting an account. Each page first says what will go."""

from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from leaderboard import access
from leaderboard.models import Membership, Team
from leaderboard.participants import accounts
from leaderboard.views.forms import Form
from leaderboard.views.guard import Guard
from leaderboard.views.responses import SignedInRequest, refusal_as_message, refusal_on
from submissions import joining
from submissions.edition import members
from submissions.rules import binding


class DeleteAccountForm(Form):
    email = forms.CharField(label="Type your email address to confirm")


@login_required
def leave(request: SignedInRequest, task: str) -> HttpResponse:
    found = access.get_task(request.user, task)
    team = access.team_of(request.user, found)
    if team is None:
        messages.info(request, "You have no team in this task.")
        return redirect("task", task)
    guard = Guard(request.POST)
    if request.method == "POST":
        with refusal_as_message(request), guard.asking():
            is_deleted = joining.leave_team(team, request.user, seen=guard.seen)
            messages.success(request, f"You have left “{team.name}”{', and it is deleted' * is_deleted}.")
            return redirect("task", task)
    guard.shows(joining.shown_on_leaving(team))
    return render(request, "submissions/teams/leave.html", {"task": found, "guard": guard} | _parting(team))


@login_required
def remove_member(request: SignedInRequest, task: str, pk: int) -> HttpResponse:
    found = access.get_task(request.user, task)
    teammates = Membership.objects.filter(task=found, team__memberships__user=request.user)
    membership = teammates.exclude(user=request.user).filter(pk=pk).first()
    if membership is None:
        get_object_or_404(request.user.memberships, task=found)
        messages.info(request, "That person is not in your team any more.")
        return redirect("team", task)
    guard = Guard(request.POST)
    if request.method == "POST":
        with refusal_as_message(request), guard.asking():
            joining.remove_member(membership.team, membership.user, by=request.user, seen=guard.seen)
            messages.success(request, f"{membership.user.email} was removed.")
            return redirect("team", task)
    guard.shows(joining.shown_on_removing(membership.team))
    context = {"task": found, "guard": guard, "member": membership.user} | _parting(membership.team)
    return render(request, "submissions/teams/remove.html", context)


@login_required
def delete_account(request: SignedInRequest) -> HttpResponse:
    form, guard = DeleteAccountForm(request.POST or None), Guard(request.POST)
    if form.is_valid() and form.cleaned_data["email"].lower() != request.user.email.lower():
        form.add_error("email", "That is not this account's address.")
    if form.is_valid():
        with refusal_on(form), guard.asking():
            members.delete_account(request.user, seen=guard.seen)
            logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("home")
    context = {
        "form": form,
        "guard": guard.shows(members.shown_on_deleting(request.user)),
        "teams": [_parting(membership.team) for membership in request.user.memberships.all()],
        "obstacle": accounts.why_indispensable(request.user),
    }
    return render(request, "submissions/delete_account.html", context)


def _parting(team: Team) -> dict[str, object]:
    return {"team": team, "bound": binding.why_bound(team), "loss": members.lost_with_a_member(team)}
