"""A team's own page, and what a team may undo until it has submitted."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from leaderboard import access
from leaderboard.participants import teams
from leaderboard.views.responses import SignedInRequest, refusal_as_message
from submissions import selectors
from submissions.edition import deleting
from submissions.rules import deadlines, quotas


@login_required
@require_safe
def team_page(request: SignedInRequest, task: str) -> HttpResponse:
    found = access.get_task(request.user, task)
    team = access.team_of(request.user, found)
    if team is None:
        return redirect("create-team", task)
    page = Paginator(selectors.submissions_of(request.user).filter(team=team), 30).get_page(
        request.GET.get("page")
    )
    invitation = teams.current_invitation(team)
    context = {
        "task": found,
        "team": team,
        "phases": [
            (phase, deadlines.deadline(phase, team), quotas.quotas(phase, team))
            for phase in found.phases.filter(published_at=None)
        ],
        "page": page,
        "submissions": selectors.seen_by(request.user, page),
        "invitation": invitation,
        "invitation_url": request.build_absolute_uri(invitation.get_absolute_url()) if invitation else "",
    }
    return render(request, "teams/team.html", context)


@login_required
@require_POST
def leave(request: SignedInRequest, task: str) -> HttpResponse:
    team = teams.require_team(request.user, access.get_task(request.user, task))
    with refusal_as_message(request):
        deleting.leave_team(team, request.user)
        messages.success(request, f"You have left “{team.name}”.")
        return redirect("task", task)
    return redirect("team", task)


@login_required
@require_POST
def delete_system(request: SignedInRequest, task: str, pk: int) -> HttpResponse:
    system = access.get_own_system(request.user, task, pk)
    with refusal_as_message(request):
        deleting.delete_system(system, actor=request.user)
        messages.success(request, f"“{system.name}” is deleted.")
    return redirect("team", task)
