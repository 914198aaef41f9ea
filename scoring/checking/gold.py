"""What the reader of a score should know about its gold."""

from scoring.corpus.model import Corpus
from scoring.problems import Problem, Severity

_ABOUT_HEADS = ("missing-heads", "bad-head")


def about_gold(gold: Corpus, *, heads_derived: bool | None) -> list[Problem]:
    """Warnings that quote nothing, for a report may be passed on to a participant.

    `heads_derived` says that of the answer, and is None if no answer was scored.
    """
    if not any(document.entities for document in gold.documents):
        message = "Gold has no mentions, so every score is 0. Give the annotated file first, then the answer."
        return [_warning(gold, message)]
    found = [] if heads_derived is None else about_gold_heads(gold, heads_derived=heads_derived)
    # A prediction beside gold is no fault: one file often serves as both sides.
    faults = (p.code for p in gold.problems if p.code not in (*_ABOUT_HEADS, "unread-prediction"))
    if codes := ", ".join(dict.fromkeys(faults)):
        message = f"Gold has faults of its own ({codes}). `corefboard check GOLD GOLD` lists them."
        found.append(_warning(gold, message))
    return found


def about_gold_heads(gold: Corpus, *, heads_derived: bool) -> list[Problem]:
    """A warning that says what stands in for the heads that gold lacks, if it lacks any."""
    codes = ", ".join(dict.fromkeys(p.code for p in gold.problems if p.code in _ABOUT_HEADS))
    if not codes:
        return []
    if heads_derived:
        treatment = "They are derived from the input's trees, like the answer's."
    else:
        treatment = (
            "The first word of such a mention counts as its head, which can cost many points under head and "
            "partial match. Have the heads of both sides derived from the trees (--move-heads, or that "
            "option of the upload form)."
        )
    return [_warning(gold, f"Gold has missing or invalid heads ({codes}). {treatment}")]


def about_no_match(gold: Corpus, answer: Corpus) -> list[Problem]:
    """For offsets that scored 0. A file of a few mentions cannot show by itself how they are counted."""
    if not (_has_links(gold) and _has_links(answer)):
        return []
    message = (
        "No mention matches gold's, as if offsets were counted by another rule. They count from 0. "
        "Say how they end with `--ends inclusive` or `--ends exclusive`."
    )
    return [Problem(Severity.WARNING, "nothing-matches", answer.name, None, message)]


def _has_links(corpus: Corpus) -> bool:
    return any(len(entity.mentions) > 1 for document in corpus.documents for entity in document.entities)


def _warning(gold: Corpus, message: str) -> Problem:
    return Problem(Severity.WARNING, "faulty-gold", gold.name, None, message)
