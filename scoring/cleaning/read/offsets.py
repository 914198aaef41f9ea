"""JSON offsets that are each valid, but were counted by another rule than the format's."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scoring.cleaning.read.json_parts import Offsets, Part
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.formats.flat import ZERO
from scoring.problems import Findings, quote

_ENOUGH_MENTIONS = 20
# Not zero, since an exclusive end beyond the last token leaves a mention of one word.
_FEWEST_ONE_WORD = 0.02
# Hardly any real mention starts with one of these, and about a tenth of all tokens are one.
_STOPS = frozenset(",.;:!?，。、；：！？।،")
_MOST_AT_STOPS = 0.02
# Higher, since among many documents some have more by chance.
_MOST_AT_STOPS_IN_DOCUMENT = 0.06
_ENOUGH_AT_STOPS = 5
# By how many mentions at stops one way of counting must beat the other, to be taken and to be suspected.
_SETTLING_LEAD = 8
_DOUBTFUL_LEAD = 3
_ENOUGH_ZEROS = 3

_REMEDY = "Count this document's own `tokens` from 0, `##` tokens included."


class _Stops(NamedTuple):
    """How many of the mentions after a `##` start with punctuation, by either way of counting."""

    with_zeros: int
    without_zeros: int

    def favour_skipping(self, lead: int) -> bool:
        return self.with_zeros >= max(self.without_zeros + lead, 3 * self.without_zeros)

    def favour_counting(self, lead: int) -> bool:
        return _Stops(self.without_zeros, self.with_zeros).favour_skipping(lead)


def count_skipped_zeros(parts: Sequence[Part], source: Source, log: Log) -> None:
    """Correct the offsets of objects that clearly did not count `##` tokens. Warn where it is only likely.

    tokens:   Vino ## tarde . Ana lo vio
    written:  [3, 3] is `.`, and many more mentions are like it
    meant:    [4, 4] is `Ana`
    """
    options = [(part, words, _stops(part, words)) for part in parts if (words := _words(part, source))]
    total = _Stops(sum(s.with_zeros for *_, s in options), sum(s.without_zeros for *_, s in options))
    habit = total.favour_skipping(_SETTLING_LEAD)
    for part, words, stops in options:
        moved = [m for m in _mentions(part) if words[m.last] != m.last]
        # One of many documents may favour skipping by chance, so alone it needs a clean result.
        clear = stops.favour_skipping(_SETTLING_LEAD) and not stops.without_zeros
        if clear or (habit and not stops.favour_counting(_DOUBTFUL_LEAD)):
            for mention in moved:
                meant = _meant(mention, words)
                log.add(Kind.SKIPPED_ZEROS, part.line, _shown(part, mention), _shown(part, meant))
            part.clusters = [[_meant(mention, words) for mention in cluster] for cluster in part.clusters]
        elif stops.favour_skipping(_DOUBTFUL_LEAD) or (
            total.favour_skipping(_DOUBTFUL_LEAD) and stops.favour_skipping(1)
        ):
            example = next(m for m in moved if _is_odd(part, m))
            log.findings.warn(
                "shifted-offsets",
                part.line,
                f"In the document {quote(part.name)}, mentions after a `##` start with punctuation: "
                f"{quote(_shown(part, example))}. The offsets may have skipped `##` tokens, but were read "
                f"as written. {_REMEDY}",
            )


def _words(part: Part, source: Source) -> list[int]:
    """The offset of each token that is no zero. Empty if the object's offsets cannot be counting these."""
    words = [i for i, form in enumerate(part.forms) if not form.startswith(ZERO) or form in source.vocabulary]
    zeros = len(part.forms) - len(words)
    if not zeros or any(mention.last >= len(words) for mention in _mentions(part)):
        return []
    # Offsets that hit most of the zeros did count them.
    hit = len({first for first, last, _ in _mentions(part) if first == last}.difference(words))
    return [] if hit >= _ENOUGH_ZEROS and 2 * hit > zeros else words


def _stops(part: Part, words: Sequence[int]) -> _Stops:
    moved = [mention for mention in _mentions(part) if words[mention.first] != mention.first]
    return _Stops(sum(_is_odd(part, m) for m in moved), sum(_is_odd(part, _meant(m, words)) for m in moved))


def _meant(mention: Offsets, words: Sequence[int]) -> Offsets:
    return Offsets(words[mention.first], words[mention.last], mention.trust)


def _mentions(part: Part) -> Iterable[Offsets]:
    return (mention for cluster in part.clusters for mention in cluster)


def _shown(part: Part, mention: Offsets) -> str:
    first, last, _ = mention
    return f"[{first}, {last}] {' '.join(part.forms[first : min(last + 1, first + 8)])}"


def report_odd_offsets(parts: Sequence[Part], findings: Findings) -> None:
    """Warn of ends that look exclusive, and of offsets that look shifted in the file or in one document."""
    mentions = [mention for part in parts for mention in _mentions(part)]
    one_word = sum(first == last for first, last, _ in mentions)
    if len(mentions) >= _ENOUGH_MENTIONS and one_word < _FEWEST_ONE_WORD * len(mentions):
        findings.warn(
            "exclusive-offsets",
            None,
            f"Of {len(mentions):,} mentions, {one_word:,} have one word. Offsets are inclusive: "
            "token 3 is [3, 3].",
        )
    if not _report_stops(parts, _MOST_AT_STOPS, "", findings):
        for part in parts:
            _report_stops([part], _MOST_AT_STOPS_IN_DOCUMENT, f" in {quote(part.name)}", findings)


def _is_odd(part: Part, mention: Offsets) -> bool:
    """Whether a mention starts at a stop. In some corpora an apposition does: `, el alcalde ,`."""
    start = part.forms[mention.first]
    return start in _STOPS and (start not in ",:" or mention.last - mention.first < 2)


def _report_stops(parts: Sequence[Part], share: float, where: str, findings: Findings) -> bool:
    mentions = [(part, mention) for part in parts for mention in _mentions(part)]
    at_stops = [(part, mention) for part, mention in mentions if _is_odd(part, mention)]
    if len(mentions) < _ENOUGH_MENTIONS or len(at_stops) < max(_ENOUGH_AT_STOPS, share * len(mentions)):
        return False
    part, (first, last, _) = at_stops[0]
    findings.warn(
        "shifted-offsets",
        part.line,
        f"Of {len(mentions):,} mentions{where}, {len(at_stops):,} start with punctuation: [{first}, {last}] "
        f"is {quote(' '.join(part.forms[first : last + 1]), 40)}. The offsets seem shifted. {_REMEDY}",
    )
    return True
