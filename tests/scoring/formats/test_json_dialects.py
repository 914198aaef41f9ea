"""JSON as the field's systems write it. The files in json_dialects/ are model-written, in their shapes."""

import json
import random
from pathlib import Path

import pytest

from scoring import Format, Reading, Refused, check_answer, read_corpus, read_gold
from scoring.corpus.spans import word_positions
from scoring.formats.convert import write
from scoring.reading import Ends, Offsets
from tests.scoring.cleaning.small_inputs import corpus_of

FOLDER = Path(__file__).parent / "json_dialects"
FILES = sorted(FOLDER.glob("*.json*"))
GOLD = read_gold((FOLDER / "gold.conll").read_bytes(), "gold.conll")
SENTENCES = [[s.spelling.split("\t") for s in document.sentences] for document in GOLD.documents]
REFERENCES = {
    "conll2012": GOLD,
    "jsonl": read_gold(write(GOLD, Format.JSONL).encode(), "gold.jsonl"),
    "conllu": read_corpus(
        write(corpus_of(SENTENCES), Format.CONLLU)
        .replace("id = d1\n", "id = bc/shop/00/shop_0000_0\n")
        .replace("id = d2\n", "id = bc/shop/00/shop_0000_1\n")
        .encode(),
        "input.conllu",
    ),
}
EXPECTED = [[[(0, 0), (5, 5)], [(2, 3), (7, 7)]], [[(0, 1), (3, 3)]]]
WORDS = ["Nora", "flew", "a", "kite", ".", "She", "lost", "it", "."]
TEXT = "Nora flew a kite. She lost it."
KITE = {
    "conllu": corpus_of([[WORDS[:5], WORDS[5:]]]),
    "jsonl": read_gold(
        json.dumps({"doc_key": "d1", "sentences": [WORDS[:5], WORDS[5:]]}).encode(), "in.jsonl"
    ),
}
NAMED = {"doc_key": "d1", "sentences": [WORDS]}
PIECES = ["[CLS]", "No", "##ra", "fl", "##ew", "a", "ki", "##te", ".", "She", "lost", "it", ".", "[SEP]"]
PIECE_MAP = [0, 0, 0, 1, 1, 2, 3, 3, 4, 5, 6, 7, 8, 8]
INCLUSIVE, EXCLUSIVE = [[[0, 0], [5, 5]], [[2, 3], [7, 7]]], [[[0, 1], [5, 6]], [[2, 4], [7, 8]]]
RIGHT = EXPECTED[:1]

either_gold = pytest.mark.parametrize("reference", KITE.values(), ids=KITE)


def clusters_in(corpus):
    found = []
    for document in corpus.documents:
        at = {node: word for word, node in enumerate(word_positions(document.sentences))}
        spans = (sorted((at[m.nodes[0]], at[m.nodes[-1]]) for m in e.mentions) for e in document.entities)
        found.append(sorted(spans))
    return found


def checked(value, reference, **flags):
    text = value if isinstance(value, str) else json.dumps(value)
    return check_answer(text.encode(), "answer.jsonl", reference, reading=Reading(**flags))


def read(value, reference, **flags):
    answer = checked(value, reference, **flags)
    assert answer.corpus, answer.problems
    return clusters_in(answer.corpus)


def refusal_of(value, reference):
    answer = checked(value, reference)
    assert answer.corpus is None
    return answer.problems[0]


@pytest.mark.parametrize("reference", REFERENCES.values(), ids=REFERENCES)
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
@pytest.mark.parametrize("named", [True, False])
def test_each_systems_file_is_read_against_each_gold_without_a_warning(path, reference, named):
    answer = check_answer(path.read_bytes(), path.name if named else "<stdin>", reference)
    assert answer.problems == ()
    assert clusters_in(answer.corpus) == EXPECTED


