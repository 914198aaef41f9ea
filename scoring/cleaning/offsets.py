"""Noticing JSON offsets that are each valid, but were counted by another rule than the format's."""

from collections.abc import Sequence

from scoring.formats.flat import Span
from scoring.problems import Findings, quote

_ENOUGH_MENTIONS = 20
# Not zero, since an exclusive end beyond the last token leaves a mention of one word.
_FEWEST_ONE_WORD = 0.02
# Hardly any real mention starts with one of these, and about a tenth of all tokens are one.
_STOPS = frozenset(",.;:!?，。、；：！？।،")
_MOST_AT_STOPS = 0.02
_ENOUGH_AT_STOPS = 5


class OffsetCensus:
    def __init__(self) -> None:
        self._mentions = self._one_word = self._at_stops = 0
        self._example = (0, "")  # the line and the text of the first mention at a stop

    def add(self, forms: Sequence[str], spans: Sequence[Span], line: int) -> None:
        """Count one document's mentions."""
        self._mentions += len(spans)
        self._one_word += sum(first == last for first, last in spans)
        at_stops = [(first, last) for first, last in spans if forms[first] in _STOPS]
        if at_stops and not self._at_stops:
            first, last = at_stops[0]
            self._example = line, f"[{first}, {last}] is {quote(' '.join(forms[first : last + 1]), 40)}"
        self._at_stops += len(at_stops)

    def report(self, findings: Findings) -> None:
        if self._mentions < _ENOUGH_MENTIONS:
            return
        if self._one_word < _FEWEST_ONE_WORD * self._mentions:
            findings.warn(
                "exclusive-offsets",
                None,
                f"Of {self._mentions:,} mentions, {self._one_word:,} have one word. Offsets are inclusive: "
                "token 3 is [3, 3].",
            )
        if self._at_stops >= max(_ENOUGH_AT_STOPS, _MOST_AT_STOPS * self._mentions):
            line, example = self._example
            findings.warn(
                "shifted-offsets",
                line,
                f"Of {self._mentions:,} mentions, {self._at_stops:,} start with punctuation: {example}. The "
                "offsets seem shifted. Count this document's own `tokens` from 0, `##` tokens included.",
            )
