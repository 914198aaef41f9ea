"""Answers to the sample corpus from a model that never stopped writing."""

import json
from collections.abc import Callable

import scoring
from scoring import sample
from scoring.formats import Format
from scoring.formats.convert import write


def _entries(gold: scoring.Corpus) -> str:
    return json.dumps([{"doc_id": gold.documents[0].id}] * 30_000)


def _tags(gold: scoring.Corpus) -> str:
    first, rest = write(gold, Format.TEXT, blind=True, zeros=False).split(" ", 1)
    return f"{first}|{','.join(['[e1]'] * 2_000_000)} {rest}"


def _phrase(gold: scoring.Corpus) -> str:
    text = write(gold, Format.TEXT).rstrip()
    return text + f" {' '.join(text.split()[-5:])}" * 2000


def _documents(gold: scoring.Corpus) -> str:
    return write(gold, Format.CONLLU) * 200


_LOOPS: list[tuple[Format, Callable[[scoring.Corpus], str]]] = [
    (Format.JSON, _entries),
    (Format.TEXT, _tags),
    (Format.TEXT, _phrase),
    (Format.CONLLU, _documents),
]


def looping_answers() -> list[dict[str, str]]:
    """For each kind of loop, an answer's files by name."""
    golds = {name: scoring.read_corpus(data, name) for name, data in sample.gold_files().items()}
    return [
        {name.replace(".conllu", format.extension): loop(gold) for name, gold in golds.items()}
        for format, loop in _LOOPS
    ]