@pytest.mark.parametrize("path", [p for p in FILES if p.stem != "s2e-coref"], ids=lambda path: path.stem)
def test_each_systems_file_can_be_gold(path):
    text = path.read_text().replace('"clusters": [], ', "")
    gold = read_gold(text.encode(), path.name)
    assert clusters_in(gold) == EXPECTED
    assert read((FOLDER / "gold.conll").read_text(), gold) == EXPECTED
    if "fastcoref" not in path.name and path.stem != "maverick":
        assert [[s.spelling.split("\t") for s in d.sentences] for d in gold.documents] == SENTENCES


@pytest.mark.parametrize("path", [p for p in FILES if p.stem != "s2e-coref"], ids=lambda path: path.stem)
def test_a_file_that_is_cut_off_keeps_its_first_document(path):
    text = path.read_text()
    # Only the second document shows that these ends are exclusive.
    flags = {"ends": Ends.EXCLUSIVE} if path.stem == "wl-coref-data" else {}
    answer = checked(text[: text.index("{", 1) + 4], REFERENCES["conllu"], **flags)
    assert clusters_in(answer.corpus) == [EXPECTED[0], []]
    assert {"json-syntax", "absent-document"} <= {problem.code for problem in answer.problems}


def test_one_file_holds_gold_and_the_prediction():
    entry = {**NAMED, "clusters": INCLUSIVE, "predicted_clusters": [[[0, 0], [7, 7]]]}
    gold = read_gold(json.dumps(entry).encode(), "both.jsonl")
    assert (clusters_in(gold), read(entry, gold)) == (RIGHT, [[[(0, 0), (7, 7)]]])


def test_neither_side_needs_words():
    gold = read_gold(json.dumps({"doc_key": "d1", "clusters": INCLUSIVE}).encode(), "gold.jsonl")
    for words in ({}, NAMED):
        assert read({"doc_key": "d1", **words, "clusters": [[[0, 0], [8, 8]]]}, gold) == [[[(0, 0), (8, 8)]]]


def test_with_json_gold_mentions_may_cross_sentences_and_one_another():
    assert read({**NAMED, "clusters": [[[0, 0], [2, 5], [4, 7]]]}, KITE["jsonl"]) == [
        [[(0, 0), (2, 5), (4, 7)]]
    ]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (json.dumps({**NAMED, "clusters": [[[0, 0], [5, 99]]]}), "bad-offsets"),
        (json.dumps({**NAMED, "clusters": [[[0, 0], [5, 4]]]}), "reversed-offsets"),
        (json.dumps({**NAMED, "clusters": INCLUSIVE})[:-3], "json-syntax"),
        (json.dumps({**NAMED, "chains": INCLUSIVE}), "unread-annotation"),
        (json.dumps({"doc_key": "d1", "clusters": [[[0, 0], [10**9, 10**9]]]}), "too-large"),
        (json.dumps([{"doc_id": "d1", "tokens": ["a", "##"], "clusters": []}]), "wrong-format"),
    ],
    ids=range(6),
)
def test_gold_is_never_repaired(text, code):
    with pytest.raises(Refused) as refused:
        read_gold(text.encode(), "gold.jsonl")
    assert refused.value.problems[0].code == code


SPACED = " ".join(WORDS)
DOUBTS = {
    "an end past the last word": (
        {**NAMED, "clusters": [[[0, 1], [7, 9]]]},
        Ends.EXCLUSIVE,
        [(0, 0), (7, 8)],
    ),
    "inclusive span_clusters": (
        {**NAMED, "span_clusters": [[[0, 0], [2, 3]]]},
        Ends.INCLUSIVE,
        [(0, 0), (2, 3)],
    ),
    "no convention": ({"text": WORDS, "clusters": [[[0, 1], [2, 4]]]}, Ends.EXCLUSIVE, [(0, 0), (2, 3)]),
    "start and end": ({**NAMED, "clusters": [[{"start": 2, "end": 3}]]}, Ends.INCLUSIVE, [(2, 3)]),
    "words of a text": ({"text": SPACED, "clusters": [[[0, 0], [2, 3]]]}, Offsets.WORDS, [(0, 0), (2, 3)]),
    "pieces with no map": (
        {"doc_key": "d1", "sentences": [PIECES], "clusters": [[[1, 2], [9, 9]]]},
        Offsets.PIECES,
        [(0, 0), (5, 5)],
    ),
    "words beside a map": (
        {"sentences": [PIECES], "subtoken_map": PIECE_MAP, "clusters": [[[0, 0], [2, 3], [7, 7]]]},
        Offsets.WORDS,
        [(0, 0), (2, 3), (7, 7)],
    ),
    "characters beside words": (
        {**NAMED, "text": TEXT, "clusters": [[[10, 16], [27, 29]]]},
        Offsets.CHARACTERS,
        [(2, 3), (7, 7)],
    ),
}


