"""The upload page."""

from urllib.parse import urlencode

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render

from leaderboard import access
from leaderboard.times import received_at
from leaderboard.views.responses import SignedInRequest, refusal_on
from submissions import intake
from submissions.rules import deadlines, quotas
from submissions.views.upload_form import UploadForm


@login_required
def upload(request: SignedInRequest, task: str, phase: str) -> HttpResponse:
    found = access.get_phase(request.user, task, phase)
    team = access.team_of(request.user, found.task)
    if team is None:
        return redirect("create-team", task)
    form = UploadForm(request.POST or None, request.FILES or None, team)
    if form.is_valid():
        with refusal_on(form):
            take = intake.check if form.is_check else intake.submit
            page = take(found, request.user, form.upload(), at=received_at(request)).get_absolute_url()
            # A check belongs to no system, but its page offers to submit it for the one that was typed.
            typed = form.cleaned_data["system"] if form.is_check else ""
            return redirect(f"{page}?{urlencode({'system': typed})}" if typed else page)
    sight = access.sight(request.user, found)
    context = {
        "task": found.task,
        "phase": found,
        "team": team,
        "form": form,
        "closed": deadlines.why_closed(found, team),
        "closes": deadlines.deadline(found, team),
        "quotas": quotas.quotas(found, team),
        "datasets": found.datasets.all() if sight.data else (),
        "samples": [d for d in found.downloads.filter(slug__startswith="sample") if sight.allows(d)],
    }
    return render(request, "submissions/upload.html", context)
