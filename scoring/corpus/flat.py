"""What plaintext and JSON both express: a row of tokens, and continuous mentions on it."""

from collections.abc import Mapping
from dataclasses import dataclass

ZERO = "##"

Span = tuple[int, int]  # the first and the last token


@dataclass(frozen=True, slots=True)
class FlatDocument:
    id: str
    tokens: tuple[str, ...]  # as written: `_` for a space, `##` before an empty node's form
    zeros: frozenset[int]  # the tokens that are empty nodes; `##` may be a word too
    entities: Mapping[str, tuple[Span, ...]]  # by label, in order of first mention
    sentence_starts: tuple[int, ...] = ()  # the first token of each sentence; empty where unknown


def written_form(form: str) -> str:
    return form.replace(" ", "_")
