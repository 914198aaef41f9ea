"""From the text of a JSON or JSON Lines file to its documents' objects."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise

from scoring.cleaning.read.json.budget import Budget
from scoring.cleaning.read.json.keys import CLUSTER_KEYS, PREDICTED_KEYS, Entry
from scoring.cleaning.read.json.salvage import salvage
from scoring.cleaning.repairs import Kind, Log
from scoring.limits import Limits
from scoring.problems import refusal

_SURE_KEYS = frozenset(("doc_id", "tokens", *CLUSTER_KEYS, *PREDICTED_KEYS))
# An object that wraps the documents may have these too.
_LIKELY_KEYS = frozenset(("doc_key", "document_id", "sentences", "cased_words"))
_TOKENS_KEY = re.compile(r'"(?:tokens|sentences|cased_words)"\s{0,100}:')
_SPACE = re.compile(r"[ \t\n\r]*")
_DECODER = json.JSONDecoder()


def read_entries(
    text: str, log: Log, limits: Limits, budget: Budget, tidied: Callable[[str], str] | None
) -> list[tuple[int, Entry]]:
    """The documents' objects, each with its line. Raises Refused.

    `tidied` takes a model's reasoning out of invalid JSON, which is then salvaged. None refuses it.
    """
    budget.brackets.spend(text.count("[") + text.count("{"))
    budget.values.spend(text.count(",") + text.count('":'))
    found: list[tuple[int, Entry]]
    try:
        try:
            values = list(_values(text, budget))
        except ValueError as error:
            line, at = (error.lineno, error.pos) if isinstance(error, json.JSONDecodeError) else (1, 0)
            if tidied is None:
                message = f"Expected JSON or JSON Lines, found a fault: {error}. Write the file again."
                raise refusal("json-syntax", log.findings.file, message, line) from None
            log.add(Kind.JSON_SYNTAX, line, text[max(at - 30, 0) : at + 30])
            text, budget.values.used = tidied(text), 0
            found = list(salvage(text, limits.max_json_depth, budget))
        else:
            found = _documents(text, values, log, limits.max_json_depth, budget)
    except RecursionError:
        raise refusal(
            "json-too-deep",
            log.findings.file,
            f"Expected a list of documents, found JSON nested over {limits.max_json_depth} levels deep. "
            "See that this is the right file.",
        ) from None
    budget.keys.spend(sum(len(entry) for _, entry in found))
    budget.characters.spend(sum(len(key) for _, entry in found for key in entry))
    starts = [0, *(start for start, _ in found)]
    newlines = accumulate(text.count("\n", start, end) for start, end in pairwise(starts))
    return [(before + 1, entry) for before, (_, entry) in zip(newlines, found, strict=True)]


def _values(text: str, budget: Budget) -> Iterator[tuple[int, object]]:
    """Each value with its offset. coref-hoi writes no line ends between them."""
    at, count = 0, 0
    while (at := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]  # it always matches
        value, end = _DECODER.raw_decode(text, at)
        if (count := count + 1) > budget.objects.left:
            budget.objects.spend(count)
        yield at, value
        at = end


def _documents(
    text: str, values: list[tuple[int, object]], log: Log, depth: int, budget: Budget
) -> list[tuple[int, Entry]]:
    found = [(start, entry) for start, value in values for entry in _objects(value, depth)]
    listed = values[0][1] if len(values) == 1 and isinstance(values[0][1], list) else [v for _, v in values]
    if not found and (by_name := _by_name(listed)):
        found = [(0, entry) for entry in by_name]
    elif not found and listed and all(isinstance(value, dict) and "text" in value for value in listed):
        found = [(0, entry) for entry in listed if isinstance(entry, dict)]
    elif [entry for _, entry in found] != listed:
        log.add(Kind.JSON_SHAPE, None, text.lstrip()[:100])
    budget.objects.spend(len(found))
    if len(values) == 1 and len(starts := [key.start() for key in _TOKENS_KEY.finditer(text)]) == len(found):
        return [(start, entry) for start, (_, entry) in zip(starts, found, strict=True)]
    return found


def _objects(value: object, depth: int, *, wanted: bool = True) -> list[Entry]:
    """The objects that have a document's keys, however they are wrapped. Checks the depth on its way."""
    if not isinstance(value, list | dict):
        return []
    if depth == 0:
        raise RecursionError
    sure = isinstance(value, dict) and not _SURE_KEYS.isdisjoint(value)
    inner: list[Entry] = []
    items = value.values() if isinstance(value, dict) else value
    if not {list, dict}.isdisjoint(map(type, items)):
        for item in items:
            inner += _objects(item, depth - 1, wanted=wanted and not sure)
    if wanted and isinstance(value, dict) and (sure or not (inner or _LIKELY_KEYS.isdisjoint(value))):
        return [value]
    return inner


def is_clusters(value: object) -> bool:
    """Whether a value begins as a list of clusters of [start, end] pairs does."""
    if not isinstance(value, list):
        return False
    pair = next((cluster[0] for cluster in value if isinstance(cluster, list) and cluster), None)
    return isinstance(pair, list) and len(pair) == 2 and all(type(end) is int for end in pair)


def _by_name(values: list[object]) -> list[Entry]:
    """Clusters by the documents' names. In s2e-coref's `preds.jsonl`, a second line has the word pieces.

    >>> _by_name([{"d": [[[1, 2]]]}, {"d": [0, 0, 0]}])
    [{'doc_key': 'd', 'clusters': [[[1, 2]]], 'subtoken_map': [0, 0, 0]}]
    """
    tables = [value for value in values if isinstance(value, dict)]
    if len(tables) != len(values) or len(tables) not in (1, 2) or tables[0].keys() != tables[-1].keys():
        return []
    clusters, *maps = tables
    if not any(clusters.values()) or not all(own == [] or is_clusters(own) for own in clusters.values()):
        return []
    return [
        {"doc_key": name, "clusters": own} | ({"subtoken_map": maps[0][name]} if maps else {})
        for name, own in clusters.items()
    ]
