"""Where a new copy of a document starts, and which copies count. Each word here is one unit."""

import pytest

from scoring.cleaning.align.documents import Locator
from scoring.cleaning.align.passages import Block, Passage
from scoring.cleaning.source import Source
from tests.scoring.cleaning.align.test_heuristics import words, written
from tests.scoring.cleaning.small_inputs import input_of


def locator(*lines):
    answer, source = written(*lines), Source(input_of("unused"))
    forms = [token.form for token in answer.tokens]
    return Locator(answer, Source(input_of(" ".join(forms))).coded, source)


@pytest.mark.parametrize(
    ("length", "first", "new_line", "start", "second", "copies"),
    [
        (40, 36, False, 0, 8, 2),
        (40, 35, False, 0, 8, 1),
        (40, 40, False, 0, 7, 1),
        (10, 10, False, 0, 5, 2),
        (10, 10, False, 0, 4, 1),
        (40, 40, False, 15, 8, 2),
        (40, 40, False, 16, 8, 1),
        (40, 20, True, 2, 8, 2),
        (40, 20, True, 3, 8, 1),
    ],
)
def test_a_return_to_the_beginning_starts_a_copy(length, first, new_line, start, second, copies):
    passages = [Passage(0, [Block(0, 0, first)]), Passage(0, [Block(100 if new_line else 50, start, second)])]
    assert len(list(locator(words(100), words(100, "v"))._copies(passages, range(length)))) == copies


@pytest.mark.parametrize(
    ("length", "start", "matched", "line", "credible"),
    [
        (10, 1, 5, 5, True),
        (10, 1, 4, 4, False),
        (10, 0, 4, 4, True),
        (8, 0, 8, 99, True),
        (7, 0, 7, 99, False),
        (19, 0, 10, 38, True),
        (20, 0, 10, 38, False),
    ],
)
def test_a_copy_needs_enough_of_its_document_and_of_its_line(length, start, matched, line, credible):
    finder, units = locator(words(line)), range(length)
    copy = finder._copy([Passage(0, [Block(0, start, matched)])], units)
    assert finder._is_credible(copy, units) == credible
