"""A CoNLL-U answer that repeats a part of itself is refused before that part is expanded."""

import gzip

import pytest

from scoring import check_answer, read_corpus
from scoring.checking import recognition
from scoring.limits import MB


def word(id, misc="_"):
    return f"{id}\tw\t_\t_\t_\t_\t0\t_\t1:dep\t{misc}\n"


def text(sentences, rest=lambda number: word(number)):
    return ("".join(map(rest, range(1, 11))) + "\n") * sentences


def problems(answer, sentences, name="a.conllu"):
    data = answer if isinstance(answer, bytes) else answer.encode()
    checked = check_answer(data, name, read_corpus(text(sentences).encode(), "input"))
    assert checked.corpus is None
    return checked.problems


@pytest.mark.parametrize("name", ["a.conllu", "a.txt", "a.json"])
@pytest.mark.parametrize("pack", [bytes, lambda data: gzip.compress(data, 1)])
def test_a_file_far_larger_than_its_input_is_not_decoded(monkeypatch, name, pack):
    monkeypatch.setattr(recognition, "decode", lambda *_, **__: pytest.fail("It was decoded."))
    [problem] = problems(pack(b"# " + b"x" * 17 * MB), 1, name)
    assert problem.code == "too-large"
    assert "at most 16" in problem.message


def test_mentions_are_counted():
    first = problems(text(600, lambda n: word(n, "Entity=" + "(e1--1)" * 24)), 600)[0]
    assert first.code == "too-many-mentions"
    assert "over 5 mentions for each word" in first.message


def test_closings_on_one_word_are_counted():
    first = problems(text(1, lambda n: word(n, "Entity=" + "e1)" * 20_000)), 1)[0]
    assert (first.code, first.line) == ("too-many-mentions", 1)


def test_reading_stops_after_many_faulty_brackets():
    found = problems(text(100, lambda n: word(n, "Entity=" + "e1)" * 100)), 100)
    assert "And at least 10,090 more of this kind." in [problem.message for problem in found]


def test_empty_nodes_are_counted():
    answer = text(3, lambda n: word(n) + "".join(word(f"{n}.{empty}") for empty in range(1, 701)))
    assert problems(answer, 3)[0].message.startswith("Found 21,000 empty nodes for an input of 30 words")


def test_the_brackets_of_endless_sentences_are_not_read():
    faulty = text(1, lambda n: word(n, "Entity=e1)"))
    assert "unopened-mention" in {problem.code for problem in problems(faulty * 3, 1)}
    assert {problem.code for problem in problems(faulty * 1100, 1)} == {"extra-sentence"}
