"""A repair never displaces a mention that was well formed."""

import json
import random

import pytest

from scoring.cleaning.cleaner import clean
from scoring.formats import Format
from tests.scoring.cleaning.small_inputs import cleaned, input_of

SHORT = input_of("a b c . d e .")
WORDS = [form for s in range(4) for form in (*(f"w{s}x{n}" for n in range(7)), ".")]
LONG = input_of(" ".join(WORDS))


@pytest.mark.parametrize(
    ("written", "repaired"),
    [
        ("a b|[e2 c . d|e2],[e1] e .", "a b|[e2] c . d|[e1] e ."),
        ("a b|[e2,[e1] c . d e|e2] .", "a b|[e1] c . d e|[e2] ."),
        ("a|[e2,[e1] b c . d e .", "a|[e1] b c . d e ."),
        ("a|e2],[e1] b c . d e .", "a|[e1] b c . d e ."),
        ("a|e2,[e1] b c . d e .", "a|[e1] b c . d e ."),
        ("a|[E2],[e1] b c . d e .", "a|[e1] b c . d e ."),
        ("a|[e2,[E1] b c . d e .", "a|[e1] b c . d e ."),
        ("a|[e2,[e1 b|e2,e1] c . d e .", "a|[e1 b|e1] c . d e ."),
        ("a|[e2,[e1] oops|e2] b c . d e .", "a|[e1] b c . d e ."),
        ("a ##|[e2,[e1] b c . d e .", "a ##|[e1] b c . d e ."),
        ("a|[e1 b|[e1 oops|e1] c|e1] . d e .", "a|[e1 b|[e1] c|e1] . d e ."),
        ("a|[e1 oops|[e1 b|e1] c|e1] . d e .", "a|[e1 b|[e1] c|e1] . d e ."),
        ("a|[e1 a|[e1 b c|e1] . d e .", "a|[e1 b c|e1] . d e ."),
    ],
)
def test_a_repaired_tag_yields(written, repaired):
    assert cleaned(written, SHORT)[0] == [repaired]


@pytest.mark.parametrize(
    ("clusters", "repaired"),
    [
        ([[[2, 4]], [[4, 4]]], "a b c|[e1] . d|[e2] e ."),
        ([[[1, 99]], [[1, 1]]], "a b|[e2] c . d e ."),
        ([[[1]], [[1, 1]]], "a b|[e2] c . d e ."),
        ([[[2, 0]], [[0, 2]]], "a|[e2 b c|e2] . d e ."),
        ([[0, 2], [[0, 2]]], "a|[e2 b c|e2] . d e ."),
        ([[[0, 2], [1, 3]], [[1, 2]]], "a|[e1 b|[e2 c|e2] .|e1] d e ."),
        ([[[0, 2], [1, 5]]], "a|[e1 b|[e1] c|e1] . d e|[e1] ."),
        ([[[0, 1], [0, 5]]], "a|[e1,[e1] b|e1] c . d e|[e1] ."),
    ],
)
def test_repaired_offsets_yield(clusters, repaired):
    text = json.dumps([{"tokens": list("abc.de."), "clusters_token_offsets": clusters}])
    assert cleaned(text, SHORT, Format.JSON)[0] == [repaired]


def well_formed(rng):
    """Spans within sentences, each with an entity of its own."""
    spans = {tuple(sorted(8 * s + rng.randrange(8) for _ in "ab")) for s in range(4) for _ in range(5)}
    return {span: f"e{n}" for n, span in enumerate(sorted(spans), 11)}


def owners(text, format):
    (document,) = clean(text, "answer", format, LONG).documents
    return {span: entity for entity, spans in document.entities.items() for span in spans}


def test_no_faulty_tags_cost_a_well_formed_mention():
    for seed in range(200):
        rng = random.Random(seed)
        good = well_formed(rng)
        tags = [[] for _ in WORDS]
        for (first, last), entity in good.items():
            tags[first].append(f"[{entity}" + "]" * (first == last))
            tags[last] += [f"{entity}]"] * (first < last)
        for n in range(1, 10):
            first, last = rng.choice(list(good))
            opening, closing = rng.choice(
                [(f"[E{n}", f"E{n}]"), (f"[e{n}", f"e{n}"), (f"[e{n}", f"e{n + 90}]")]
            )
            tags[last].insert(0, closing)
            tags[first].insert(0, opening)
        text = " ".join(form + "|" * bool(own) + ",".join(own) for form, own in zip(WORDS, tags, strict=True))
        assert good.items() <= owners(text, Format.TEXT).items(), seed


def faulty_offsets(first, last, rng):
    choices = [[first, 99], [None, last], [first, last + 8], [first - 8, last]]
    return rng.choice(choices + [[last, first]] * (first < last))


def test_no_faulty_offsets_cost_a_well_formed_mention():
    for seed in range(200):
        rng = random.Random(seed)
        good = well_formed(rng)
        clusters = [[faulty_offsets(*rng.choice(list(good)), rng)] for _ in range(10)] + [
            [span] for span in good
        ]
        text = json.dumps([{"tokens": WORDS, "clusters_token_offsets": clusters}])
        assert good.items() <= owners(text, Format.JSON).items(), seed
