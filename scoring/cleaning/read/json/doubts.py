"""What a JSON file's offsets count, and whether their ends are inclusive, from the evidence in the file.

A flag or a key in the object settles either. Otherwise the writer's convention holds, unless the file speaks
against it. Then only clear evidence decides, and the rest is a doubt that is named.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import log10

from scoring.cleaning.read.json.clusters import Mention
from scoring.cleaning.read.json.keys import CHARACTER_KEY, HEAD_KEY, SPAN_KEY, Entry
from scoring.cleaning.read.json.words import SPECIAL_PIECES, WordMap, squeezed
from scoring.cleaning.spelling import SPACELESS
from scoring.problems import Findings, refusal
from scoring.reading import Ends, Offsets

ENOUGH_MENTIONS = 20
# Not zero, since an exclusive end beyond the last token leaves a mention of one word.
FEWEST_ONE_WORD = 0.02
_NEARLY_ALL = 0.9
_MOST_OUTSIDE = 0.25
# A system that predicts word pieces cuts a word in a few mentions only.
_MOST_CUT = 0.1
_ENOUGH_CUT = 3
_UNLIKELY = -6  # as a power of ten
_LONGEST_COMPARED = 500
_MOST_COMPARED = 1000  # mentions; more would only cost time

SETTLE_ENDS = (
    'Say which with `--ends inclusive` or `--ends exclusive`, or add `"ends": "inclusive"` or '
    '`"ends": "exclusive"` to each object of the file.'
)


def settle_unit(*units: Offsets) -> str:
    flags = " or ".join(f"`--offsets {unit}`" for unit in units)
    keys = " or ".join(f'`"offsets": "{unit}"`' for unit in units)
    return f"Say which with {flags}, or add {keys} to each object of the file."


@dataclass(slots=True)
class Draft:
    """One object, before its offsets are turned into words."""

    line: int
    entry: Entry
    name: str
    document: int | None  # the input's, if the name tells it
    key: str  # of its clusters
    clusters: list[list[Mention]]
    word_key: str
    words: list[str]
    lengths: list[int]
    lenient: bool  # a model's answer in the 2026 edition's format, where a doubt is only a warning
    unit: Offsets = Offsets.WORDS
    told_unit: bool = False
    told_ends: Ends | None = None
    ends: Ends = Ends.INCLUSIVE
    text: str = ""  # where characters may be counted
    pieces: list[str] = field(default_factory=list)
    piece_map: WordMap = ()

    @property
    def length(self) -> int:
        """How many there are of what the offsets count."""
        return len({Offsets.WORDS: self.words, Offsets.PIECES: self.piece_map}.get(self.unit, self.text))

    def spelling(self, start: int, stop: int) -> str:
        counted = {Offsets.WORDS: self.words, Offsets.PIECES: self.pieces}.get(self.unit, self.text)
        return squeezed("".join(counted[start : min(stop, start + _LONGEST_COMPARED)])[:_LONGEST_COMPARED])


def _pairs(drafts: Sequence[Draft]) -> Iterator[tuple[Draft, int, int, Mention]]:
    for draft in drafts:
        for cluster in draft.clusters:
            for mention in cluster:
                if (
                    mention.start is not None
                    and mention.end is not None
                    and 0 <= mention.start <= mention.end
                ):
                    yield draft, mention.start, mention.end, mention


def settle(drafts: Sequence[Draft], findings: Findings) -> None:
    """Give `ends` to objects that are written alike. Raises Refused where the file leaves a doubt."""
    first, spelt = drafts[0], _by_strings(drafts)
    if not any(_pairs(drafts)):
        ends = Ends.INCLUSIVE
    elif known := first.told_ends or spelt:
        ends = known
    elif first.unit is Offsets.CHARACTERS:
        ends = _by_boundaries(drafts, findings)
    else:
        ends = _by_numbers(drafts, findings)
    for draft in drafts:
        draft.ends = Ends.INCLUSIVE if first.key == HEAD_KEY else ends
    if not first.told_unit:
        _check_range(drafts, findings)
        if first.unit is Offsets.PIECES:
            _check_pieces(drafts, findings)
        elif first.unit is Offsets.CHARACTERS and not spelt:
            _check_characters(drafts, ends, findings)


def _doubt(draft: Draft, message: str, findings: Findings, *, firm: bool = True) -> None:
    if firm:
        raise refusal("ambiguous-offsets", findings.file, message, draft.line)
    findings.warn("ambiguous-offsets", draft.line, f"{message} They were read as {draft.unit}.")


def _by_strings(drafts: Sequence[Draft]) -> Ends | None:
    """The reading that gives nearly all the mentions that the file spells out, if only one does."""
    spelt = inclusive = exclusive = 0
    for draft, start, end, mention in _pairs(drafts):
        text = "".join(map(str, mention.text)) if isinstance(mention.text, list) else mention.text
        if isinstance(text, str) and len(text) < _LONGEST_COMPARED and end - start < _LONGEST_COMPARED:
            spelt += 1
            inclusive += draft.spelling(start, end + 1) == squeezed(text)
            exclusive += draft.spelling(start, end) == squeezed(text)
            if spelt == _MOST_COMPARED:
                break
    if inclusive == exclusive or max(inclusive, exclusive) < _NEARLY_ALL * spelt:
        return None
    return Ends.INCLUSIVE if inclusive > exclusive else Ends.EXCLUSIVE


def _convention(drafts: Sequence[Draft]) -> Ends | None:
    """None where systems differ: wl-coref and fastcoref write exclusive `clusters`, and others copy them."""
    first = drafts[0]
    if first.key == SPAN_KEY:
        return Ends.EXCLUSIVE
    if first.key == "clusters" and first.word_key in ("cased_words", "text"):
        return None
    return None if all(isinstance(m.written, dict) for *_, m in _pairs(drafts)) else Ends.INCLUSIVE


def _by_numbers(drafts: Sequence[Draft], findings: Findings) -> Ends:
    """[3, 3] can only be inclusive, and an end that equals the length only exclusive."""
    first, usual = drafts[0], _convention(drafts)
    if first.key == HEAD_KEY or (usual is Ends.INCLUSIVE and first.lenient):
        return Ends.INCLUSIVE  # `report_odd_offsets` warns
    total = equal = at_length = 0
    for draft, start, end, _ in _pairs(drafts):
        total, equal, at_length = total + 1, equal + (start == end), at_length + (end == draft.length)
    seems_inclusive = equal > 0 and equal >= FEWEST_ONE_WORD * total
    seems_exclusive = not seems_inclusive and (at_length > 0 or total >= ENOUGH_MENTIONS)
    if usual is None and (seems_inclusive or (seems_exclusive and not equal)):
        return Ends.INCLUSIVE if seems_inclusive else Ends.EXCLUSIVE
    if usual is None or (seems_exclusive if usual is Ends.INCLUSIVE else seems_inclusive):
        expected = f"`{first.key}` usually has {usual} ends, but of" if usual else "Of"
        message = (
            f"It is not clear whether ends are inclusive (token 3 is [3, 3]) or exclusive ([3, 4]). "
            f"{expected} {total:,} mentions, {equal:,} end where they start, and {at_length:,} just past the "
            "last token."
        )
        raise refusal("ambiguous-offsets", findings.file, f"{message} {SETTLE_ENDS}", first.line)
    return usual


def _is_boundary(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    return len(pair) < 2 or not pair.isalnum() or SPACELESS.search(pair) is not None


def share_on_words(drafts: Sequence[Draft], ends: Ends) -> float:
    """The share of mentions that are whole words of the text, if they count characters with such ends."""
    total = whole = 0
    for draft, start, end, _ in _pairs(drafts):
        text, stop = draft.text, end + (ends is Ends.INCLUSIVE)
        total += 1
        if start < stop <= len(text) and not (text[start].isspace() or text[stop - 1].isspace()):
            whole += _is_boundary(text, start) and _is_boundary(text, stop)
    return whole / total if total else 1.0


def _by_boundaries(drafts: Sequence[Draft], findings: Findings) -> Ends:
    """fastcoref's ends are exclusive and Maverick's inclusive. The wrong one cuts words or adds a space."""
    usual, other = Ends.EXCLUSIVE, Ends.INCLUSIVE
    if drafts[0].key == CHARACTER_KEY:
        usual, other = other, usual
    fits, other_fits = share_on_words(drafts, usual), share_on_words(drafts, other)
    if other_fits <= max(fits + FEWEST_ONE_WORD, 0.5):
        return usual
    if fits >= 0.5 or other_fits < _NEARLY_ALL:
        message = (
            f"It is not clear whether ends are inclusive or exclusive: {fits:.0%} of the mentions are whole "
            f"words if they are {usual}, as usual, and {other_fits:.0%} if they are {other}."
        )
        raise refusal("ambiguous-offsets", findings.file, f"{message} {SETTLE_ENDS}", drafts[0].line)
    return other


def _check_characters(drafts: Sequence[Draft], ends: Ends, findings: Findings) -> None:
    if (share := share_on_words(drafts, ends)) < 0.5:
        message = (
            "It is not clear whether offsets count characters or words. Beside `text` they usually count "
            f"characters, but then only {share:.0%} of the mentions are whole words."
        )
        # In the 2026 edition's format, an object without tokens counts the input's words.
        own = all(draft.lenient and draft.document is not None for draft in drafts)
        own = own and all(end < len(draft.words) for draft, _, end, _ in _pairs(drafts))
        for draft in drafts if own else ():
            draft.unit, draft.ends = Offsets.WORDS, draft.told_ends or Ends.INCLUSIVE
        _doubt(
            drafts[0], f"{message} {settle_unit(Offsets.CHARACTERS, Offsets.WORDS)}", findings, firm=not own
        )


def _check_range(drafts: Sequence[Draft], findings: Findings) -> None:
    first, own = drafts[0], drafts[0].lenient
    if first.unit is not Offsets.WORDS or (own and not first.text):
        return
    outside = [end > draft.length for draft, _, end, _ in _pairs(drafts) if draft.words]
    if sum(outside) > max(_MOST_OUTSIDE * len(outside), 1):
        message = (
            f"It is not clear what offsets count: {sum(outside):,} of {len(outside):,} mentions lie beyond "
            "the last word. Word pieces need a `subtoken_map`, and characters the `text`."
        )
        _doubt(first, f"{message} {settle_unit(*Offsets)}", findings, firm=not own)


def _check_pieces(drafts: Sequence[Draft], findings: Findings) -> None:
    """Some scripts turn the offsets into words, and leave `subtoken_map` in the file.

    Such offsets never pass the number of words, and they cut words when they are read as pieces.
    """
    total, cut, chance = 0, 0, 0.0
    for draft, start, end, _ in _pairs(drafts):
        last = end - (draft.ends is Ends.EXCLUSIVE)
        if last >= min(len(draft.words), draft.length):
            return
        total += 1
        cut += _cuts_word(draft, start, start - 1) or _cuts_word(draft, last, last + 1)
        chance += log10(len(draft.words) / draft.length)
    if cut > _MOST_CUT * total or (cut and chance < _UNLIKELY):
        message = (
            "It is not clear whether offsets count word pieces or words. Beside `subtoken_map` they usually "
            f"count pieces, but then {cut:,} of {total:,} mentions cut a word, and none passes the number of "
            f"words. {settle_unit(Offsets.PIECES, Offsets.WORDS)}"
        )
        _doubt(drafts[0], message, findings, firm=cut >= _ENOUGH_CUT)


def _cuts_word(draft: Draft, inside: int, outside: int) -> bool:
    if draft.pieces and draft.pieces[inside] in SPECIAL_PIECES:
        return True
    if not 0 <= outside < draft.length or draft.piece_map[inside] != draft.piece_map[outside]:
        return False
    # `[CLS]` and `[SEP]` have the number of a word beside them.
    return draft.pieces[outside] not in SPECIAL_PIECES if draft.pieces else 0 < outside < draft.length - 1
