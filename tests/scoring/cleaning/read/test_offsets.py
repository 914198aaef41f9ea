"""JSON offsets that skip `##` tokens, or are shifted in one document only."""

import json

import pytest

from scoring.formats import Format
from tests.scoring.cleaning.small_inputs import cleaned, input_of


def entry(name, sentences, *, zero=True, shift=0):
    """A document of sentences like `a7 left .`, with a `##` in the first, and its offsets off by `shift`."""
    tokens = [name, *["##"] * zero, "."] + [t for n in range(sentences) for t in (f"{name}{n}", "left", ".")]
    mentions = [[at + shift, at + shift] for at in range(2 + zero, len(tokens), 3)]
    return {"doc_id": name, "tokens": tokens, "clusters_token_offsets": [mentions]}


def read(*entries):
    reference = input_of(*(" ".join(t for t in e["tokens"] if t != "##") for e in entries))
    return cleaned(json.dumps(entries), reference, Format.JSON)


LONG = entry("z", 600, zero=False)


@pytest.mark.parametrize(
    ("sentences", "corrected", "codes"),
    [(8, True, {"skipped-zeros"}), (7, False, {"shifted-offsets"}), (3, False, {"shifted-offsets"})],
)
def test_one_skipped_zero_in_a_long_file_is_corrected_or_warned_of(sentences, corrected, codes):
    right, quiet = read(entry("a", sentences), LONG)
    lines, warnings = read(entry("a", sentences, shift=-1), LONG)
    assert (lines == right, warnings, quiet) == (corrected, codes, set())


def test_a_short_document_follows_the_habit_of_the_file():
    right, _ = read(entry("a", 12), entry("b", 1))
    assert read(entry("a", 12, shift=-1), entry("b", 1, shift=-1)) == (right, {"skipped-zeros"})


def test_a_document_that_counts_its_zeros_is_left_alone_among_others_that_do_not():
    counted = entry("b", 5)
    counted["clusters_token_offsets"] = [[[at, at] for at in (4, 7, 10)]]
    right, _ = read(entry("a", 30), counted)
    assert read(entry("a", 30, shift=-1), counted) == (right, {"skipped-zeros"})


def test_one_shifted_document_in_a_long_file_is_warned_of():
    assert read(entry("a", 20, zero=False, shift=-1), entry("z", 1200, zero=False))[1] == {"shifted-offsets"}


def test_appositions_that_take_in_their_commas_are_no_shift():
    tokens = [token for n in range(30) for token in (f"a{n}", ",", "the", "mayor", ",", "left", ".")]
    mentions = [span for at in range(0, len(tokens), 7) for span in ([at, at], [at + 1, at + 4])]
    assert read({"tokens": tokens, "clusters_token_offsets": [mentions]})[1] == set()


@pytest.mark.parametrize(("named", "corrected"), [(2, True), (3, False)])
def test_offsets_that_name_the_zeros_are_not_corrected(named, corrected):
    odd = entry("a", 12, shift=-1)
    odd["tokens"] += ["x", "##", "y", "##", "v", "w", "u", "t"]
    zeros = [at for at, token in enumerate(odd["tokens"]) if token == "##"]
    odd["clusters_token_offsets"].append([[at, at] for at in zeros[-named:]])
    assert ("skipped-zeros" in read(odd)[1]) == corrected
