"""Which answers are not worth an attempt. Only what the public input shows decides, so gold cannot leak."""

from leaderboard.models import Phase
from scoring.settings import Match, Setting
from submissions.verdicts import Report, State, Verdict

# The warnings that usually mean a mistake which costs many points, as the question words them.
GRAVE = {
    "blind-input": "No mentions, like the blind input",
    "only-singletons": "No entity has two mentions",
    "restarted-ids": "Entity ids seem to start again within a document",
    "missing-heads": "Mentions name no head",
    "suspect-heads": "Heads are at odds with the input's trees",
    "zeros-on-root": "Every zero has the parent 0",
    "document-without-mentions": "A document has no mentions",
    "absent-document": "A document is missing",
    "no-clusters": "A document has no clusters",
    "exclusive-offsets": "Offsets seem to exclude the last token",
    "shifted-offsets": "Offsets seem to be shifted",
    "unread-prediction": "A key that looks like the prediction is not read",
    "misnamed-file": "A file seems misnamed, so the base's is used",
}
_ABOUT_HEADS = {"missing-heads", "suspect-heads"}


def has_limited_attempts(phase: Phase) -> bool:
    return phase.max_daily is not None or phase.max_total is not None


def why_zero(report: Report, phase: Phase) -> str:
    """Why the answer scores 0 in the primary setting whatever gold holds, or "" if it may not."""
    accepted = [_codes(verdict) for verdict in report.verdicts if verdict.state is State.ACCEPTED]
    if all("blind-input" in codes for codes in accepted):
        return (
            "No file that can be scored has a mention, so the score would be 0. Upload your system's output."
        )
    if not Setting.parse(phase.task.primary).singletons and all(
        codes & {"blind-input", "only-singletons"} for codes in accepted
    ):
        return "No entity has two mentions, so the score would be 0. Give the mentions of one entity one id."
    return ""


def grave_warnings(report: Report, phase: Phase) -> list[str]:
    """One sentence for each kind, with its datasets. None where attempts have no limit."""
    if not has_limited_attempts(phase):
        return []
    harmless = _ABOUT_HEADS if Setting.parse(phase.task.primary).match is Match.EXACT else set()
    accepted = {v.dataset: _codes(v) - harmless for v in report.verdicts if v.state is State.ACCEPTED}
    # The team has had the base's files scored as they are, and is not asked about them again.
    accepted |= {
        v.dataset: accepted[v.dataset] & {"misnamed-file"}
        for v in report.verdicts
        if v.carried_from and v.dataset in accepted
    }
    found = {"Refused, and counted as 0": [v.dataset for v in report.verdicts if v.state is State.REFUSED]}
    found |= {words: [name for name in accepted if code in accepted[name]] for code, words in GRAVE.items()}
    found["Nothing is new, since the base has the same files"] = (
        report.origins.get(None, []) if report.same_as_base else []
    )
    return [f"{words}: {', '.join(datasets)}." for words, datasets in found.items() if datasets]


def _codes(verdict: Verdict) -> set[str]:
    return {problem.code for problem in verdict.problems}
