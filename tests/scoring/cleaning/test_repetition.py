"""Any part of an answer in any format, written again and again, is cheap or refused with a reason."""

import tracemalloc
from functools import cache

import pytest

from benchmarks.repeats import loop_in
from scoring import Format, Severity, check_answer, count, read_corpus
from scoring.formats.convert import write
from scoring.formats.restore import restore
from tests.scoring.cleaning.small_inputs import ANSWER, INPUT

GOLD = read_corpus(restore("\n".join(ANSWER), "gold", Format.TEXT, INPUT).conllu.encode(), "gold")
ADDED = 20_000
# Copying a document, or only a sentence, at each turn of a short loop would take far more.
BYTES_PER_CHARACTER = 300


@cache
def written(format):
    text = write(GOLD, format)
    assert count(GOLD, checked(text, format).corpus).scores()["exact"].conll > 80
    return text


def checked(text, format):
    return check_answer(text.encode(), f"answer{format.extension}", INPUT)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("format", Format)
def test_a_loop_gets_a_verdict_in_memory_that_is_linear_in_its_size(format, seed):
    loop = loop_in(written(format), seed, ADDED)
    checked(loop_in(written(format), seed, 100).text, format)  # imports are no part of the cost
    tracemalloc.start()
    try:
        answer = checked(loop.text, format)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2**20 + BYTES_PER_CHARACTER * ADDED, loop[:3]
    errors = [problem for problem in answer.problems if problem.severity is Severity.ERROR]
    assert bool(errors) == (answer.corpus is None)
    assert sum(len(problem.message) for problem in answer.problems) < ADDED
    if answer.corpus:
        assert 0 <= count(GOLD, answer.corpus).scores()["head"].conll <= 100


@pytest.mark.parametrize(
    ("start", "turn", "turns"),
    [
        ("The|[e1]", ",[e1]", 2_000_000),
        ("", "The|[e1] ", 1_100_000),
        ("The ", "## ", 1_100_000),
        ("The", "\n.", 200_000),
        ("", "<e1>", 300_000),
        ("<e1>The</e1> ", "/", 600_000),
        ("<e1>The</e1> ", "a\t", 1_100_000),
        ("[The](#cluster_1) ", "[", 300_000),
    ],
)
def test_each_kind_of_repetition_in_text_has_a_bound(start, turn, turns):
    [problem] = checked(f"{start}{turn * turns} {' '.join(ANSWER[0].split()[1:3])}", Format.TEXT).problems
    assert (problem.code, problem.severity) == ("too-large", Severity.ERROR)
    assert "did not loop" in problem.message
