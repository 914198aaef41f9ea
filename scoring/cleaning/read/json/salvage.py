"""Reading documents out of text that is not quite JSON: fenced, one object a line, misquoted or cut off.

Only the known keys and their values are read, so the braces and the chat around them do not matter.
"""

import json
import re
from collections.abc import Iterator

from scoring.cleaning.read.json.budget import Budget
from scoring.cleaning.read.json.keys import CLUSTER_KEYS, END_KEYS, PREDICTED_KEYS, START_KEYS

_KEYS = (
    "doc_id",
    "doc_key",
    "tokens",
    "subtoken_map",
    "clusters_strings",
    *CLUSTER_KEYS,
    *PREDICTED_KEYS,
    r"(?:ends|offsets)(?=.:\s?.(?:inclusive|exclusive|words|pieces|characters))",
)
# Beside `tokens` these are not needed, and may be the keys of something else.
_OTHER_KEYS = ("document_id", "part_id", "sentences", "cased_words", "text")
_KEY, _TOKENS_KEY, _ANY_KEY = (
    re.compile(rf"""(?:["']|[{{,]\s{{0,100}}+)({"|".join(keys)})["']?\s{{0,100}}:""")
    for keys in (_KEYS, ["tokens"], _KEYS + _OTHER_KEYS)
)
_TEXT = re.compile(r'\s*+"((?:[^"\\\n]++|\\.)*+)"')
_OBJECT = re.compile(r"[\s,]*+\{([^{}\[\]]{0,2000}+)\}")
_FIELD = re.compile(r"""\b(\w{1,20}+)["']?\s*+:\s*+(?:["']?([0-9]{1,11})\b["']?\s*+(?:,|$)|"([^"]*+)")""")
# A string is what lies between quotes that stand where a list allows them, so `\"\"\"` and `"5""` are read.
_VALUE = re.compile(
    r"""[\s,]*+(?:(?P<mark>[\[\]()])
    |(?P<quote>["'])(?P<string>(?:[^\\\n]|\\.){0,2000}?)(?P=quote)(?=\s*+(?:[,\]}:]|$)|\s++["'])(?P<key>\s*+:)?
    |(?P<word>[\w.+-]{1,30}+)(?!\s*+:)
    |//[^\n]*)""",
    re.X,
)
# Giving up may follow a search for the end of the longest string, which counts as this many values.
_FAILED_VALUE = 200
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


def salvage(text: str, max_depth: int, budget: Budget) -> Iterator[tuple[int, dict[str, object]]]:
    """Each object that has one of the keys, with the offset of its first key.

    >>> from scoring.limits import Limits
    >>> list(salvage("Sure! {tokens: ['a',]} {'clusters': [[(0, 0), [1, 1", 9, Budget("", 1, Limits())))
    [(7, {'tokens': ['a']}), (25, {'clusters': [[[0, 0], [1, None]]]})]
    """
    entry: dict[str, object] = {}
    start = at = 0
    keys = _KEY if _TOKENS_KEY.search(text) else _ANY_KEY
    while found := keys.search(text, at):
        if entry and (found[1] in entry or "{" in text[at : found.start(1)].rpartition("]")[2]):
            yield start, entry
            entry = {}
        if not entry:
            start = found.start(1)
            budget.objects.spend(1)
        if found[1] == "text" and (whole := _TEXT.match(text, found.end())):
            entry["text"], at = _unescaped(whole[1]), whole.end()
        else:
            entry[found[1]], at = _value(text, found.end(), max_depth, budget)
    if entry:
        yield start, entry


def _value(text: str, at: int, max_depth: int, budget: Budget) -> tuple[object, int]:
    """A value and where it ends. Lists that are left open end at the next key or brace."""
    lists: list[list[object]] = [[]]
    while len(lists) > 1 or not lists[0]:
        budget.values.spend(1)
        if not (found := _VALUE.match(text, at)):
            found = _OBJECT.match(text, at) if len(lists) > 1 else None
            if not found or not (mention := _mention(found[1])):
                budget.values.spend(_FAILED_VALUE)
                break
            budget.values.spend(len(found[1]) // 4)
            lists[-1].append(mention)
            at = found.end()
            continue
        if found["key"]:
            break
        at = found.end()
        if found["mark"] in ("[", "("):
            if len(lists) > max_depth:
                raise RecursionError
            budget.brackets.spend(found["mark"] == "(")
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


def _mention(inside: str) -> dict[str, object] | None:
    """What stands between braces, if it has a start and an end."""
    fields = {
        key: int(number) if number else _unescaped(text) for key, number, text in _FIELD.findall(inside)
    }
    return None if fields.keys().isdisjoint(START_KEYS) or fields.keys().isdisjoint(END_KEYS) else {**fields}


def _unescaped(string: str) -> str:
    try:
        return str(json.loads(f'"{string}"'))
    except ValueError:
        return string.replace("\\'", "'")


def _scalar(word: str) -> object:
    if number := _NUMBER.fullmatch(word):
        return float(word) if number[1] else int(word)
    return None if word in ("null", "None") else word
