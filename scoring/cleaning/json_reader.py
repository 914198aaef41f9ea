"""From a JSON answer to lines of tokens, one for each document, with its offsets turned into tags."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from scoring.cleaning.json_salvage import KEYS, TooDeep, salvage
from scoring.cleaning.offsets import OffsetCensus
from scoring.cleaning.plaintext_reader import without_reasoning
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.tokens import Tag, Token, Written
from scoring.formats.flat import Span, written_form
from scoring.limits import Limits
from scoring.problems import quote, refusal

Entry = Mapping[str, object]

_TOKENS_KEY = re.compile(r'"tokens"\s{0,100}:')
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_json(text: str, source: Source, log: Log, limits: Limits) -> Written:
    try:
        entries = _entries(text, source, log, limits)
    except (TooDeep, RecursionError):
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
    written = Written()
    census = OffsetCensus()
    for line, entry in entries:
        forms = _forms(entry, order.get(_name(entry)), source, line, log)
        clusters = list(_clusters(entry, len(forms), line, log))
        written.add_line(line, _tagged(forms, clusters))
        census.add(forms, [span for cluster in clusters for span in cluster], line)
    census.report(log.findings)
    return written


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
        found = list(salvage(text, limits.max_json_depth))
        return list(zip(_lines(text, [start for start, _ in found]), [e for _, e in found], strict=True))
    entries = list(_objects(value, limits.max_json_depth))
    if entries != value:
        log.add(Kind.JSON_SHAPE, None, text.lstrip()[:100])
    lines = _lines(text, [found.start() for found in _TOKENS_KEY.finditer(text)])
    return list(zip(lines if len(lines) == len(entries) else [1] * len(entries), entries, strict=True))


def _lines(text: str, offsets: Sequence[int]) -> list[int]:
    lines, line, done = [], 1, 0
    for offset in offsets:
        line, done = line + text.count("\n", done, offset), offset
        lines.append(line)
    return lines


def _objects(value: object, depth: int, *, wanted: bool = True) -> Iterator[Entry]:
    """The objects that have a document's keys, however they are wrapped. Checks the depth on its way."""
    if isinstance(value, dict):
        if wanted and any(key in value for key in KEYS):
            yield value
            wanted = False
        value = list(value.values())
    if isinstance(value, list):
        if depth == 0:
            raise TooDeep
        for item in value:
            if isinstance(item, list | dict):
                yield from _objects(item, depth - 1, wanted=wanted)


def _forms(entry: Entry, document: int | None, source: Source, line: int, log: Log) -> list[str]:
    tokens = entry.get("tokens")
    if isinstance(tokens, list):
        if tokens and all(isinstance(sentence, list) for sentence in tokens):
            log.add(Kind.JSON_SHAPE, line, "tokens by sentence", "one list of tokens")
            return [_form(token) for sentence in tokens for token in sentence]
        return [_form(token) for token in tokens]
    if isinstance(tokens, str):
        log.add(Kind.JSON_SHAPE, line, f'"tokens": "{tokens[:100]}"', "a list of tokens")
        return [_form(token) for token in tokens.split()]
    if document is None or not any(entry.get(key) for key in KEYS[2:]):
        return []
    log.add(Kind.JSON_SHAPE, line, f"{source.ids[document]} without tokens", "the input's words")
    return [source.words[word] for word in source.documents[document]]


def _form(token: object) -> str:
    """Whatever stands in the list is a token, since the offsets count it."""
    if isinstance(token, str):
        return written_form(token if token.isprintable() else _SURROGATE.sub("\ufffd", token))
    return json.dumps(token)


def _clusters(entry: Entry, length: int, line: int, log: Log) -> Iterator[list[Span]]:
    clusters = entry.get("clusters_token_offsets")
    if clusters is None and (clusters := entry.get("clusters")) is not None:
        log.add(Kind.JSON_SHAPE, line, '"clusters"', '"clusters_token_offsets"')
    if isinstance(clusters, dict):
        log.add(Kind.JSON_SHAPE, line, "clusters by name", "a list of clusters")
        clusters = list(clusters.values())
    only_texts = not clusters and entry.get("clusters_text_mentions")
    if only_texts or not isinstance(clusters, list):
        log.add(Kind.NO_CLUSTERS, line, _name(entry) or "a document without an id")
        lack = "only `clusters_text_mentions`, which is not read" if only_texts else "no list of clusters"
        finding = f"The document {quote(_name(entry))} has {lack}, and counts as unannotated."
        log.warn(Kind.NO_CLUSTERS, line, finding)
        return
    for cluster in clusters:
        mentions = cluster if isinstance(cluster, list) else [cluster]
        if len(mentions) == 2 and all(isinstance(end, int) for end in mentions):
            log.add(Kind.JSON_SHAPE, line, json.dumps(mentions), json.dumps([mentions]))
            mentions = [mentions]
        spans = [span for mention in mentions if (span := _span(mention, length, line, log))]
        if crossing := _crossing(spans):
            log.add(Kind.CROSSING_MENTIONS, line, json.dumps(crossing))
        yield spans


def _span(mention: object, length: int, line: int, log: Log) -> Span | None:
    ends = [_offset(end) for end in mention] if isinstance(mention, list) and len(mention) <= 2 else []
    valid = [end for end in ends if end is not None and 0 <= end < length]
    span = (min(valid), max(valid)) if valid else None
    if len(valid) < 2 or valid[0] > valid[1]:
        kind = Kind.REVERSED_OFFSETS if len(valid) == 2 else Kind.BAD_OFFSETS
        log.add(kind, line, json.dumps(mention), json.dumps(span) if span else "")
    return span


def _offset(end: object) -> int | None:
    if isinstance(end, str):
        return int(end) if end.isdecimal() and len(end) < 12 else None
    if isinstance(end, float):
        return int(end) if end.is_integer() else None
    return end if isinstance(end, int) and not isinstance(end, bool) else None


def _crossing(spans: Sequence[Span]) -> tuple[Span, Span] | None:
    around: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        while around and around[-1][1] <= span[0]:
            around.pop()
        if around and around[-1][1] < span[1]:
            return around[-1], span
        around.append(span)
    return None


def _tagged(forms: Sequence[str], clusters: Sequence[Sequence[Span]]) -> Iterator[Token]:
    closing: dict[int, list[Tag]] = defaultdict(list)
    opening: dict[int, list[Tag]] = defaultdict(list)
    for number, spans in enumerate(clusters, 1):
        for first, last in spans:
            opening[first].append(Tag(f"e{number}", True, first == last))
            if first < last:
                closing[last].append(Tag(f"e{number}", False, True))
    return (Token(form, (*closing.get(i, ()), *opening.get(i, ()))) for i, form in enumerate(forms))
