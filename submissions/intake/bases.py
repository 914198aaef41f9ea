"""Which submission may be an upload's *base*, whose files stand in for the datasets that the zip lacks."""

from django.db.models import QuerySet

from leaderboard.errors import Invalid
from leaderboard.models import Phase, Run, Team
from scoring.formats import Format
from submissions.models import Submission
from submissions.models.submissions import Lender


def candidates(phase: Phase, team: Team) -> QuerySet[Submission]:
    """Newest first. Neither the order nor any rule here depends on a score, which may be hidden."""
    scored = team.submissions.filter(phase=phase, status=Submission.Status.SCORED)
    return scored.select_related("run", "system__track")


def admit(phase: Phase, team: Team, base_id: int | None, *, move_heads: bool) -> list[Lender]:
    """Refuse, or give the zips that an upload on this base draws on.

    Those of the base's own that it took no file from are dropped, so a chain of any length leaves at most
    one zip for each dataset, and the base's.
    """
    if base_id is None:
        return []
    base = _find(phase, team, base_id)
    verdicts = base.report.verdicts
    used = {verdict.carried_from for verdict in verdicts}
    earlier = [lender for lender in base.lenders if lender["submission"] in used]
    _check_run(base, str(base))
    for each in candidates(phase, team).filter(pk__in=[lender["submission"] for lender in earlier]):
        _check_run(each, f"{base} has files of {str(each).lower()}, which")
    # The option changes CoNLL-U alone, and a result records it once for all its datasets.
    if move_heads != base.move_heads and any(verdict.format == Format.CONLLU for verdict in verdicts):
        had, advice = ("had", "Have") if base.move_heads else ("did not have", "Do not have")
        raise Invalid(
            f"{base} {had} its heads derived from the input trees, and all files of a run are read alike. "
            f"{advice} heads derived for this upload, or upload every dataset with no base.",
            field="move_heads",
        )
    return [Lender(submission=base.pk, blob=base.blob, file_name=base.file_name), *earlier]


def borrowers(source: Submission) -> list[Submission]:
    """The scored submissions that have a file of this one's zip, directly or through other bases."""
    if source.team is None:
        return []
    later = candidates(source.phase, source.team).filter(pk__gt=source.pk).exclude(lenders=[])
    return [each for each in later.iterator(50) if source.pk in each.report.origins]


def _find(phase: Phase, team: Team, pk: int) -> Submission:
    base = team.submissions.filter(pk=pk).select_related("phase", "run", "system__track").first()
    if base is None:
        # The same words for another team's, so that ids cannot be probed.
        raise _refusal(f"Your team has no submission {pk} in this task.")
    if base.phase_id != phase.pk:
        raise _refusal(f"{base} was sent to {base.phase.name}. A base must be from {phase.name}.")
    if base.status != Submission.Status.SCORED:
        raise _refusal(f"{base} is {base.status_in_words}. Only a scored submission can be a base.")
    return base


def _check_run(source: Submission, subject: str) -> None:
    assert source.run
    if source.run.standing == Run.Standing.DISQUALIFIED:
        raise _refusal(f"{subject} is disqualified. Choose another base, or upload every dataset with none.")


def _refusal(message: str) -> Invalid:
    return Invalid(message, code="bad-base", field="base")
