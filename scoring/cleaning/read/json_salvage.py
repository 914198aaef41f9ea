"""Reading documents out of text that is not quite JSON: fenced, one object a line, misquoted or cut off.

Only the known keys and their values are read, so the braces and the chat around them do not matter.
"""

import json
import re
from collections.abc import Iterator

# Many systems add their prediction to a copy of the data, whose other clusters are then gold.
PREDICTED_KEYS = ("predicted_clusters", "predicted_clusters_token_offsets", "pred_clusters")
CLUSTER_KEYS = ("clusters_token_offsets", "clusters")
KEYS = ("doc_id", "tokens", *CLUSTER_KEYS, *PREDICTED_KEYS)

_KEY = re.compile(rf"""(?:["']|[{{,]\s{{0,100}}+)({"|".join(KEYS)})["']?\s{{0,100}}:""")
# A string is what lies between quotes that stand where a list allows them, so `\"\"\"` and `"5""` are read.
_VALUE = re.compile(
    r"""[\s,]*+(?:(?P<mark>[\[\]()])
    |(?P<quote>["'])(?P<string>(?:[^\\\n]|\\.){0,2000}?)(?P=quote)(?=\s*+(?:[,\]}:]|$)|\s++["'])(?P<key>\s*+:)?
    |(?P<word>[\w.+-]{1,30}+)(?!\s*+:)
    |//[^\n]*)""",
    re.X,
)
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


def salvage(text: str, max_depth: int) -> Iterator[tuple[int, dict[str, object]]]:
    """Each object that has one of the keys, with the offset of its first key.

    >>> list(salvage("Sure! {tokens: ['a',]} {'clusters': [[(0, 0), [1, 1", max_depth=9))
    [(7, {'tokens': ['a']}), (25, {'clusters': [[[0, 0], [1, None]]]})]
    """
    entry: dict[str, object] = {}
    start = at = 0
    while found := _KEY.search(text, at):
        if entry and (found[1] in entry or "{" in text[at : found.start(1)].rpartition("]")[2]):
            yield start, entry
            entry = {}
        if not entry:
            start = found.start(1)
        entry[found[1]], at = _value(text, found.end(), max_depth)
    if entry:
        yield start, entry


def _value(text: str, at: int, max_depth: int) -> tuple[object, int]:
    """A value and where it ends. Lists that are left open end at the next key or brace."""
    lists: list[list[object]] = [[]]
    while (len(lists) > 1 or not lists[0]) and (found := _VALUE.match(text, at)) and not found["key"]:
        at = found.end()
        if found["mark"] in ("[", "("):
            if len(lists) > max_depth:
                raise RecursionError
            lists.append([])
            lists[-2].append(lists[-1])
        elif found["mark"]:
            if len(lists) == 1:
                break
            lists.pop()
        elif found["quote"]:
            lists[-1].append(_unescaped(found["string"]))
        elif word := found["word"]:
            lists[-1].append(_scalar(word))
    if len(lists) > 3:
        # The last number of a pair that was cut off may have lost digits.
        lists[-1][:] = [*lists[-1][:1], None] if len(lists[-1]) > 1 else [None]
    return (lists[0][0] if lists[0] else None), at


def _unescaped(string: str) -> str:
    try:
        return str(json.loads(f'"{string}"'))
    except ValueError:
        return string.replace("\\'", "'")


def _scalar(word: str) -> object:
    if number := _NUMBER.fullmatch(word):
        return float(word) if number[1] else int(word)
    return None if word in ("null", "None") else word
