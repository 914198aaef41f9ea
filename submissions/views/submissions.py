"""One submission: its progress, verdicts, scores and files."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from leaderboard import access
from leaderboard.storage import files
from leaderboard.times import received_at
from leaderboard.views.responses import SignedInRequest, attachment, refusal_as_message
from scoring.metrics import METRICS
from scoring.settings import SETTINGS
from submissions import intake, visibility
from submissions.rules import counted_run, deadlines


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
    names = [setting.name for setting in SETTINGS]
    context = {
        "task": submission.phase.task,
        "phase": submission.phase,
        "submission": submission,
        "report": submission.report,
        "seen": seen,
        "systems": submission.track.systems.filter(team=submission.team),
        "is_member": is_member,
        "can_choose": can_choose,
    }
    if result := seen.result:
        # A result from an earlier release lacks the metrics added since.
        figures = result.averages[submission.phase.task.primary]
        if not result.has_zero_anaphors:
            figures = figures | {"zero": {}}
        context |= {
            "settings": names,
            "averages": [result.scores[name]["conll"] for name in names],
            "datasets": [
                (dataset, result.unscored.get(dataset), [scores[name] for name in names])
                for dataset, scores in sorted(result.conll_by_dataset.items())
            ],
            "metrics": [(metric, figures[metric]) for metric in METRICS if metric in figures],
        }
    return render(request, "submissions/detail.html", context)


@login_required
@require_safe
def original(request: SignedInRequest, pk: int) -> FileResponse:
    submission = visibility.get_submission(request.user, pk)
    return attachment(files.open_blob(submission.blob), submission.file_name)


@login_required
@require_safe
def restored(request: SignedInRequest, pk: int, dataset: str) -> FileResponse:
    return attachment(
        visibility.restored_conllu(visibility.get_submission(request.user, pk), dataset), f"{dataset}.conllu"
    )


@login_required
@require_POST
def submit_checked(request: SignedInRequest, pk: int) -> HttpResponse:
    checked = visibility.get_submission(request.user, pk)
    with refusal_as_message(request):
        system = request.POST.get("system", "")
        return redirect(intake.submit_checked(checked, request.user, system=system, at=received_at(request)))
    return redirect(checked)


@login_required
@require_POST
def choose(request: SignedInRequest, pk: int) -> HttpResponse:
    submission = visibility.get_submission(request.user, pk)
    with refusal_as_message(request):
        counted_run.choose(submission, actor=request.user)
        messages.success(request, f"{submission} now counts for “{submission.system}”.")
    return redirect(submission)
