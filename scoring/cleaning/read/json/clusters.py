"""Which key of a JSON file holds its clusters, and the mentions under it as they were written."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from scoring.cleaning.read.json.budget import Budget
from scoring.cleaning.read.json.entries import is_clusters
from scoring.cleaning.read.json.keys import (
    CLUSTER_KEYS,
    END_KEYS,
    GOLD_KEYS,
    HEAD_KEY,
    NAME_KEYS,
    OWN_KEY,
    PREDICTED_KEYS,
    START_KEYS,
    STRING_KEYS,
    WORD_KEYS,
    Entry,
    first_of,
)
from scoring.cleaning.read.json.names import name_of
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.tokens import Trust
from scoring.problems import quote, refusal

Entries = Sequence[tuple[int, Entry]]

_LIKE_PREDICTED = re.compile(r"^predictions?$|(pred|sys).{0,20}cluster|cluster.{0,20}(pred|sys)", re.I)
# These tell of a prediction only as a whole name, and where the value has the shape of clusters.
_MADE = re.compile(r"^((model|system)_)?(preds?|predicted|sys|system|outputs?|response|hypothesis)$", re.I)
_NOT_PREDICTED = re.compile(r"gold|head|char|sub_?(token|word)", re.I)
_LIKE_ANNOTATION = re.compile(r"coref|cluster|chain|entit|mention|anteced|predict", re.I)
_KNOWN = frozenset((*NAME_KEYS, *WORD_KEYS, *GOLD_KEYS, *PREDICTED_KEYS))
# In JSON that had to be salvaged: a key before nested lists of numbers, or one with a telling name.
_UNREAD = re.compile(
    rf"""["']((?=\w*?(?:{_LIKE_ANNOTATION.pattern}))\w{{1,40}}+(?=["']\s*+:\s*+[\[{{]\s*+[^\]}}])"""
    r"""|\w{1,40}+(?=["']\s*+:(?:\s*+\[){3}\s*+[0-9]))""".replace(r"\w*?", r"\w{0,40}?")
)
_HOW = "Write them under `predicted_clusters`, as in [[[0, 1], [5, 5]], [[2, 3], [7, 7]]]."


class Mention(NamedTuple):
    """A mention's two numbers, whatever they count. One that is no whole number is None."""

    start: int | None
    end: int | None
    trust: Trust
    written: object
    text: object = None  # its words, if the file spells them out


def is_own_format(entry: Entry) -> bool:
    """Whether an object is in the 2026 edition's format or near it, where doubts are only warnings."""
    return "doc_id" in entry or "tokens" in entry


def keys_to_read(entries: Entries, log: Log, *, gold: bool) -> Sequence[str]:
    """The keys that may hold this file's clusters, the preferred one first. Raises Refused."""
    present = {key: line for line, entry in reversed(entries) for key in entry}
    if gold:
        if present.keys() & GOLD_KEYS and (key := next((k for k in PREDICTED_KEYS if k in present), None)):
            message = (
                f"The file is read as gold, so `{key}` is not read. To use it, give the file as an answer."
            )
            log.findings.warn("unread-prediction", present[key], message)
        return GOLD_KEYS if present.keys() & GOLD_KEYS else PREDICTED_KEYS
    # Where any object has a prediction, one without it must not be scored on its gold.
    if present.keys() & PREDICTED_KEYS:
        return PREDICTED_KEYS
    shaped = {key for _, entry in entries for key in entry if is_clusters(entry[key])}
    named = (key for key in present if _LIKE_PREDICTED.search(key) or (key in shaped and _MADE.search(key)))
    if not (alike := list(named)):
        _warn_of_other_clusters(entries, shaped, log)
        return CLUSTER_KEYS
    shaped.intersection_update(alike)
    others = any(entry.get(key) for _, entry in entries for key in CLUSTER_KEYS)
    if len(shaped) == 1 and not (others and all(is_own_format(entry) for _, entry in entries)):
        (key,) = shaped
        log.add(Kind.JSON_SHAPE, present[key], f'"{key}"', '"predicted_clusters"')
        return [key]
    message = (
        f"The key {quote(alike[0])} looks like a prediction, but is not read. If the other clusters are "
        "gold, the score is wrong. Name the system's clusters `predicted_clusters`."
    )
    if others and not all(is_own_format(entry) for _, entry in entries):
        raise refusal("unread-prediction", log.findings.file, message, present[alike[0]])
    log.findings.warn("unread-prediction", present[alike[0]], message)
    return CLUSTER_KEYS


def _warn_of_other_clusters(entries: Entries, shaped: set[str], log: Log) -> None:
    """Clusters under an unknown key may be the prediction, and then gold would be scored against itself."""
    unknown = {key for key in shaped - _KNOWN if not _NOT_PREDICTED.search(key)}
    for line, entry in entries if unknown else ():
        read = first_of(entry, CLUSTER_KEYS)
        if read and (key := next((k for k in entry if k in unknown and entry[k] != entry[read]), None)):
            message = (
                f"The key {quote(key)} holds other clusters than `{read}`, and is not read. If `{read}` is "
                "gold, the score is wrong. Name the system's clusters `predicted_clusters`."
            )
            log.findings.warn("unread-prediction", line, message)
            return


def keys_to_convert(entries: Entries, log: Log) -> Sequence[str]:
    """Those of an answer, with a warning if gold stands beside it. Raises Refused."""
    keys = keys_to_read(entries, log, gold=False)
    present = {key: line for line, entry in reversed(entries) for key in entry if entry[key] is not None}
    own, gold = first_of(present, keys), first_of(present, GOLD_KEYS)
    if own and gold and own != gold:
        message = f"The file has `{own}` beside `{gold}`, and `{own}` is written. `--gold` writes the other."
        log.findings.warn("lost-in-conversion", present[gold], message)
    return keys if own else GOLD_KEYS


