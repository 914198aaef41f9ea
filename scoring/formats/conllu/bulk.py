"""Finding the sentences, words and `Entity=` values of faultless CoNLL-U by array operations on its bytes.

Nothing is reported here. At the first irregularity the scan gives up, and the file is read line by line.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.corpus.model import WORD_SHIFT, Row

_Bytes = NDArray[np.uint8]
_Ints = NDArray[np.int64]
_Flags = NDArray[np.bool_]

# Characters scanned at once. This bounds the arrays, and keeps them in the processor's cache.
_PIECE = 1 << 19
_TAB, _NEWLINE, _SPACE, _BAR = b"\t\n |"
_WORD = 1 << WORD_SHIFT
_OTHER_ID = re.compile(rb"([0-9]{1,3})(?:-[0-9]{1,3}|\.([1-9][0-9]{0,2}))\t")


class Irregular(Exception):
    """The text has a fault, or is laid out in a rare way."""


class Scanned(NamedTuple):
    """Some sentences, as columns."""

    headers: list[str]  # the comment lines
    bodies: list[str]
    lines: list[int]
    spellings: list[str]
    empty_nodes: list[tuple[Row, ...]]
    nodes: list[Sequence[int]]
    marks: list[list[tuple[int, str, int]]]
    doubtful: list[int]  # the sentences that may have brackets where they do not count


class _Rows(NamedTuple):
    """A piece's words, empty nodes and multi-word tokens. Places are offsets in its bytes."""

    line: _Ints  # from 0
    sentence: _Ints
    start: _Ints
    form: _Ints
    lemma: _Ints
    misc: _Ints
    end: _Ints
    first: _Ints  # by sentence: its first row
    last: _Ints


def scan(text: str, max_sentence_length: int) -> Iterator[Scanned]:
    """The text's sentences, piece by piece. Raises Irregular."""
    start, line = 0, 1
    while start < len(text):
        end = text.find("\n\n", start + _PIECE) + 2
        if end < 2 or len(text) - end < _PIECE:
            end = len(text)
        if end - start > 2 * _PIECE + min(max_sentence_length, 8 * _PIECE):
            raise Irregular
        piece = text[start:end] if end < len(text) else text[start:].rstrip("\n") + "\n\n"
        try:
            data = piece.encode()
        except UnicodeEncodeError:
            raise Irregular from None
        rows = _rows(np.frombuffer(data, np.uint8))
        if (rows.end[rows.last] - rows.start[rows.first]).max() > max_sentence_length:
            raise Irregular
        yield _sentences(data, rows, line)
        start, line = end, line + int(rows.line[-1]) + 2


def _rows(array: _Bytes) -> _Rows:
    """Each sentence must be comments, then lines of ten columns, then one blank line."""
    breaks = np.flatnonzero(array <= _NEWLINE)
    kinds = array[breaks]
    newlines = np.flatnonzero(kinds == _NEWLINE)
    ends = breaks[newlines]
    starts = np.concatenate([[0], ends[:-1] + 1])
    is_blank, is_comment = starts == ends, array[starts] == ord("#")
    is_row = ~(is_blank | is_comment)
    follows_row = np.concatenate([[False], is_row[:-1]])
    lines = np.flatnonzero(is_row)
    final = array[ends - 1]
    if (
        kinds.min() < _TAB
        or (is_blank & ~follows_row | is_comment & follows_row | (final == _TAB) | (final == _SPACE)).any()
        or (np.diff(newlines, prepend=-1)[lines] != 10).any()
    ):
        raise Irregular
    own = newlines[lines]
    opens = ~follows_row[lines]
    form, lemma, misc = (breaks[own - back] + 1 for back in (9, 8, 1))
    first, last = np.flatnonzero(opens), np.flatnonzero(is_blank[lines + 1])
    return _Rows(lines, np.cumsum(opens) - 1, starts[lines], form, lemma, misc, ends[lines], first, last)


def _sentences(data: bytes, rows: _Rows, first_line: int) -> Scanned:
    array = np.frombuffer(data, np.uint8)
    is_word, words_so_far = _words(array, rows)
    counts = words_so_far[rows.last]
    nodes: list[Sequence[int]] = [range(_WORD, end, _WORD) for end in ((counts + 1) * _WORD).tolist()]
    empty_nodes: list[tuple[Row, ...]] = [()] * len(nodes)
    is_node = is_word.copy()
    for sentence, found in _empty_nodes(data, rows, is_word, words_so_far).items():
        positions, indices, empty_nodes[sentence] = zip(*found, strict=True)
        nodes[sentence] = sorted([*nodes[sentence], *positions])
        is_node[list(indices)] = True

    # A form is taken with the tab after it, and a sentence's last tab becomes a line end.
    forms, ends = _gathered(array, rows.form[is_word], rows.lemma[is_word])
    forms[ends[np.cumsum(counts) - 1]] = _NEWLINE
    spellings = unicodedata.normalize("NFC", forms[:-1].tobytes().decode()).split("\n")

    marked, values, doubtful = _entities(array, rows, is_node)
    indices_in_sentence = _running_count(is_node, rows)[marked] - 1
    marks = list(
        zip(indices_in_sentence.tolist(), values, (rows.line[marked] + first_line).tolist(), strict=True)
    )
    bounds = [*np.searchsorted(marked, rows.first).tolist(), len(marks)]

    tops, bottoms = rows.start[rows.first].tolist(), rows.end[rows.last].tolist()
    return Scanned(
        [data[above + 2 : top].decode()[:-1] for above, top in zip([-2, *bottoms], tops, strict=False)],
        [data[top:bottom].decode() for top, bottom in zip(tops, bottoms, strict=True)],
        (rows.line[rows.first] + first_line).tolist(),
        spellings,
        empty_nodes,
        nodes,
        [marks[start:end] for start, end in pairwise(bounds)],
        doubtful,
    )


