"""The ways to match mentions, the six settings that they make, and the signature that names them."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

# Signs every result. Raise it whenever any figure can change. The site then needs to know for which results.
SCORER_VERSION = "2"


class Match(StrEnum):
    HEAD = "head"
    PARTIAL = "partial"
    EXACT = "exact"


class ZeroMatch(StrEnum):
    DEPENDENT = "dependent"
    LINEAR = "linear"


class Rules(StrEnum):
    """The reference scorer whose figures are given. Gold's format selects it."""

    COREFUD = "corefud-1.2"
    # A span that an answer repeats counts in its first entity, and BLANC averages the links that gold has.
    CONLL2012 = "conll-8.01"


class Heads(StrEnum):
    """What an option has made of an answer's heads."""

    GIVEN = "given"
    MOVED = "moved"
    ONLY = "only"


@dataclass(frozen=True, slots=True)
class Setting:
    """How mentions are matched, and whether one-mention entities take part."""

    match: Match = Match.HEAD
    singletons: bool = False

    @property
    def name(self) -> str:
        return f"{self.match}+singletons" if self.singletons else str(self.match)

    @property
    def label(self) -> str:
        return f"{self.match} match, {'with' if self.singletons else 'without'} singletons"

    @classmethod
    def parse(cls, name: str) -> "Setting":
        for setting in SETTINGS:
            if setting.name == name:
                return setting
        raise ValueError(f"Unknown setting {name!r}; choose from {', '.join(s.name for s in SETTINGS)}.")


SETTINGS = tuple(Setting(match, singletons) for singletons in (False, True) for match in Match)
# Gold in the formats of the CoNLL-2012 rules has no heads. That scorer keeps singletons, so they come first.
ALLOWED_SETTINGS = {
    Rules.COREFUD: SETTINGS,
    Rules.CONLL2012: (Setting(Match.EXACT, singletons=True), Setting(Match.EXACT)),
}


@dataclass(frozen=True, slots=True)
class Method:
    """All that decides a figure, besides the setting and the data."""

    rules: Rules = Rules.COREFUD
    zeros: ZeroMatch = ZeroMatch.DEPENDENT
    heads: Heads = Heads.GIVEN
    version: str = SCORER_VERSION

    def signature(self, setting: Setting) -> str:
        """The line to cite with a score: `rules:corefud-1.2|match:head|singletons:no|zeros:dependent|…`."""
        parts = {
            "rules": self.rules,
            "match": setting.match,
            "singletons": "yes" if setting.singletons else "no",
            "zeros": self.zeros if self.rules == Rules.COREFUD else "none",
            "heads": "" if self.heads == Heads.GIVEN else self.heads,
            "version": self.version,
        }
        return "|".join(f"{name}:{value}" for name, value in parts.items() if value)


def joint_signature(signatures: Iterable[str]) -> str:
    """The signature of a mean: the distinct ones of its terms, which as a rule are one."""
    return " + ".join(sorted(set(filter(None, signatures))))
