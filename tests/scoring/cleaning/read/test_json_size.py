"""Each kind of repetition in JSON meets its own bound, against gold with trees and without."""

import json

import pytest

from scoring import Format, check_answer, read_gold
from scoring.formats.convert import write
from scoring.limits import Limits
from tests.scoring.cleaning.small_inputs import corpus_of

WORDS = [f"w{number}" for number in range(100)]
TREES = corpus_of([[WORDS]])
REFERENCES = {"conllu": TREES, "jsonl": read_gold(write(TREES, Format.JSONL).encode(), "input.jsonl")}
ENTRY = {"doc_id": "d1", "tokens": WORDS, "clusters_token_offsets": [[[0, 0], [2, 3]]]}
NO_TOKENS = {"doc_id": "d1", "clusters_token_offsets": [[[0, 0]]]}
LOOPS = {
    "objects": ([NO_TOKENS] * 6_000, "5,050 documents"),
    "objects that take the input's words": ([NO_TOKENS] * 2_100, "200,500 tokens"),
    "tokens": ({**ENTRY, "tokens": ["a"] * 201_000}, "200,500 tokens"),
    "tokens in a string": ({**ENTRY, "tokens": "a " * 201_000}, "200,500 tokens"),
    "letters": ({**ENTRY, "tokens": ["a" * 2_100_000]}, "2,005,000 characters"),
    "letters in a key": ({**ENTRY, "a" * 2_100_000: 0}, "2,005,000 characters"),
    "a text": ({"text": "a" * 2_100_000, "clusters": []}, "2,005,000 characters"),
    "a span": ({**ENTRY, "clusters_token_offsets": [[[0, 0]] * 51_000]}, "50,250 mentions"),
    "empty clusters": ({**ENTRY, "clusters_token_offsets": [[]] * 51_000}, "50,250 mentions"),
    "lists that are not read": ({**ENTRY, "spans": [[]] * 102_000}, "101,000 JSON lists"),
    "numbers that are not read": ({**ENTRY, "scores": [0] * 505_000}, "504,000 JSON values"),
    "keys": ({**ENTRY, **{f"k{number}": 0 for number in range(102_000)}}, "101,000 keys"),
}


def refusal_of(text, reference):
    answer = check_answer(text.encode(), "answer.json", reference)
    assert answer.corpus is None
    assert answer.problems[0].code == "too-large"
    return answer.problems[0].message


@pytest.mark.parametrize("reference", REFERENCES.values(), ids=REFERENCES)
@pytest.mark.parametrize("kind", LOOPS)
def test_a_loop_is_refused_with_the_bound_that_it_passed(kind, reference):
    value, bound = LOOPS[kind]
    assert f"at most {bound}" in refusal_of(json.dumps(value), reference)


def test_objects_are_bounded_in_broken_json_too():
    assert "5,050 documents" in refusal_of(json.dumps([NO_TOKENS] * 6_000)[:-3], TREES)


def test_strings_that_never_end_count_for_the_search_that_they_cause():
    unclosed = ', doc_id: "a, clusters: "a, span_clusters: "a, doc_key: "a\n' * 3_000
    assert "JSON values" in refusal_of(f'{{"tokens": ["a"]{unclosed}', TREES)


def test_the_bounds_grow_with_the_sites_limit():
    data = json.dumps({**ENTRY, "spans": [[]] * 102_000}).encode()
    assert check_answer(data, "answer.json", TREES, limits=Limits(max_lines_per_word=100)).corpus
