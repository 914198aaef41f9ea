"""When a few matching units count as a passage. Each word here is one unit."""

import pytest

from scoring.cleaning.align.passages import Block, Passage, PassageFinder
from scoring.cleaning.source import Source
from tests.scoring.cleaning.small_inputs import input_of


def passages(lines, *lengths):
    """The input's stretch in each passage. Its documents have these lengths, and its words are numbers."""
    source = Source(input_of(*(" ".join(str(1000 * d + n) for n in range(k)) for d, k in enumerate(lengths))))
    texts = [source.alphabet.encode([*map(str, line)], {}).text for line in lines]
    starts = [sum(map(len, texts[:n])) for n in range(len(texts))]
    found = PassageFinder("".join(texts), starts, source).passages()
    return [(passage.source.start, passage.source.stop) for passage in found]


def chat(count):
    return ["hmm"] * count


@pytest.mark.parametrize(
    ("length", "indent", "first", "matched", "found"),
    [
        (50, 20, 10, 8, True),
        (50, 20, 10, 7, False),
        (50, 7, 0, 3, True),
        (50, 8, 0, 3, False),
        (15, 20, 0, 3, True),
        (16, 20, 0, 3, False),
        (50, 7, 7, 3, True),
        (50, 8, 8, 3, False),
        (50, 4, 1, 3, True),
        (50, 5, 1, 3, False),
    ],
)
def test_under_eight_units_must_stand_where_a_document_is_expected(length, indent, first, matched, found):
    line = [*chat(indent), *range(first, first + matched)]
    assert passages([line], length) == [(first, first + matched)] * found


@pytest.mark.parametrize(
    ("dropped", "added", "found"),
    [(32, 32, True), (33, 33, False), (20, 28, True), (20, 29, False), (20, 12, True), (20, 11, False)],
)
def test_a_weak_match_counts_if_it_keeps_step_with_the_last_passage(dropped, added, found):
    finder = PassageFinder("x" * 99, [0], Source(input_of("w " * 99 + "w")))
    assert finder._is_expected(10 + added, 10 + dropped, Passage(0, [Block(0, 0, 10)])) == found


@pytest.mark.parametrize(
    ("added", "ending", "found"),
    [(3, range(97, 100), True), (4, range(97, 100), False), (0, range(96, 99), False)],
)
def test_a_weak_match_counts_if_it_ends_the_document_right_after_a_skip(added, ending, found):
    expected = [(0, 10)] + [(97, 100)] * found
    assert passages([[*range(10), *chat(added), *ending]], 100) == expected


@pytest.mark.parametrize(("place", "found"), [(84, True), (83, False), (100, False)])
def test_an_ending_is_a_documents_last_sixteen_units(place, found):
    finder = PassageFinder("x" * 99, [0], Source(input_of("w " * 99 + "w")))
    assert finder._may_end(10, place, Passage(0, [Block(0, 0, 10)])) == found


@pytest.mark.parametrize(
    ("length", "second", "stop"),
    [
        (100, [*range(10, 41), "hmm"], 10),
        (100, [*range(10, 42), "hmm"], 42),
        (100, [*range(10, 15)], 15),
        (15, [*range(10, 15), "hmm"], 15),
    ],
)
def test_a_passage_keeps_of_the_next_line_all_or_32_units_or_the_documents_end(length, second, stop):
    assert passages([range(10), second], length)[0] == (0, stop)


def test_of_equal_places_the_one_after_the_last_passage_comes_first():
    source = Source(input_of("a b c x a b c y a b c"))
    finder = PassageFinder(source.coded.text, [0], source)
    assert finder._candidates(0, Passage(0, [Block(0, 0, 3)])) == [4, 8, 0]
