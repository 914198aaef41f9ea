import random

import pytest

from scoring.checking.answers import check_answer
from scoring.cleaning.cleaner import clean
from scoring.formats import Format
from scoring.formats.conllu.reader import read_corpus
from scoring.formats.convert import write
from scoring.formats.flat import flatten
from scoring.formats.json_format import write_json
from scoring.formats.plaintext import write_plaintext
from scoring.formats.restore import restore
from scoring.metrics.evaluate import count
from scoring.problems import Refused, Severity
from scoring.sample import gold_files
from tests.scoring.cleaning.small_inputs import corpus_of

AWKWARD = [
    "|",
    "#",
    "##",
    "[",
    "]",
    ",",
    "_",
    "10 000",
    "e1",
    "1",
    ".",
    '"',
    "the",
    "The",
    "él",
    "el",
    "书",
    "a|b",
]
FRAGMENTS = [
    *'|[],#{}":\\ \n\t',
    "##",
    "[e1",
    "e2]",
    "|[e3]",
    " ##|[e1] ",
    "\u200f",
    "\xa0",
    "null",
    "-1",
    "<think>",
]
FLAT = [Format.TEXT, Format.JSON]


def edited(text, rng):
    for _ in range(rng.choice([1, 2, 5, 20])):
        start = rng.randrange(len(text) + 1)
        stop = start + rng.choice([0, 1, 1, 4, 30, 200])
        elsewhere = rng.randrange(len(text) + 1)
        middles = ["", rng.choice(FRAGMENTS), text[start:stop] * 3, text[elsewhere : elsewhere + 40]]
        text = text[:start] + rng.choice(middles) + text[stop:]
    return text


def awkward_pair(rng):
    """An input full of words that look like syntax, and a well-formed answer as lines of tokens."""
    documents, lines = [], []
    for _ in range(rng.randint(1, 4)):
        sentences = [rng.choices(AWKWARD, k=rng.randint(0, 9)) for _ in range(rng.randint(1, 3))]
        tokens = []
        for sentence in sentences:
            sentence.insert(rng.randint(0, len(sentence)), "word")
            tags = [[] for _ in sentence]
            spans = {tuple(sorted(rng.choices(range(len(sentence)), k=2))) for _ in range(3)}
            for entity, (first, last) in enumerate(sorted(spans), 1):
                tags[first].append(f"[e{entity}" + "]" * (first == last))
                tags[last] += [f"e{entity}]"] * (first < last)
            for form, own in zip(sentence, tags, strict=True):
                tokens.append(form.replace(" ", "_") + "|" * bool(own) + ",".join(sorted(own)))
                tokens += ["##|[e9]"] * (rng.random() < 0.1)
        documents.append(sentences)
        lines.append(" ".join(tokens) + "\n")
    return corpus_of(documents), "".join(lines)


def test_well_formed_text_of_awkward_words_passes_unchanged():
    for seed in range(300):
        reference, text = awkward_pair(random.Random(seed))
        result = clean(text, "answer.txt", Format.TEXT, reference)
        assert (write_plaintext(result.documents), result.problems) == (text, ()), seed


@pytest.mark.parametrize("format", FLAT)
def test_cleaning_yields_the_inputs_words_and_is_idempotent(format):
    writer = write_plaintext if format is Format.TEXT else write_json
    accepted = 0
    for seed in range(400):
        rng = random.Random(seed)
        reference, text = awkward_pair(rng)
        damaged = edited(writer(clean(text, "answer", Format.TEXT, reference).documents), rng)
        try:
            once = clean(damaged, "answer", format, reference)
        except Refused:
            continue
        accepted += 1
        for flat, document in zip(once.documents, reference.documents, strict=True):
            words = tuple(token for i, token in enumerate(flat.tokens) if i not in flat.zeros)
            assert words == flatten(document).tokens, seed
        assert 0 <= once.touched <= 1
        assert {repair.kind for repair in once.repairs} <= {problem.code for problem in once.problems}
        twice = clean(writer(once.documents), "answer", format, reference)
        assert (writer(twice.documents), twice.repairs) == (writer(once.documents), ()), seed
        assert not read_corpus(restore(damaged, "answer", format, reference).conllu.encode(), "r").problems
    assert accepted > 150


@pytest.mark.parametrize("format", list(Format))
def test_random_edits_give_a_score_or_a_refusal(format):
    scored = 0
    for name, data in gold_files().items():
        gold = read_corpus(data, name)
        reference = read_corpus(write(gold, Format.CONLLU, blind=True, zeros=False).encode(), name)
        text = write(gold, format)
        for seed in range(30):
            answer = edited(text, random.Random(seed)).encode()
            checked = check_answer(answer, f"answer{format.extension}", reference)
            refused = any(problem.severity is Severity.ERROR for problem in checked.problems)
            assert refused == (checked.corpus is None), (name, seed)
            if checked.corpus:
                assert 0 <= count(gold, checked.corpus).scores()["head"].conll <= 100
                scored += 1
    assert scored
