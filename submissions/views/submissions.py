"""One submission: its progress, verdicts, scores and files."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from leaderboard import access
from leaderboard.errors import Declined
from leaderboard.models import Team
from leaderboard.participants import teams
from leaderboard.results.signatures import signature_of
from leaderboard.storage import files
from leaderboard.times import received_at
from leaderboard.views.guard import Guard
from leaderboard.views.responses import SignedInRequest, attachment, refusal_as_message
from scoring.metrics import METRICS
from scoring.settings import SETTINGS, Rules
from submissions import intake, visibility
from submissions.intake import pages, repeats, requeuing
from submissions.models import Submission
from submissions.rules import counted_run, deadlines, gravity, placing
from submissions.views.system_field import known_systems


@login_required
@require_safe
@never_cache
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    submission = visibility.get_submission(request.user, pk)
    (seen,) = visibility.seen_by(request.user, [submission])
    team = access.team_of(request.user, submission.phase.task)
    is_member = team is not None and team == submission.team
    can_choose = (
        team is not None
        and counted_run.is_choosable(submission)
        and not deadlines.why_closed(submission.phase, team)
    )
    context: dict[str, Any] = {
        "task": submission.phase.task,
        "phase": submission.phase,
        "submission": submission,
        "report": seen.report,
        "seen": seen,
        "is_member": is_member,
        "can_choose": can_choose,
        "choosing": can_choose and Guard().shows(counted_run.shown(submission)),
        "may_ask": submission.asks_first and gravity.has_limited_attempts(submission.phase),
    }
    if submission.status == Submission.Status.CHECKED or submission.awaits_answer:
        context |= {
            "twin": repeats.twin(submission),
            "grave": gravity.grave_warnings(submission.report, submission.phase),
        }
        if team and is_member:
            context |= _question(submission, team) if submission.held else _offer(request, submission, team)
    if result := seen.result:
        names = [setting.name for setting in SETTINGS if setting.name in result.scores]
        # A result from an earlier release lacks the metrics added since.
        figures = result.averages.get(submission.phase.task.primary, {})
        if submission.phase.rules is not Rules.COREFUD:
            figures = {metric: figure for metric, figure in figures.items() if metric != "zero"}
        elif not result.has_zero_anaphors:
            figures = figures | {"zero": {}}
        context |= {
            "settings": names,
            "signature": signature_of(result, submission.phase.task.primary),
            "averages": [result.scores[name]["conll"] for name in names],
            "datasets": [
                (dataset, result.unscored.get(dataset), [scores[name] for name in names])
                for dataset, scores in sorted(result.conll_by_dataset.items())
            ],
            "metrics": [(metric, figures[metric]) for metric in METRICS if metric in figures],
        }
    return render(request, "submissions/detail.html", context)


def _offer(request: SignedInRequest, checked: Submission, team: Team) -> dict[str, Any]:
    """The form that submits a check. It names a known system by its id, which outlasts a rename."""
    known = known_systems(team)
    named = (each.system.name for each in known if str(each.system.pk) == request.GET.get("for"))
    return {
        "obstacle": _why_team_cannot(team) or deadlines.why_closed(checked.phase, team),
        "guard": Guard().shows(pages.shown(team)),
        "systems": known,
        "typed": next(named, request.GET.get("system", "")),
    }


def _question(held: Submission, team: Team) -> dict[str, Any]:
    return {
        "obstacle": _why_team_cannot(team) or requeuing.why_too_late(held.phase),
        "guard": Guard().shows(pages.shown_when_held(held)),
        "track": placing.track_when_confirmed(held),
    }


def _why_team_cannot(team: Team) -> str:
    try:
        teams.check_can_upload(team)
    except Declined as refusal:
        return refusal.message
    return ""


@login_required
@require_safe
def original(request: SignedInRequest, pk: int) -> FileResponse:
    submission = visibility.get_with_text(request.user, pk, as_sent=True)
    return attachment(files.open_blob(submission.blob), submission.file_name)


@login_required
@require_safe
def restored(request: SignedInRequest, pk: int, dataset: str) -> FileResponse:
    return attachment(
        visibility.restored_conllu(visibility.get_with_text(request.user, pk), dataset), f"{dataset}.conllu"
    )


@login_required
@require_POST
def submit_checked(request: SignedInRequest, pk: int) -> HttpResponse:
    """Submit a file that the site already has: a check's, or a held upload's."""
    stored, system = visibility.get_submission(request.user, pk), request.POST.get("system", "")
    with refusal_as_message(request):
        seen = Guard(request.POST).seen
        if not stored.is_check:
            return redirect(intake.confirm(stored, request.user, seen=seen))
        at = received_at(request)
        return redirect(intake.submit_checked(stored, request.user, system=system, at=at, seen=seen))
    page = stored.get_absolute_url()
    return redirect(f"{page}?{urlencode({'system': system[:80]})}" if system else page)


@login_required
@require_POST
def choose(request: SignedInRequest, pk: int) -> HttpResponse:
    submission = visibility.get_submission(request.user, pk)
    with refusal_as_message(request):
        counted_run.choose(submission, actor=request.user, seen=Guard(request.POST).seen)
        messages.success(request, f"{submission} now counts for “{submission.system}”.")
    return redirect(submission)
