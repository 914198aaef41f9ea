"""Noticing annotation in a notation that the cleaner does not know, which must not pass for none."""

import re
from itertools import islice

from scoring.cleaning.align.words import Alignment
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.spelling import key
from scoring.cleaning.tokens import Written
from scoring.problems import quote, refusal

_MARKUP = re.compile(r"[\[\]{}<>()|⟦⟧【】*#@/=^~_₀-₉⁰-⁹¹²³0-9]")
_LISTED_CLUSTER = re.compile(r"(?:\b(?:cluster|chain|entity)[_ ]?|\be)[0-9]+\W{0,3}[:=]|\[ ?\[.*\] ?\]", re.I)
# One stray bracket or number is a slip of copying.
_ENOUGH = 2
_LOOKED_AT = 2000


def refuse_unread(written: Written, source: Source, alignment: Alignment, log: Log) -> None:
    """For an answer with no tags. Raises Refused if it has markup that the input lacks.

    For the input `Ann saw her`, the answers `Ann/1 saw her/1` and `{Ann: A} saw {her: A}` are refused.
    """
    traces = log.examples(Kind.UNREADABLE_TAG) + _traces(written, source, alignment)
    if traces:
        line, text = traces[0]
        message = (
            f"Found no mentions, but markup that is not understood: {quote(text)}. Write mentions as "
            "`a|[e1 kite|e1]`, `<e1>a kite</e1>` or `[a kite](#cluster_1)`, in the text itself."
        )
        raise refusal("unread-annotation", log.findings.file, message, line)


def _traces(written: Written, source: Source, alignment: Alignment) -> list[tuple[int | None, str]]:
    """The line and the text around the first trace of annotation, if there are enough traces."""
    tokens, linked, spelt = written.tokens, alignment.linked, key("".join(source.words))
    found: list[int] = []
    for line, number in enumerate(written.line_numbers):
        own = written.line(line)
        if linked.find(1, own.start, own.stop) < 0:
            if _LISTED_CLUSTER.search(text := written.excerpt(own)[:200]):
                return [(number, text)]
            continue
        # What stands before a line's first word is a label, such as `1.` or `Document 2:`.
        inner = range(linked.find(1, own.start, own.stop), own.stop)
        odd = (t for t in inner if not linked[t] or tokens[t].form not in source.vocabulary)
        for token in islice((t for t in odd if _MARKUP.search(tokens[t].form)), _LOOKED_AT // (line + 1) + 1):
            if not linked[token] or key(tokens[token].form) not in spelt:
                found.append(token)
            if len(found) == _ENOUGH:
                around = range(max(found[0] - 2, 0), min(found[0] + 6, len(tokens)))
                return [(written.number_of(found[0]), written.excerpt(around))]
    return []
