"""Which settings to score, where that depends on gold's rules."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.corpus.model import Corpus
from scoring.problems import refusal
from scoring.settings import ALLOWED_SETTINGS, Match, Setting


@dataclass(frozen=True, slots=True)
class Choice:
    """One setting, as flags name it. With no flag it is gold's primary setting."""

    match: Match | None = None
    singletons: bool = False


def settings_for(gold: Corpus, wanted: Sequence[Setting] | Choice | None = None) -> tuple[Setting, ...]:
    """The wanted settings; for None, all that gold allows, the primary first.

    Raises Refused for a setting that needs heads, if gold's format has none.
    """
    allowed = ALLOWED_SETTINGS[gold.rules]
    if wanted is None:
        return allowed
    if isinstance(wanted, Choice):
        primary = allowed[0]
        singletons = wanted.singletons or (wanted.match is None and primary.singletons)
        wanted = [Setting(wanted.match or primary.match, singletons)]
    if refused := [setting for setting in wanted if setting not in allowed]:
        message = (
            f"The setting {refused[0].name} needs the heads of gold's mentions, and gold in CoNLL-2012 or "
            "JSON has none. Use exact+singletons, the reference scorer's setting, or exact."
        )
        raise refusal("needs-heads", gold.name, message)
    return tuple(wanted)
