"""The ways to match mentions, and the six settings that they make."""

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


@dataclass(frozen=True, slots=True)
class Setting:
    """How mentions are matched, and whether one-mention entities take part."""

    match: Match = Match.HEAD
    singletons: bool = False

    @property
    def name(self) -> str:
        return f"{self.match}+singletons" if self.singletons else str(self.match)

    @classmethod
    def parse(cls, name: str) -> "Setting":
        for setting in SETTINGS:
            if setting.name == name:
                return setting
        raise ValueError(f"Unknown setting {name!r}; choose from {', '.join(s.name for s in SETTINGS)}.")


SETTINGS = tuple(Setting(match, singletons) for singletons in (False, True) for match in Match)