def _running_count(counted: _Flags, rows: _Rows) -> _Ints:
    """For each row, how many rows of its sentence are counted, up to and with itself."""
    total = np.cumsum(counted)
    within: _Ints = total - (total - counted)[rows.first][rows.sentence]
    return within


def _words(array: _Bytes, rows: _Rows) -> tuple[_Flags, _Ints]:
    """Marks the words, whose IDs must count from 1, and gives their running count."""
    length = rows.form - rows.start - 1
    is_word = (length <= 3) & (array[rows.start] != ord("0"))
    number = np.zeros(len(length), np.int64)
    for place in range(3):
        digit = array[rows.start + place] - np.uint8(ord("0"))
        is_word &= (length <= place) | (digit <= 9)
        number = np.where(length > place, 10 * number + digit, number)
    so_far = _running_count(is_word, rows)
    if (is_word & (number != so_far)).any() or not so_far[rows.last].all():
        raise Irregular
    return is_word, so_far


def _empty_nodes(
    data: bytes, rows: _Rows, is_word: _Flags, words_so_far: _Ints
) -> dict[int, list[tuple[int, int, Row]]]:
    """(position, index of the row, columns) by sentence. Every row that is no word must be in its place."""
    found: dict[int, list[tuple[int, int, Row]]] = {}
    others = np.flatnonzero(~is_word)
    columns = (rows.sentence, rows.start, rows.end, words_so_far, words_so_far[rows.last][rows.sentence])
    for row, sentence, start, end, words, total in zip(
        others.tolist(), *(column[others].tolist() for column in columns), strict=True
    ):
        id = _OTHER_ID.match(data, start)
        if id and id[2] and int(id[1]) == words:
            position, earlier = words * _WORD + int(id[2]), found.setdefault(sentence, [])
            if earlier and earlier[-1][0] >= position:
                raise Irregular
            earlier.append((position, row, Row._make(data[start:end].decode().split("\t"))))
        elif not id or id[2] or not int(id[1]) == words + 1 <= total:
            raise Irregular
    return found


def _entities(array: _Bytes, rows: _Rows, is_node: _Flags) -> tuple[_Ints, list[str], list[int]]:
    """The rows with an `Entity=` attribute, its values, and the sentences with anything like one."""
    hits = np.flatnonzero((array[:-3] == ord("n")) & (array[1:-2] == ord("t")) & (array[2:-1] == ord("i")))
    hits = hits[array[hits + 3] == ord("t")]
    hits, owners = _in_rows(hits, rows)
    counts = is_node[owners] & _starts_attribute(array, hits - 1, rows.misc[owners])
    for offset, character in ((-1, "E"), (4, "y"), (5, "=")):
        counts &= array[hits + offset] == ord(character)
    marked, starts = owners[counts], hits[counts] + 6
    bars = np.append(np.flatnonzero(array == _BAR), len(array))
    stops = np.minimum(bars[np.searchsorted(bars, starts)], rows.end[marked])
    if (starts == stops).any() or (np.diff(marked) == 0).any():
        raise Irregular
    values, ends = _gathered(array, starts, stops + 1)
    values[ends] = _NEWLINE

    brackets, holders = _in_rows(np.flatnonzero(array == ord("(")), rows)
    bare = holders[_starts_attribute(array, brackets, rows.misc[holders])]
    doubtful = sorted({*rows.sentence[np.concatenate([owners[~counts], bare])].tolist()})
    return marked, values.tobytes().decode().split("\n")[:-1], doubtful


def _in_rows(places: _Ints, rows: _Rows) -> tuple[_Ints, _Ints]:
    """The places that are not in comments, and the row of each."""
    owners = np.searchsorted(rows.end, places)
    inside = places >= rows.start[owners]
    return places[inside], owners[inside]


def _starts_attribute(array: _Bytes, places: _Ints, miscs: _Ints) -> _Flags:
    starts: _Flags = (places == miscs) | (places > miscs) & (array[places - 1] == _BAR)
    return starts


def _gathered(array: _Bytes, starts: _Ints, stops: _Ints) -> tuple[_Bytes, _Ints]:
    """These slices joined, and where the last byte of each has come to lie."""
    lengths = stops - starts
    ends = np.cumsum(lengths)
    places = np.repeat(stops - ends, lengths)
    places += np.arange(len(places))
    return array[places], ends - 1
