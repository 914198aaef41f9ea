"""The seven kinds of error, in the paper's order."""

from enum import StrEnum


class Kind(StrEnum):
    SPAN = "span"
    CONFLATED = "conflated"
    EXTRA_MENTION = "extra-mention"
    EXTRA_ENTITY = "extra-entity"
    DIVIDED = "divided"
    MISSING_MENTION = "missing-mention"
    MISSING_ENTITY = "missing-entity"

    @property
    def label(self) -> str:
        return _WORDING[self][0]

    @property
    def meaning(self) -> str:
        return _WORDING[self][1]


_WORDING = {
    Kind.SPAN: ("Span error", "The mention is found, but its bounds or its head do not match gold's."),
    Kind.CONFLATED: ("Conflated entities", "One predicted entity joins mentions of different gold entities."),
    Kind.EXTRA_MENTION: ("Extra mention", "A predicted entity holds a mention that gold does not score."),
    Kind.EXTRA_ENTITY: ("Extra entity", "Gold scores no mention of a predicted entity."),
    Kind.DIVIDED: ("Divided entity", "One gold entity is spread over several predicted entities."),
    Kind.MISSING_MENTION: ("Missing mention", "A gold entity is found, but one of its mentions is not."),
    Kind.MISSING_ENTITY: ("Missing entity", "No mention of a gold entity is found."),
}
