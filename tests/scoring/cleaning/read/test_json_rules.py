"""The rules for broken or odd JSON, each with a case that needs it."""

import json

import pytest

from scoring.cleaning.read.json.budget import Budget
from scoring.cleaning.read.json.reader import read_json
from scoring.cleaning.read.json.salvage import salvage
from scoring.cleaning.repairs import Log
from scoring.cleaning.source import Source
from scoring.limits import DEFAULT_LIMITS
from tests.scoring.cleaning.small_inputs import input_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"tokens": ["a"] and so on', [{"tokens": ["a"]}]),
        ('"tokens": ["a"], "tokens": ["b"]', [{"tokens": ["a"]}, {"tokens": ["b"]}]),
        ('"tokens": ["a", "clusters": []', [{"tokens": ["a"], "clusters": []}]),
        ('"tokens": [a, null, None, 1.5, 2]', [{"tokens": ["a", None, None, 1.5, 2]}]),
        ('"tokens": ["a", // the first\n "5"", "b"]', [{"tokens": ["a", '5"', "b"]}]),
        (r"'tokens': ['it\'s', '\u00e9']", [{"tokens": ["it's", "é"]}]),
        ('"tokens": ] a', [{"tokens": None}]),
        ('"clusters": [[[0, 0], [2, 2]', [{"clusters": [[[0, 0], [2, 2]]]}]),
        ('"clusters": [[[12, 1', [{"clusters": [[[12, None]]]}]),
        ('"clusters": [[[12', [{"clusters": [[[None]]]}]),
    ],
)
def test_broken_json_gives_what_stands_under_the_known_keys(text, expected):
    assert [entry for _, entry in salvage(text, 9, Budget("answer", 1, DEFAULT_LIMITS))] == expected


def read(value, ids=("d1", "d2")):
    source, log = Source(input_of("a b", "c d")), Log("answer")
    source.ids = list(ids)
    text = value if isinstance(value, str) else json.dumps(value, indent=1)
    written = read_json(text, source, log, DEFAULT_LIMITS)
    log.close()
    return " ".join(map(str, written.tokens)), {p.code: p for p in log.findings.problems()}


def with_mention(*mentions):
    return [{"tokens": ["a", "b"], "clusters_token_offsets": [mentions]}]


@pytest.mark.parametrize(
    ("value", "tokens", "codes"),
    [
        ([{"clusters_token_offsets": []}], "", set()),
        ([{"clusters_token_offsets": [[[0, 0]]]}], "", {"bad-offsets"}),
        ([{"doc_id": "d1", "tokens": True, "clusters_token_offsets": []}], "", set()),
        ([{"tokens": [], "clusters_token_offsets": []}], "", set()),
        ([{"tokens": ["a"], "predicted_clusters": None}], "a", {"no-clusters"}),
        ([{"tokens": ["a"], "predicted_clusters": [], "sys_clusters": []}], "a", {"json-shape"}),
        ([{**with_mention([0, 0])[0], "prompt": {"tokens": ["c"]}}], "a|[e1] b", set()),
        (with_mention(1, [1, 1]), "a b|[e1]", {"bad-offsets"}),
        (with_mention([0, 1.5]), "a|[e1] b", {"bad-offsets"}),
        (with_mention([0, "1" * 5000]), "a|[e1] b", {"bad-offsets"}),
    ],
)
def test_odd_objects_give_no_more_than_they_hold(value, tokens, codes):
    found, problems = read(value)
    assert (found, set(problems)) == (tokens, codes)


def test_ids_that_the_input_repeats_settle_no_order():
    entries = [{"doc_id": "x", "tokens": ["a", "b"]}, {"doc_id": "y", "tokens": ["c", "d"]}]
    assert read(entries, ids=("y", "x"))[0] == "c d a b"
    assert read(entries, ids=("x", "y", "x"))[0] == "a b c d"


@pytest.mark.parametrize(
    ("value", "code", "line", "said"),
    [
        ('[\n{"tokens": ["a"]},\noops', "json-syntax", 3, "oops"),
        (f'[\n{{"tokens": [{"1" * 5000}]}}]', "json-syntax", 1, "tokens"),
        ([{"doc_id": None, "tokens": ["a"]}], "no-clusters", 4, "“” has no list of clusters"),
        ([{"tokens": ["a"], "pred_clusters": ""}], "no-clusters", 3, "no list in `pred_clusters`"),
        (with_mention([1, 9]), "bad-offsets", 3, "“[1, 9]” → “[1, 1]”."),
        (with_mention([8, 9], [0, 0]), "bad-offsets", 3, "“[8, 9]”. Write"),
    ],
    ids=range(6),
)
def test_a_warning_gives_the_line_and_the_cause(value, code, line, said):
    problem = read(value)[1][code]
    assert problem.line == line
    assert said in problem.message
