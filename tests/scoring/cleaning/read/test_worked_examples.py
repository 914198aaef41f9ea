"""The worked examples in the docstrings of the cleaner's readers and of its pairing are true."""

import doctest
import inspect
import re

import pytest

from scoring.cleaning import mentions, partners, punctuation
from scoring.cleaning.read import plaintext_reader, tags
from scoring.cleaning.read.json import entries, parts, reader, salvage, words
from scoring.formats import Format
from tests.scoring.cleaning.small_inputs import cleaned, input_of

EXAMPLE = re.compile(r"Input: +(.*)\n +Answer: +(.*)\n +Cleaned: +(.*)")
REPEATED = re.compile(r" +and so on.*")


@pytest.mark.parametrize("module", [plaintext_reader, tags, reader, mentions, partners, punctuation])
def test_each_example_answer_is_cleaned_as_shown(module):
    examples = EXAMPLE.findall(inspect.getsource(module))
    assert examples
    for given, answer, expected in examples:
        if REPEATED.search(given):
            lines = REPEATED.sub("", given), answer, expected
            given, answer, expected = (" ".join([line] * 5) for line in lines)
        format = Format.JSON if answer.startswith("{") else Format.TEXT
        assert cleaned(answer, input_of(given), format)[0] == [expected]


@pytest.mark.parametrize("module", [entries, parts, salvage, words])
def test_each_example_call_returns_what_is_shown(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed
