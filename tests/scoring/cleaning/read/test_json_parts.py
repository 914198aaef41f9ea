"""One document answered in several JSON objects."""

import json
import random

import pytest

from scoring.cleaning.cleaner import clean
from scoring.formats import Format
from tests.scoring.cleaning.small_inputs import cleaned, input_of

THREE = input_of("Mira hurt herself . She saw Tom . He shaved himself .")


def part(text, *clusters, name="d1"):
    offsets = [[[at, at] for at in cluster] for cluster in clusters]
    return {"doc_id": name, "tokens": text.split(), "clusters_token_offsets": offsets}


def read(*parts, reference=THREE, write=json.dumps):
    return cleaned(write(parts), reference, Format.JSON)


@pytest.mark.parametrize("names", [("d1", "d1"), ("d1_0", "d1_1"), (None, None)])
@pytest.mark.parametrize("indent", [None, 1])
def test_each_objects_clusters_are_entities_of_their_own(names, indent):
    first = part("Mira hurt herself .", [0, 2], name=names[0])
    second = part("She saw Tom . He shaved himself .", [2, 4, 6], name=names[1])
    assert read(first, second, write=lambda parts: json.dumps(parts, indent=indent)) == (
        ["Mira|[e1] hurt herself|[e1] . She saw Tom|[e2] . He|[e2] shaved himself|[e2] ."],
        {"split-document"},
    )


def test_a_shared_mention_links_clusters_and_the_overlap_keeps_both_objects_mentions():
    first = part("Mira hurt herself . She saw Tom .", [0, 2, 4])
    second = part("She saw ## Tom . He shaved himself .", [3, 5, 7], [0, 2])
    assert read(first, second) == (
        ["Mira|[e1] hurt herself|[e1] . She|[e1] saw ##|[e1] Tom|[e2] . He|[e2] shaved himself|[e2] ."],
        {"split-document"},
    )


def test_a_zero_that_opens_the_overlap_is_a_shared_mention():
    first = part("Mira hurt herself . She ## saw Tom .", [0, 5])
    second = part("## saw Tom . He shaved himself .", [0, 4])
    assert read(first, second)[0] == [
        "Mira|[e1] hurt herself . She ##|[e1] saw Tom . He|[e1] shaved himself ."
    ]


def test_an_overlap_with_a_changed_word_still_links():
    first = part("Mira hurt herself . She saw Tom .", [0, 6])
    second = part("hurt herself . She saw Tim . He shaved himself .", [5, 7])
    assert read(first, second)[0] == ["Mira|[e1] hurt herself . She saw Tom|[e1] . He|[e1] shaved himself ."]


def test_a_guessed_mention_links_nothing():
    first = part("Mira hurt herself . She saw Tom .", [0, 4])
    second = part("She saw Tom . He shaved himself .", [4])
    second["clusters_token_offsets"][0].append([0, 99])
    assert read(first, second)[0] == ["Mira|[e1] hurt herself . She|[e1] saw Tom . He|[e2] shaved himself ."]


def test_words_that_the_input_repeats_are_no_overlap():
    reference = input_of("Ann said go away . go away . Bob left .")
    parts = part("Ann said go away .", [0, 2]), part("go away . Bob left .", [0, 3])
    assert read(*parts, reference=reference)[0] == [
        "Ann|[e1] said go|[e1] away . go|[e2] away . Bob|[e2] left ."
    ]


def test_a_second_copy_of_a_document_is_no_part_of_it():
    text = "Mira hurt herself . She saw Tom . He shaved himself ."
    lines, codes = read(part(text, [0]), part(text, [6]))
    assert lines == [text.replace("Mira", "Mira|[e1]")]
    assert codes == {"repeated-document"}


@pytest.mark.parametrize("overlap", [0, 1, 2, 5, 12, 30])
def test_windows_give_the_entities_that_their_shared_mentions_link(overlap):
    for seed in range(25):
        rng = random.Random(seed)
        words = [f"w{rng.randrange(40)}" if n % 9 < 8 else "." for n in range(153)]
        entity_of = {
            n: rng.randrange(6) for n, word in enumerate(words) if word != "." and rng.random() < 0.4
        }
        size = rng.randint(35, 60)
        parts, expected = [], []
        for start in range(0, len(words) - overlap, size - overlap):
            window = range(start, start + size)
            clusters = [{n for n in window if entity_of.get(n) == entity} for entity in range(6)]
            rng.shuffle(clusters)
            parts.append(
                part(" ".join(words[start : start + size]), *([n - start for n in c] for c in clusters))
            )
            for cluster in filter(None, clusters):
                linked = cluster.union(*(other for other in expected if other & cluster))
                expected = [*(other for other in expected if not other & cluster), linked]
        result = clean(json.dumps(parts), "answer", Format.JSON, input_of(" ".join(words)))
        found = [[first for first, _ in spans] for spans in result.documents[0].entities.values()]
        assert sorted(found) == sorted(map(sorted, expected)), seed
        assert [repair.kind for repair in result.repairs] == ["split-document"], seed
