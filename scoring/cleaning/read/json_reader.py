"""From a JSON answer to lines of tokens, one for each document, with its offsets turned into tags."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

from scoring.cleaning.read.json_parts import Offsets, Part, lines_of
from scoring.cleaning.read.json_salvage import CLUSTER_KEYS, KEYS, PREDICTED_KEYS, salvage
from scoring.cleaning.read.offsets import count_skipped_zeros, report_odd_offsets
from scoring.cleaning.read.plaintext_reader import without_reasoning
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.tokens import Trust, Written
from scoring.corpus.flat import written_form
from scoring.limits import Limits
from scoring.problems import quote, refusal

Entry = Mapping[str, object]

_TOKENS_KEY = re.compile(r'"tokens"\s{0,100}:')
_LIKE_PREDICTED = re.compile(r"^predictions?$|(pred|sys).{0,20}cluster|cluster.{0,20}(pred|sys)", re.I)
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_json(text: str, source: Source, log: Log, limits: Limits) -> Written:
    try:
        entries = _entries(text, source, log, limits)
    except RecursionError:
        raise refusal(
            "json-too-deep",
            log.findings.file,
            f"Expected a list of documents, found JSON nested over {limits.max_json_depth} levels deep. "
            "See that this is the right file.",
        ) from None
    # Ids settle the order, which matters for documents with the same words. The words still decide.
    order = {name: index for index, name in enumerate(source.ids)}
    if len(order) == len(source.ids) and all(_name(entry) in order for _, entry in entries):
        for (_, earlier), (line, later) in pairwise(entries):
            if order[_name(later)] < order[_name(earlier)]:
                names = _name(earlier), _name(later)
                log.add(Kind.REORDERED_DOCUMENT, line, ", ".join(names), ", ".join(names[::-1]))
        entries.sort(key=lambda pair: order[_name(pair[1])])
    # Where any object has a prediction, one without it must not be scored on its gold.
    predicted = any(key in entry for _, entry in entries for key in PREDICTED_KEYS)
    unread = ((line, key) for line, entry in entries for key in entry if _LIKE_PREDICTED.search(key))
    if not predicted and (found := next(unread, None)):
        log.findings.warn(
            "unread-prediction",
            found[0],
            f"The key {quote(found[1])} looks like a prediction, but is not read. If the other clusters are "
            "gold, the score is wrong. Name the system's clusters `predicted_clusters`.",
        )
    parts = []
    for line, entry in entries:
        forms = _forms(entry, order.get(_name(entry)), source, line, log)
        clusters = _clusters(entry, PREDICTED_KEYS if predicted else CLUSTER_KEYS, len(forms), line, log)
        parts.append(Part(line, _name(entry), forms, list(clusters)))
    count_skipped_zeros(parts, source, log)
    report_odd_offsets(parts, log.findings)
    return lines_of(parts, source, log)


def _name(entry: Entry) -> str:
    name = entry.get("doc_id")
    return str(name) if isinstance(name, str | int) else ""


def _entries(text: str, source: Source, log: Log, limits: Limits) -> list[tuple[int, Entry]]:
    """The documents' objects, each with its line."""
    try:
        value = json.loads(text)
    except ValueError as error:
        line, at = (error.lineno, error.pos) if isinstance(error, json.JSONDecodeError) else (1, 0)
        log.add(Kind.JSON_SYNTAX, line, text[max(at - 30, 0) : at + 30])
        text = without_reasoning(text, source, log)
        found = dict(salvage(text, limits.max_json_depth))
        starts, entries = list(found), list[Entry](found.values())
    else:
        entries = list(_objects(value, limits.max_json_depth))
        if entries != value:
            log.add(Kind.JSON_SHAPE, None, text.lstrip()[:100])
        starts = [key.start() for key in _TOKENS_KEY.finditer(text)]
        starts = starts if len(starts) == len(entries) else [0] * len(entries)
    newlines = accumulate(text.count("\n", start, end) for start, end in pairwise([0, *starts]))
    return [(before + 1, entry) for before, entry in zip(newlines, entries, strict=True)]