def refuse_if_unread(entries: Entries, keys: Sequence[str], salvaged: str, file: str) -> None:
    """For a file that gave no mention: raises Refused if it seems to hold some all the same."""
    for line, entry in entries:
        read = first_of(entry, keys)
        for key, value in entry.items():
            if not _has_content(value):
                continue
            if key == read:
                found = f"found none that is usable in {quote(key)}: {quote(json.dumps(value))}"
            elif key in _KNOWN or "gold" in key or (read and read not in CLUSTER_KEYS):
                continue
            elif is_clusters(value) or (_LIKE_ANNOTATION.search(key) and (not read or _is_nested(value))):
                found = f"found only the key {quote(key)}, which is not read"
            elif not read and key != "speakers" and _is_nested(value) and not entry.keys() & keys:
                found = f"found no key for them, and {quote(key)} is not read"
            else:
                continue
            message = f"Expected mentions as offsets within their document, {found}. {_HOW}"
            raise refusal("unread-annotation", file, message, line)
    for unread in _UNREAD.finditer(salvaged):
        if unread[1] not in _KNOWN and keys is CLUSTER_KEYS:
            message = (
                f"Expected mentions as offsets, found only the key {quote(unread[1])}, which is not read."
            )
            raise refusal("unread-annotation", file, f"{message} {_HOW}")


def _has_content(value: object) -> bool:
    if isinstance(value, list | dict):
        return any(map(_has_content, value.values() if isinstance(value, dict) else value))
    return value is not None and value != ""


def _is_nested(value: object) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(isinstance(item, list | dict) for item in items)


def clusters_of(entry: Entry, key: str, line: int, log: Log, budget: Budget) -> list[list[Mention]]:
    """The clusters under this key. Raises Refused if the file has too many."""
    clusters = entry.get(key)
    if (
        clusters is not None
        and key != OWN_KEY
        and key in _KNOWN
        and is_own_format(entry)
        and "doc_key" not in entry
    ):
        log.add(Kind.JSON_SHAPE, line, f'"{key}"', f'"{OWN_KEY}"')
    if isinstance(clusters, dict):
        log.add(Kind.JSON_SHAPE, line, "clusters by name", "a list of clusters")
        clusters = list(clusters.values())
    only_texts = key in CLUSTER_KEYS and not clusters and entry.get("clusters_text_mentions")
    if only_texts or not isinstance(clusters, list):
        name = name_of(entry)
        log.add(Kind.NO_CLUSTERS, line, name or "a document without an id")
        lack = "no list of clusters" if key in CLUSTER_KEYS else f"no list in `{key}`"
        lack = "only `clusters_text_mentions`, which is not read" if only_texts else lack
        log.warn(Kind.NO_CLUSTERS, line, f"The document {quote(name)} has {lack}, and counts as unannotated.")
        return []
    strings = entry.get(STRING_KEYS.get(key, ""))
    strings = strings if isinstance(strings, list) and len(strings) == len(clusters) else None
    # No mention has three numbers, so such a cluster shows that each number is a word.
    lists = [cluster for cluster in clusters if isinstance(cluster, list)]
    of_words = key == HEAD_KEY or (
        key != OWN_KEY
        and "doc_id" not in entry
        and all(type(word) is int for cluster in lists for word in cluster)
        and any(len(cluster) > (0 if log.reading.heads_only else 2) for cluster in lists)
    )
    found = []
    for index, cluster in enumerate(clusters):
        if isinstance(cluster, dict) and isinstance(cluster.get("mentions"), list):
            log.add(Kind.JSON_SHAPE, line, '{"mentions": […]}', "a list of mentions")
            cluster = cluster["mentions"]
        mentions, trust = cluster if isinstance(cluster, list) else [cluster], Trust.AS_WRITTEN
        budget.mentions.spend(1 + len(mentions))
        if of_words:
            log.add(Kind.JSON_SHAPE, line, f'"{key}"', "mentions of one word, for --heads-only")
            mentions = [[word, word] if isinstance(word, int) else word for word in mentions]
        elif len(mentions) == 2 and all(isinstance(end, int) for end in mentions):
            log.add(Kind.JSON_SHAPE, line, json.dumps(mentions), json.dumps([mentions]))
            mentions, trust = [mentions], Trust.RESPELT
        texts = strings[index] if strings else None
        if not (isinstance(texts, list) and len(texts) == len(mentions)):
            texts = [None] * len(mentions)
        found.append([_mention(m, trust, text, line, log) for m, text in zip(mentions, texts, strict=True)])
    return found


def _mention(written: object, trust: Trust, text: object, line: int, log: Log) -> Mention:
    if isinstance(written, list) and 1 <= len(written) <= 2:
        return Mention(
            whole_number(written[0]), whole_number(written[1]) if written[1:] else None, trust, written, text
        )
    if not isinstance(written, dict):
        return Mention(None, None, trust, written)
    start, end = (whole_number(written.get(first_of(written, keys))) for keys in (START_KEYS, END_KEYS))
    if start is not None and end is not None:
        log.count(Kind.JSON_SHAPE, line, lambda: (json.dumps(written), f"[{start}, {end}]"), 1)
    return Mention(start, end, trust, written, written.get("text", text))


def whole_number(end: object) -> int | None:
    """Also `"3"` and `3.0`, as models and data frames write it."""
    if isinstance(end, str):
        return int(end) if end.isdecimal() and len(end) < 12 else None
    return int(end) if type(end) is int or (type(end) is float and end.is_integer()) else None
