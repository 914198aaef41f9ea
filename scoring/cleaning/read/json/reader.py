"""From a JSON answer to lines of tokens, one for each document, with its offsets turned into tags."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from scoring.cleaning.read.json.budget import Budget
from scoring.cleaning.read.json.clusters import Entries, keys_to_read, refuse_if_unread
from scoring.cleaning.read.json.dialects import Dialects
from scoring.cleaning.read.json.entries import read_entries
from scoring.cleaning.read.json.names import Names, name_of
from scoring.cleaning.read.json.offsets import count_skipped_zeros, report_odd_offsets
from scoring.cleaning.read.json.parts import Part, lines_of
from scoring.cleaning.read.plaintext_reader import without_reasoning
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.tokens import Written
from scoring.limits import Limits


def read_json(text: str, source: Source, log: Log, limits: Limits) -> Written:
    """Read an answer in any dialect, however it is broken. Raises Refused.

    Input:   Ann saw her son
    Answer:  {"tokens": "Ann saw her son", "clusters": {"Ann": [["0", 0], [2, 99]], "son": [3, 2]}}
    Cleaned: Ann|[e1] saw her|[e1],[e2 son|e2]
    """
    budget, salvaged = Budget(log.findings.file, len(source.words), limits), []

    def tidied(broken: str) -> str:
        salvaged.append(without_reasoning(broken, source, log))
        return salvaged[0]

    dialects = Dialects(source, log, budget, cleaning=True)
    entries = _in_order(read_entries(text, log, limits, budget, tidied), dialects.names, log)
    keys = keys_to_read(entries, log, gold=False)
    parts = dialects.parts(entries, keys)
    if any(part.forms for part in parts) and not any(part.mentions() for part in parts):
        refuse_if_unread(entries, keys, "".join(salvaged), log.findings.file)
    del entries
    count_skipped_zeros(parts, source, log)
    report_odd_offsets(parts, log.findings)
    return lines_of(_with_input_names(parts, source), source, log, budget.comparisons)


def _in_order(entries: Entries, names: Names, log: Log) -> Entries:
    """Ids settle the order, which matters for documents with the same words. The words still decide."""
    places = [place for _, entry in entries if (place := names.find(name_of(entry))) is not None]
    if not names.distinct or len(places) < len(entries):
        return entries
    placed = list(zip(places, entries, strict=True))
    for (before, (_, earlier)), (place, (line, later)) in pairwise(placed):
        if place < before:
            both = name_of(earlier), name_of(later)
            log.add(Kind.REORDERED_DOCUMENT, line, ", ".join(both), ", ".join(both[::-1]))
    return [entry for _, entry in sorted(placed, key=lambda pair: pair[0])]


def _with_input_names(parts: Sequence[Part], source: Source) -> list[Part]:
    return [p if p.document is None else replace(p, name=source.ids[p.document]) for p in parts]