def _objects(value: object, depth: int, *, wanted: bool = True) -> Iterator[Entry]:
    """The objects that have a document's keys, however they are wrapped. Checks the depth on its way."""
    if isinstance(value, dict):
        if wanted and any(key in value for key in KEYS):
            yield value
            wanted = False
        value = list(value.values())
    if isinstance(value, list):
        if depth == 0:
            raise RecursionError
        for item in value:
            if isinstance(item, list | dict):
                yield from _objects(item, depth - 1, wanted=wanted)


def _forms(entry: Entry, document: int | None, source: Source, line: int, log: Log) -> list[str]:
    tokens = entry.get("tokens")
    if isinstance(tokens, str):
        log.add(Kind.JSON_SHAPE, line, f'"tokens": "{tokens[:100]}"', "a list of tokens")
        tokens = tokens.split()
    if isinstance(tokens, list):
        if tokens and all(isinstance(sentence, list) for sentence in tokens):
            log.add(Kind.JSON_SHAPE, line, "tokens by sentence", "one list of tokens")
            tokens = [token for sentence in tokens for token in sentence]
        return [_form(token) for token in tokens]
    if document is None or not any(entry.get(key) for key in KEYS[2:]):
        return []
    log.add(Kind.JSON_SHAPE, line, f"{source.ids[document]} without tokens", "the input's words")
    return [source.words[word] for word in source.documents[document]]


def _form(token: object) -> str:
    """Whatever stands in the list is a token, since the offsets count it."""
    return written_form(_SURROGATE.sub("\ufffd", token)) if isinstance(token, str) else json.dumps(token)


def _clusters(entry: Entry, keys: Sequence[str], length: int, line: int, log: Log) -> Iterator[list[Offsets]]:
    """The clusters under the first of these keys that is not null, for an object of `length` tokens.

    Input:   Ann saw her son
    Answer:  {"tokens": "Ann saw her son", "clusters": {"Ann": [["0", 0], [2, 99]], "son": [3, 2]}}
    Cleaned: Ann|[e1] saw her|[e1],[e2 son|e2]
    """
    key = next((key for key in keys if entry.get(key) is not None), keys[0])
    clusters = entry.get(key)
    if clusters is not None and key != CLUSTER_KEYS[0]:
        log.add(Kind.JSON_SHAPE, line, f'"{key}"', '"clusters_token_offsets"')
    if isinstance(clusters, dict):
        log.add(Kind.JSON_SHAPE, line, "clusters by name", "a list of clusters")
        clusters = list(clusters.values())
    only_texts = key in CLUSTER_KEYS and not clusters and entry.get("clusters_text_mentions")
    if only_texts or not isinstance(clusters, list):
        log.add(Kind.NO_CLUSTERS, line, _name(entry) or "a document without an id")
        lack = "no list of clusters" if key in CLUSTER_KEYS else f"no list in `{key}`"
        lack = "only `clusters_text_mentions`, which is not read" if only_texts else lack
        finding = f"The document {quote(_name(entry))} has {lack}, and counts as unannotated."
        log.warn(Kind.NO_CLUSTERS, line, finding)
        return
    for cluster in clusters:
        mentions = cluster if isinstance(cluster, list) else [cluster]
        trust = Trust.AS_WRITTEN
        if len(mentions) == 2 and all(isinstance(end, int) for end in mentions):
            log.add(Kind.JSON_SHAPE, line, json.dumps(mentions), json.dumps([mentions]))
            mentions, trust = [mentions], Trust.RESPELT
        yield [span for mention in mentions if (span := _span(mention, trust, length, line, log))]


def _span(mention: object, trust: Trust, length: int, line: int, log: Log) -> Offsets | None:
    ends = [_offset(end) for end in mention] if isinstance(mention, list) and len(mention) <= 2 else []
    valid = [end for end in ends if end is not None and 0 <= end < length]
    if len(valid) < 2:
        log.add(Kind.BAD_OFFSETS, line, json.dumps(mention), json.dumps(valid * 2) if valid else "")
        trust = Trust.GUESSED
    elif valid[0] > valid[1]:
        log.add(Kind.REVERSED_OFFSETS, line, json.dumps(mention), json.dumps(valid[::-1]))
        trust = Trust.RESPELT
    return Offsets(min(valid), max(valid), trust) if valid else None


def _offset(end: object) -> int | None:
    if isinstance(end, str):
        return int(end) if end.isdecimal() and len(end) < 12 else None
    return int(end) if type(end) is int or (type(end) is float and end.is_integer()) else None