@either_gold
@pytest.mark.parametrize("kind", DOUBTS)
def test_a_doubt_is_refused_and_either_a_flag_or_a_key_settles_it(kind, reference):
    entry, truth, cluster = DOUBTS[kind]
    key = "ends" if isinstance(truth, Ends) else "offsets"
    problem = refusal_of(entry, reference)
    assert problem.code == "ambiguous-offsets"
    assert f"--{key} {truth}" in problem.message
    assert f'"{key}": "{truth}"' in problem.message
    assert read(entry, reference, **{key: truth}) == read(entry | {key: truth}, reference) == [[cluster]]


def spelt(clusters, after):
    return [[{"start": a, "end": b, "text": " ".join(WORDS[a : b + after])} for a, b in c] for c in clusters]


SETTLED = {
    "start and end": {
        "tokens": WORDS,
        "clusters": [[{"start": a, "end": b} for a, b in c] for c in INCLUSIVE],
    },
    "strings, exclusive": {"tokens": WORDS, "clusters_token_offsets": spelt(EXCLUSIVE, 0)},
    "objects for clusters": {**NAMED, "clusters": [{"id": 1, "mentions": c} for c in spelt(INCLUSIVE, 1)]},
    "inclusive characters": {"text": TEXT, "clusters": [[[0, 3], [18, 20]], [[10, 15], [27, 28]]]},
    "Maverick's characters": {
        "text": TEXT,
        "clusters_char_offsets": [[[0, 3], [18, 20]], [[10, 15], [27, 28]]],
    },
    "a changed text": {"text": f"{TEXT} Oh!", "clusters": [[[0, 4], [18, 21]], [[10, 16], [27, 29]]]},
    "the input's words beside a text": {"doc_id": "d1", "text": TEXT, "clusters_token_offsets": INCLUSIVE},
    "another key for the prediction": {**NAMED, "clusters": [[[1, 1]]], "prediction": INCLUSIVE},
    "no name and no words": {"clusters": INCLUSIVE},
    "clusters by name": {"d1": INCLUSIVE},
    "a map from a data frame": {
        "sentences": [PIECES],
        "subtoken_map": list(map(float, PIECE_MAP)),
        "clusters": [[[1, 2], [9, 9]], [[5, 7], [11, 11]]],
    },
}


@either_gold
@pytest.mark.parametrize("kind", SETTLED)
def test_what_the_file_shows_needs_no_flag(kind, reference):
    assert read(SETTLED[kind], reference) == RIGHT


@pytest.mark.parametrize("kind", ["start and end", "strings, exclusive"])
def test_mentions_as_objects_are_read_from_broken_json_too(kind):
    assert read(f"```json\n{json.dumps(SETTLED[kind], indent=1)}\n```", KITE["conllu"]) == RIGHT


def test_word_offsets_beside_an_id_and_a_text_still_count_the_inputs_words():
    answer = checked({"doc_id": "d1", "text": TEXT, "clusters": INCLUSIVE}, KITE["conllu"])
    assert clusters_in(answer.corpus) == RIGHT
    assert "ambiguous-offsets" in {problem.code for problem in answer.problems}


