"""JSON offsets that are each valid, but were counted by another rule than the format's."""

from collections.abc import Sequence

from scoring.cleaning.read.json.doubts import ENOUGH_MENTIONS, FEWEST_ONE_WORD, SETTLE_ENDS
from scoring.cleaning.read.json.parts import Part, TokenSpan
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.corpus.flat import ZERO
from scoring.problems import Findings, quote

# Stops: hardly any real mention starts with one, though about a tenth of all tokens are stops.
_STOPS = frozenset(",.;:!?，。、；：！？।،")
_MOST_AT_STOPS = 0.02
# Higher, since among many documents some have more by chance.
_MOST_AT_STOPS_IN_DOCUMENT = 0.06
_ENOUGH_AT_STOPS = 5
# How many fewer mentions must start at a stop once corrected, for a correction and for a warning.
_SETTLING_LEAD = 8
_DOUBTFUL_LEAD = 3
_ENOUGH_ZEROS = 3

_REMEDY = "Count this document's own `tokens` from 0, `##` tokens included."


def count_skipped_zeros(parts: Sequence[Part], source: Source, log: Log) -> None:
    """Correct the offsets of objects that clearly did not count `##` tokens. Warn where it is only likely.

    tokens:   Vino ## tarde . Ana lo vio
    written:  [3, 3] is `.`, and many more mentions are like it
    meant:    [4, 4] is `Ana`
    """
    options = [(part, words, _stops(part, words)) for part in parts if (words := _words(part, source))]
    total = sum(stops[0] for *_, stops in options), sum(stops[1] for *_, stops in options)
    for part, words, (written, corrected) in options:
        moved = [m for m in part.mentions() if words[m.last] != m.last]
        # Among many documents one may look shifted by chance, so on its own it needs a clean result.
        clear = written >= _SETTLING_LEAD and not corrected
        if clear or (_exceeds(*total, _SETTLING_LEAD) and not _exceeds(corrected, written, _DOUBTFUL_LEAD)):
            for mention in moved:
                meant = _meant(mention, words)
                log.add(Kind.SKIPPED_ZEROS, part.line, _shown(part, mention), _shown(part, meant))
            part.clusters = [[_meant(mention, words) for mention in cluster] for cluster in part.clusters]
        elif _exceeds(written, corrected, 1 if _exceeds(*total, _DOUBTFUL_LEAD) else _DOUBTFUL_LEAD):
            example = next(m for m in moved if _is_odd(part, m))
            log.findings.warn(
                "shifted-offsets",
                part.line,
                f"In the document {quote(part.name)}, mentions after a `##` start with punctuation: "
                f"{quote(_shown(part, example))}. The offsets may have skipped `##` tokens, but were read "
                f"as written. {_REMEDY}",
            )


def _words(part: Part, source: Source) -> list[int]:
    """The offset of each token that is no zero. Empty if the object's offsets plainly count its zeros."""
    words = [i for i, form in enumerate(part.forms) if not form.startswith(ZERO) or form in source.vocabulary]
    zeros = len(part.forms) - len(words)
    if not zeros or any(mention.last >= len(words) for mention in part.mentions()):
        return []
    hit = len({first for first, last, _ in part.mentions() if first == last}.difference(words))
    return [] if hit >= _ENOUGH_ZEROS and 2 * hit > zeros else words


def _stops(part: Part, words: Sequence[int]) -> tuple[int, int]:
    """How many mentions after a `##` start at a stop: as written, and once corrected."""
    moved = [mention for mention in part.mentions() if words[mention.first] != mention.first]
    return sum(_is_odd(part, m) for m in moved), sum(_is_odd(part, _meant(m, words)) for m in moved)


def _exceeds(count: int, other: int, lead: int) -> bool:
    return count >= max(other + lead, 3 * other)


def _meant(mention: TokenSpan, words: Sequence[int]) -> TokenSpan:
    return TokenSpan(words[mention.first], words[mention.last], mention.trust)


def _shown(part: Part, mention: TokenSpan) -> str:
    first, last, _ = mention
    return f"[{first}, {last}] {' '.join(part.forms[first : min(last + 1, first + 8)])}"


def report_odd_offsets(parts: Sequence[Part], findings: Findings) -> None:
    """Warn of ends that look exclusive, and of offsets that look shifted in the file or in one document.

    tokens:     Ann saw it .          and so on, for twenty mentions or more
    exclusive:  [0, 1], [2, 3]        no mention has one word
    shifted:    [1, 1], [3, 3]        many mentions start at a stop
    """
    mentions = [mention for part in parts if not part.sure_ends for mention in part.mentions()]
    one_word = sum(first == last for first, last, _ in mentions)
    if len(mentions) >= ENOUGH_MENTIONS and one_word < FEWEST_ONE_WORD * len(mentions):
        found = f"Of {len(mentions):,} mentions, {one_word:,} have one word, as if ends were exclusive."
        message = f"{found} They were read as inclusive: token 3 is [3, 3]. {SETTLE_ENDS}"
        findings.warn("exclusive-offsets", None, message)
    if not _report_stops(parts, _MOST_AT_STOPS, "", findings):
        for part in parts:
            _report_stops([part], _MOST_AT_STOPS_IN_DOCUMENT, f" in {quote(part.name)}", findings)


def _is_odd(part: Part, mention: TokenSpan) -> bool:
    """Whether a mention starts at a stop. An apposition such as `, el alcalde ,` does not count."""
    start = part.forms[mention.first]
    return start in _STOPS and (start not in ",:" or mention.last - mention.first < 2)


def _report_stops(parts: Sequence[Part], share: float, where: str, findings: Findings) -> bool:
    mentions = [(part, mention) for part in parts for mention in part.mentions()]
    at_stops = [(part, mention) for part, mention in mentions if _is_odd(part, mention)]
    if len(mentions) < ENOUGH_MENTIONS or len(at_stops) < max(_ENOUGH_AT_STOPS, share * len(mentions)):
        return False
    part, (first, last, _) = at_stops[0]
    findings.warn(
        "shifted-offsets",
        part.line,
        f"Of {len(mentions):,} mentions{where}, {len(at_stops):,} start with punctuation: [{first}, {last}] "
        f"is {quote(' '.join(part.forms[first : last + 1]), 40)}. The offsets seem shifted. {_REMEDY}",
    )
    return True
