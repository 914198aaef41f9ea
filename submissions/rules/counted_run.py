"""Which submission counts for a system: choosing one, taking one off the leaderboard, putting it back."""

from django.contrib.auth.models import User
from django.db import transaction

from leaderboard import access, audit, mail, preconditions
from leaderboard.errors import Conflict, NotAllowed
from leaderboard.locks import lock_phase, lock_unpublished
from leaderboard.models import Phase, Run
from leaderboard.preconditions import Seen
from leaderboard.results import ranking, runs
from submissions.models import Submission
from submissions.rules import deadlines

_VERBS = {
    Run.Standing.VALID: "reinstated",
    Run.Standing.WITHDRAWN: "withdrawn",
    Run.Standing.DISQUALIFIED: "disqualified",
}


def is_choosable(submission: Submission) -> bool:
    run, phase = submission.run, submission.phase
    teams_choose = phase.counted == Phase.Counted.CHOSEN and not phase.is_published
    return teams_choose and run is not None and run.standing == Run.Standing.VALID and not run.chosen


def counting(phase: Phase, system_id: int | None) -> Submission | None:
    """The system's submission that is on the leaderboard. For organizers: it can give scores away."""
    counted = ranking.counted_runs(phase, access.ORGANIZER)
    return phase.submissions.filter(run__in=[c.run_id for c in counted if c.system_id == system_id]).first()


def in_words(submission: Submission) -> str:
    """Which submission of this one's system counts now, as a sentence."""
    counted = counting(Phase.objects.get(pk=submission.phase_id), submission.system_id)
    return f"{counted or 'No submission'} counts for “{submission.system}”."


def shown(submission: Submission) -> dict[str, object]:
    """What a person sees before changing which run counts, read afresh. Teams only where they choose."""
    now = Submission.objects.select_related("phase", "run").get(pk=submission.pk)
    return preconditions.state_of(now.phase, ["counted", "published_at"]) | {
        "Standing": now.run.standing if now.run else now.status,
        "Reason": now.run and now.run.standing_reason,
        "Counts": counting(now.phase, now.system_id),
    }


@transaction.atomic
def choose(submission: Submission, *, actor: User, seen: Seen | None = None) -> None:
    """A team chooses until its deadline, or it could change the results after its rivals' last uploads."""
    team, run = submission.team, _run_of(submission)
    phase = lock_phase(submission.phase)
    if team and not access.manages(actor, phase.task) and (closed := deadlines.why_closed(phase, team)):
        raise NotAllowed(f"{closed} Only the organizers can now change which run counts.", code="closed")
    # Under another rule the choice is refused below, and naming the best run would give scores away.
    if phase.counted == Phase.Counted.CHOSEN:
        preconditions.check(seen, shown(submission))
    earlier = phase.submissions.filter(run__system=run.system_id, run__chosen=True).first()
    before = counting(phase, run.system_id)
    runs.choose(run)
    if earlier == submission:
        return
    summary = f"{submission} was chosen to count for “{submission.system}” in {phase.name}."
    changes = [audit.Change("Chosen", earlier, submission), audit.Change("Counts", before, submission)]
    audit.record(phase.task, actor, "choose", summary, about=submission, changes=changes)
    if team and access.team_of(actor, phase.task) != team:
        notice = f"An organizer made a choice for your team. {summary}"
        mail.to_team(team, f"{submission} counts", notice, path=submission.get_absolute_url())


@transaction.atomic
def set_standing(
    submission: Submission,
    standing: Run.Standing,
    *,
    actor: User | None,
    reason: str,
    seen: Seen | None = None,
) -> None:
    """Withdraw, disqualify or reinstate a scored submission, and tell its team."""
    phase, run, team = lock_unpublished(submission.phase), _run_of(submission), submission.team
    preconditions.check(seen, shown(submission))
    run.refresh_from_db()
    was, before = run.standing, counting(phase, run.system_id)
    runs.set_standing(run, standing, reason=reason)
    changes = [
        audit.Change("Standing", was, standing.value),
        audit.Change("Counts", before, counting(phase, run.system_id)),
    ]
    news = f"{submission} was {_VERBS[standing]}"
    summary = f"{news} in {phase.name}."
    audit.record(phase.task, actor, standing.value, summary, reason=reason, about=submission, changes=changes)
    if team:
        # Which run is best would give hidden scores away.
        may_know = phase.counted != Phase.Counted.BEST or access.team_sight(team, phase).scores_of(team.pk)
        counts = in_words(submission) if may_know else "The system's best valid run counts."
        notice = f"{summary} {counts}\n\nThe organizers' reason: {reason}"
        mail.to_team(team, news, notice, path=submission.get_absolute_url())


def _run_of(submission: Submission) -> Run:
    if submission.run is None:
        raise Conflict(f"{submission} is {submission.status} and has no score, so it cannot count.")
    return submission.run
