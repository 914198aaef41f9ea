"""A task's terms: reading them, accepting them, and what else stands between the reader and the data."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from leaderboard import access
from leaderboard.participants import terms
from leaderboard.views.responses import refusal_as_message


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def terms_page(request: HttpRequest, task: str) -> HttpResponse:
    found, user = access.get_task(request.user, task), request.user
    if request.method == "POST":
        if not isinstance(user, User):
            return redirect_to_login(request.path)
        with refusal_as_message(request):
            typed = request.POST.get("version", "")[:9]
            accepted = terms.accept(found, user, version=int(typed) if typed.isdecimal() else 0)
            messages.success(request, f"You have accepted version {accepted.version.number} of the terms.")
        return redirect("terms", task)
    context = {
        "task": found,
        "team": access.team_of(user, found),
        "version": terms.current(found),
        "accepted": access.acceptance(user, found),
        "earlier": terms.accepted_by(user, found).last() if isinstance(user, User) else None,
        "restricted": [phase for phase in found.phases.all() if phase.is_restricted],
    }
    return render(request, "tasks/terms.html", context)
