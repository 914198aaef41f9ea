"""The quick ways of reading CoNLL-U give exactly what reading line by line and bracket by bracket gives."""

import random
from collections import Counter

import pytest

from scoring import Refused, check_answer, read_corpus
from scoring.checking import annotation
from scoring.formats.conllu import bulk, sentences
from scoring.formats.conllu.plain_brackets import PlainBrackets
from scoring.limits import Limits
from tests.scoring.random_corpora import conllu, random_pair

PIECES = [
    *"\t\n |#()-._=019é\x01",
    *[
        "\n\n",
        "e\u0301",
        "😀",
        "Entity=",
        "Entity=(e1--1)",
        "|Entity=(e9--1",
        "|Entity=e9)",
        "|(e1",
        "entity",
    ],
    *[
        "Entity:(e1)",
        "\t(e1--1)",
        "[1/2]",
        "--0",
        "--99",
        "-x-",
        "(e7)",
        "(e7",
        "e7)",
        "(e7-a)",
        "(e7-a-1-b-c)",
    ],
    *["|SpaceAfter=No", "\n# newdoc id = x", "\n# sent_id = y"],
]
IDS = ["1", "2", "01", "1-2", "2-3", "3-4", "0.1", "1.1", "1.10", "2.0", "9.1", "1000", "", "x"]
HEADERS = ["eid", "eid-head", "etype-eid-head", "GRP-etype-other-head", "eid-etype"]


def damaged(text, rng):
    for _ in range(rng.choice([0, 1, 1, 1, 2, 3])):
        lines = text.split("\n")
        at = rng.randrange(len(lines))
        line, kind = lines[at], rng.randrange(9)
        place = rng.randint(0 if kind % 2 else line.rfind("\t") + 1, len(line))
        if kind < 3:
            lines[at] = line[:place] + rng.choice(PIECES) + line[place:]
        elif kind < 5:
            lines[at] = line[:place] + line[place + rng.randint(1, 3) :]
        elif kind == 5:
            lines[at : at + 1] = [line] * rng.choice([0, 2])
        elif kind == 6:
            lines.insert(at, rng.choice(IDS) + "\t_" * 7 + rng.choice(["\t1:a\t_", "\t99:a\tEntity=(e1--1)"]))
        elif kind == 7:
            lines = [each.replace("eid-etype-head-other", HEADERS[at % len(HEADERS)]) for each in lines]
        else:
            lines = [each for each in lines if each[:1] != "#"] if at % 2 else lines[: at + 1]
        text = "\n".join(lines)
    return text.encode()


def outcomes(data, reference, limits):
    try:
        as_gold = read_corpus(data, "a.conllu", limits=limits)
    except Refused as refused:
        as_gold = refused.problems
    return as_gold, check_answer(data, "a.conllu", reference, limits=limits)


@pytest.mark.parametrize("first_seed", range(0, 1200, 400))
def test_every_mention_problem_and_line_is_the_same(monkeypatch, first_seed):
    taken = Counter()

    def counted(name, function):
        def call(*arguments):
            result = function(*arguments)
            taken[name, result is not None] += 1
            return result

        return call

    for seed in range(first_seed, first_seed + 400):
        rng = random.Random(seed)
        gold, answer = random_pair(seed, most_empties=rng.choice([0, 3, 3, 12]))
        reference, data = read_corpus(conllu(gold), "gold"), damaged(conllu(answer).decode(), rng)
        limits = rng.choice(
            [Limits(), Limits(), Limits(max_mentions_per_word=3), Limits(max_sentence_length=400)]
        )
        with monkeypatch.context() as patch:
            patch.setattr(sentences, "_WORTH_SCANNING", 1)
            patch.setattr(bulk, "_PIECE", rng.choice([150, 100_000]))
            patch.setattr(sentences, "_read_in_bulk", counted("lines", sentences._read_in_bulk))
            patch.setattr(PlainBrackets, "read", counted("brackets", PlainBrackets.read))
            quick = outcomes(data, reference, limits)
        with monkeypatch.context() as patch:
            patch.setattr(sentences, "_read_in_bulk", lambda *_: None)
            patch.setattr(PlainBrackets, "read", lambda *_: None)
            patch.setattr(annotation, "_all_hang_on_words", lambda _: False)
            patch.setattr(annotation, "_hangs_together", lambda *_: False)
            assert quick == outcomes(data, reference, limits), seed
    assert len(taken) == 4
    assert min(taken.values()) > 100
