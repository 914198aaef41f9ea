"""Aligning a few differing tokens with a few words, by an edit distance that knows about spelling."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

from rapidfuzz.distance import Indel

_SAME = 2.0  # the score of a link between equal forms
_SAME_LETTERS = 1.9  # and between forms that differ only in case, accents or spaces
_SKIP = -0.75  # of a token or word left without a link
_TAGGED = 0.05  # added for a token with tags, to settle ties
_MISSPELT = 0.65  # the least likeness of a misspelt word
_LONGEST_GROUP = 64  # bounds the time spent on glued and split words


class Item(NamedTuple):
    """A token or a word."""

    form: str
    key: str
    punctuation: bool
    tagged: bool = False
    fused: tuple[int, str] | None = None  # the length and key of a multi-word token that starts here


class Link(NamedTuple):
    """Tokens `token:token_stop` stand for the words in slots `slot:slot_stop`.

    In a run, each token stands for one word, so most of a good answer takes few links.
    """

    token: int
    token_stop: int
    slot: int
    slot_stop: int
    is_run: bool = False

    def split(self, at: int) -> tuple["Link", "Link"]:
        """A run's first `at` words, and the rest."""
        token, stop, slot, _, _ = self
        return run(token, slot, at), run(token + at, slot + at, stop - token - at)

    @property
    def length(self) -> int:
        return self.token_stop - self.token


def run(token: int, slot: int, length: int) -> Link:
    # Skips the Python-level constructor of a named tuple.
    return tuple.__new__(Link, (token, token + length, slot, slot + length, length > 1))


def mirrored(items: Sequence[Item]) -> list[Item]:
    """The items as read from their end."""
    fused = {i + f[0] - 1: (f[0], f[1][::-1]) for i, item in enumerate(items) if (f := item.fused)}
    return [item._replace(key=item.key[::-1], fused=fused.get(i)) for i, item in enumerate(items)][::-1]


def alike_length(tokens: Sequence[Item], words: Sequence[Item]) -> int:
    """How many tokens in a row are their words, at most misspelt."""
    pairs = zip(tokens, words, strict=False)
    return sum(takewhile(bool, (Indel.normalized_similarity(a.key, b.key) >= _MISSPELT for a, b in pairs)))


def align_gap(tokens: Sequence[Item], words: Sequence[Item], *, open_end: bool = False) -> list[Link]:
    """The best links, the earliest among equals. With `open_end`, they stop where likeness ends."""
    if len(tokens) == len(words) == 1 and not open_end:
        return [Link(0, 1, 0, 1)]  # even the worst link beats two skips
    best: dict[tuple[int, int], tuple[float, tuple[int, int]]] = {(0, 0): (0.0, (0, 0))}
    for i in range(len(tokens) + 1):
        for j in range(len(words) + 1):
            score = best[i, j][0]
            moves = [(1, 0, _SKIP)] * (i < len(tokens)) + [(0, 1, _SKIP)] * (j < len(words))
            if len(moves) == 2:
                moves += [(m, n, gain - (i + j) / 1e4) for m, n, gain in _moves(tokens, i, words, j)]
            for m, n, gain in moves:
                known = best.get((i + m, j + n))
                if known is None or score + gain > known[0]:
                    best[i + m, j + n] = score + gain, (i, j)
    cell = max(best, key=lambda cell: best[cell][0]) if open_end else (len(tokens), len(words))
    if open_end and best[cell][0] < _gain(_MISSPELT):
        return []
    links = []
    while cell != (0, 0):
        before = best[cell][1]
        if before[0] < cell[0] and before[1] < cell[1]:
            links.append(Link(before[0], cell[0], before[1], cell[1]))
        cell = before
    return links[::-1]


def _moves(tokens: Sequence[Item], i: int, words: Sequence[Item], j: int) -> Iterator[tuple[int, int, float]]:
    """Each way to link from token `i` and word `j`: how many tokens, how many words, and the score.

    `light house` links to `lighthouse` as (2, 1), and the misspelt `Fourdxays` to `Four days` as (1, 2).
    """
    token, word = tokens[i], words[j]
    bonus = _TAGGED * token.tagged
    if token.key == word.key:
        yield 1, 1, (_SAME if token.form == word.form else _SAME_LETTERS) + bonus
        return
    likeness = Indel.normalized_similarity(token.key, word.key)
    if likeness >= 0.5:
        yield 1, 1, _gain(likeness) + bonus
    else:
        yield 1, 1, likeness / 2 - 1 + (0.1 + 4 * bonus) * (token.punctuation == word.punctuation)
    if (word.fused or token.key[0] == word.key[0]) and (group := _respaced(tokens, i, words, j)):
        yield *group, _SAME_LETTERS * min(group)
    elif len(token.key) > len(word.key) + 1:
        count, letters = _spanned(len(token.key), words, j)
        if count > 1 and (glued := Indel.normalized_similarity(token.key, letters)) > max(likeness, 0.7):
            yield 1, count, _gain(glued) + _SKIP / 2


def _gain(likeness: float) -> float:
    return 3 * likeness - 1.2


def _respaced(tokens: Sequence[Item], i: int, words: Sequence[Item], j: int) -> tuple[int, int] | None:
    """The fewest tokens and words from here that have the same letters, multi-word tokens undone."""
    m, n, written, wanted = 1, 0, tokens[i].key, ""
    while written != wanted and m + n < _LONGEST_GROUP:
        if written.startswith(wanted) and j + n < len(words):
            word = words[j + n]
            length, letters = word.fused or (1, word.key)
            if j + n + length > len(words) or not written.startswith(wanted + letters):
                length, letters = 1, word.key
            n, wanted = n + length, wanted + letters
        elif wanted.startswith(written) and i + m < len(tokens):
            m, written = m + 1, written + tokens[i + m].key
        else:
            return None
    return (m, n) if written == wanted else None


def _spanned(length: int, words: Sequence[Item], j: int) -> tuple[int, str]:
    """The words from here whose letters come closest to this length."""
    ends = list(accumulate((word.key for word in words[j : j + _LONGEST_GROUP]), initial=""))
    return min(enumerate(ends), key=lambda end: (abs(len(end[1]) - length), -end[0]))