@either_gold
@pytest.mark.parametrize("words", [NAMED, {"doc_id": "d1", "tokens": WORDS}], ids=["field", "own"])
@pytest.mark.parametrize("fence", ["", "```"])
@pytest.mark.parametrize(
    "annotation",
    [
        {"guess": INCLUSIVE},
        {"clusters": [], "coref_chains": INCLUSIVE},
        {"entities": [{"name": "Nora", "spans": ["0-0", "5-5"]}]},
        {"clusters": [["Nora", "She"]]},
        {"clusters_text_mentions": [["Nora", "She"]]},
    ],
    ids=range(5),
)
def test_annotation_that_is_not_understood_is_refused(annotation, fence, words, reference):
    assert refusal_of(fence + json.dumps(words | annotation), reference).code == "unread-annotation"


@either_gold
@pytest.mark.parametrize("key", ["clusters", "predicted_clusters"])
def test_an_answer_that_says_it_has_no_mentions_is_scored(key, reference):
    entry = {**NAMED, "speakers": [["-"] * 9], "ner": [[0, 0, "PER"]], "gold_clusters": INCLUSIVE, key: []}
    assert read(entry, reference) == [[]]


@either_gold
@pytest.mark.parametrize("piece_map", [[], [None] * len(PIECES), PIECES], ids=range(3))
def test_a_map_that_names_no_word_is_refused(piece_map, reference):
    entry = {
        "doc_key": "d1",
        "sentences": [PIECES],
        "subtoken_map": piece_map,
        "clusters": [[[1, 2], [9, 9]]],
    }
    assert "`subtoken_map`" in refusal_of(entry, reference).message


def random_document(rng, name):
    words = [
        rng.choice(["an", "owl", "Zoë", "seventeen", "U.S.", ",", "猫"]) + "s" * (n % 2) for n in range(60)
    ]
    words[0] = name
    spans = {(at, at + rng.randrange(3) * (at % 10 < 8)) for at in rng.sample(range(0, 60, 3), 12)} | {
        (59, 59)
    }
    clusters = [[] for _ in range(4)]
    for span in sorted(spans):
        rng.choice(clusters).append(span)
    return words, sorted(filter(None, clusters))


def as_words(words, clusters):
    return {"sentences": [words], "clusters": clusters}


def as_exclusive(words, clusters):
    return {"cased_words": words, "span_clusters": [[(a, b + 1) for a, b in c] for c in clusters]}


def as_pieces(words, clusters):
    pieces = [
        (n, "##" * bool(at) + w[at : at + 2]) for n, w in enumerate(words) for at in range(0, len(w), 2)
    ]
    owners = [n for n, _ in pieces]
    spans = [[(owners.index(a) + 1, owners.index(b) + owners.count(b)) for a, b in c] for c in clusters]
    segment = ["[CLS]", *(piece for _, piece in pieces), "[SEP]"]
    return {"sentences": [segment], "subtoken_map": [0, *owners, owners[-1]], "predicted_clusters": spans}


def as_characters(words, clusters):
    spans = [
        [(len("".join(f"{w} " for w in words[:a])), len(" ".join(words[: b + 1]))) for a, b in c]
        for c in clusters
    ]
    return {"text": " ".join(words), "clusters": spans}


@pytest.mark.parametrize("dialect", [as_words, as_exclusive, as_pieces, as_characters])
def test_any_annotation_in_any_dialect_reads_as_in_conllu_and_survives_json_lines(dialect):
    for seed in range(15):
        rng = random.Random(seed)
        documents = [random_document(rng, f"Text{n}") for n in range(3)]
        trees = corpus_of([[words[at : at + 10] for at in range(0, 60, 10)] for words, _ in documents])
        entries = [{"doc_key": f"d{n}", **dialect(*document)} for n, document in enumerate(documents, 1)]
        rng.shuffle(entries)
        text, expected = "\n".join(map(json.dumps, entries)), [clusters for _, clusters in documents]
        conllu = read_corpus(checked(text, trees).restored.encode(), "answer.conllu")
        lines = read_gold(write(conllu, Format.JSONL).encode(), "gold.jsonl")
        assert clusters_in(conllu) == clusters_in(lines) == read(text, lines) == expected, seed
