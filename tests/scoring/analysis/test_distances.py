import random
from collections import Counter
from dataclasses import replace

import pytest

from scoring import Match, Setting
from scoring.analysis.distances import CLASSES, entity_ranges, links_by_distance, percentile_95
from scoring.analysis.statistics import Statistics, corpus_statistics
from scoring.corpus.model import Entity
from tests.scoring.shorthand import chains, corpus


def counted(gold, answer, *options):
    links = links_by_distance(gold, answer, *options)
    return {name: (n, of) for name, n, of in zip(CLASSES, links.linked, links.gold, strict=True) if of}


@pytest.mark.parametrize(
    ("text", "ranges"),
    [
        (chains("aa.b.c.b.b"), [1, 6]),
        ("w|(a--1) w / 1:x w 1:y w|(a--1)", [5]),
        ("w 1:x|(a--1) 1:y / 1:z 1:z|(a--1) w", [3]),
        ("w|(a--2 w|a) w w|(a--3 w w|a)", [4]),
        ("w|(a--3(a--1) w w|a)", [2]),
        ("w|(a--1) // w|(a--1)", []),
    ],
)
def test_a_range_counts_words_and_empty_nodes_from_head_to_head(text, ranges):
    assert [found for document in corpus(text).documents for found in entity_ranges(document)] == ranges


def test_the_percentile_is_the_sorted_value_at_its_index():
    generator = random.Random(1)
    for size in range(1, 130):
        values = sorted(generator.randrange(60) for _ in range(size))
        assert percentile_95(sorted(Counter(values).items())) == values[19 * (size - 1) // 20]
    assert percentile_95([]) is None


def test_statistics_stored_without_ranges_give_no_range_even_in_a_sum():
    found = corpus_statistics(corpus(chains("a..a")))
    old = Statistics.from_dict({k: v for k, v in found.as_dict().items() if "range" not in k})
    assert (found.as_dict()["range_p95"], old.range_p95, (found + old).range_p95) == (3, None, None)


def test_a_system_that_forgets_beyond_its_window_shows_a_cliff():
    generator = random.Random(1)
    letters = generator.choices("abcdefgh.", [40, 20, 10, 5, 3, 2, 1, 1, 300], k=3000)
    gold = corpus(" / ".join(chains(letters[start : start + 10]) for start in range(0, 3000, 10)))
    place = {node: rank for rank, node in enumerate(gold.documents[0].nodes())}
    pieces = []
    for entity in gold.documents[0].entities:
        for index, mention in enumerate(entity.mentions):
            if not index or place[mention.head] - place[entity.mentions[index - 1].head] > 64:
                pieces.append([])
            pieces[-1].append(mention)
    entities = tuple(Entity(f"e{n}", tuple(piece)) for n, piece in enumerate(pieces))
    forgetful = replace(gold, documents=(replace(gold.documents[0], entities=entities),))
    assert links_by_distance(gold, forgetful).shares[:7] == [100, 100, 100, 100, 0, 0, 0]
    assert links_by_distance(gold, gold).shares[:7] == [100] * 7


def test_only_the_nearest_antecedent_counts_and_a_missed_mention_is_not_linked():
    gold = corpus(chains("a.......a........a"))
    assert counted(gold, corpus(chains("a................a"))) == {"0–8": (0, 1), "9–16": (0, 1)}
    assert counted(gold, corpus(chains("b.......a........a"))) == {"0–8": (0, 1), "9–16": (1, 1)}


def test_the_setting_decides_what_matches():
    gold, answer = corpus("w|(a--2 w|a) w|(a--1)"), corpus("w w|(a--1) w|(a--1)")
    assert counted(gold, answer) == {"0–8": (1, 1)}
    assert counted(gold, answer, Setting(Match.EXACT)) == {"0–8": (0, 1)}


def test_a_zero_in_another_place_is_matched_by_its_dependency():
    gold, answer = corpus("w|(a--1) / 1:nsubj|(a--1) w"), corpus("w|(a--1) / w 1:nsubj|(a--1)")
    assert counted(gold, answer) == {"0–8": (1, 1)}
