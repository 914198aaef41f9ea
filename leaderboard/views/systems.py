"""A system's public page."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from leaderboard import access
from leaderboard.tables import records
from leaderboard.tables.board import Board
from scoring.settings import Setting


@require_safe
def system_page(request: HttpRequest, task: str, pk: int) -> HttpResponse:
    """A system without a run in the reader's sight is as absent as one that never was."""
    user = request.user
    found = access.get_task(user, task)
    system = get_object_or_404(found.systems.select_related("team", "track"), pk=pk)
    sections = []
    for phase in reversed(found.phases.all()):
        board = Board(phase, access.sight(user, phase), found.primary)
        if record := records.record(board, system):
            sections.append(
                {
                    "phase": phase,
                    "record": record,
                    "losses": record.history
                    and records.losses(board, system, signed_in=user.is_authenticated),
                    "is_public": access.team_sight(None, phase).all_scores,
                    "has_text": board.sight.gold,
                }
            )
    if not sections:
        raise Http404
    answers = [(field.label, system.facts.get(field.slug)) for field in found.fact_fields.all()]
    context = {
        "task": found,
        "system": system,
        "setting": Setting.parse(found.primary),
        "facts": [(label, answer) for label, answer in answers if answer],
        "sections": sections,
        "is_own": system.team is not None and system.team == access.team_of(user, found),
    }
    return render(request, "systems/system.html", context)
