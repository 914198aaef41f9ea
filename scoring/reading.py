"""What the user says about a file that cannot say it itself."""

from dataclasses import dataclass
from enum import StrEnum


class Ends(StrEnum):
    """Whether a mention's second offset is its last unit, or the one after."""

    INCLUSIVE = "inclusive"
    EXCLUSIVE = "exclusive"


class Offsets(StrEnum):
    """What offsets count."""

    WORDS = "words"
    PIECES = "pieces"
    CHARACTERS = "characters"


@dataclass(frozen=True, slots=True)
class Reading:
    """The options `--ends`, `--offsets` and `--heads-only`. None leaves the matter to the file."""

    ends: Ends | None = None
    offsets: Offsets | None = None
    heads_only: bool = False


AS_WRITTEN = Reading()
