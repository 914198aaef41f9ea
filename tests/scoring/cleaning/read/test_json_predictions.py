"""JSON that holds a prediction beside gold."""

import json

import pytest

from scoring.formats import Format
from tests.scoring.cleaning.small_inputs import cleaned, input_of

INPUT = input_of("a b c .", "d e f .")
GOLD, PREDICTED = [[[0, 0], [1, 1]]], [[[0, 0], [2, 2]]]


def read(first, second, write=json.dumps):
    entries = [{**first, "tokens": list("abc.")}, {"tokens": list("def."), **second}]
    return cleaned(write(entries), INPUT, Format.JSON)


@pytest.mark.parametrize("write", [json.dumps, repr, lambda entries: "\n".join(map(json.dumps, entries))])
@pytest.mark.parametrize("gold_key", ["clusters", "clusters_token_offsets", "gold_clusters"])
@pytest.mark.parametrize("key", ["predicted_clusters", "pred_clusters", "predicted_clusters_token_offsets"])
@pytest.mark.parametrize("gold", [GOLD, [], None])
def test_the_prediction_is_read_before_or_after_gold(write, gold_key, key, gold):
    lines, _ = read({gold_key: gold, key: PREDICTED}, {key: PREDICTED, gold_key: gold}, write)
    assert lines == ["a|[e1] b c|[e1] .", "d|[e1] e f|[e1] ."]


@pytest.mark.parametrize(
    ("prediction", "warned"),
    [({"predicted_clusters": []}, False), ({"predicted_clusters": None}, True), ({}, True)],
)
def test_gold_never_stands_in_for_an_empty_or_absent_prediction(prediction, warned):
    gold = {"clusters": GOLD, "clusters_text_mentions": [["d", "e"]]}
    lines, codes = read({"predicted_clusters": PREDICTED}, gold | prediction)
    assert lines == ["a|[e1] b c|[e1] .", "d e f ."]
    assert ("no-clusters" in codes) == warned


@pytest.mark.parametrize("key", ["prediction", "system_clusters", "clusters_pred"])
def test_an_unknown_key_that_looks_like_a_prediction_is_named(key):
    entry = {"clusters_token_offsets": GOLD, key: PREDICTED}
    assert read(entry, entry)[1] == {"unread-prediction"}
