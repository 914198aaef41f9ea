"""Writing CoNLL-2012 columns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from scoring.corpus.flat import FlatDocument, Span
from scoring.formats.columns.names import name_and_part

# Part of speech, parse, lemma, frameset, sense, speaker and named entity.
_UNKNOWN = "-\t*\t-\t-\t-\t-\t*"
_SPACE = re.compile(r"\s")


def write_columns(documents: Iterable[FlatDocument], blind: bool = False) -> str:
    """The twelve columns. Of two mentions of one entity that cross, the later is left out."""
    return "".join(f"{line}\n" for document in documents for line in _lines(document))


def _lines(document: FlatDocument) -> Iterator[str]:
    name, part = name_and_part(document.id)
    yield f"#begin document ({name}); part {part:03}"
    start = f"{_SPACE.sub('_', name)}\t{part}"
    cells = _cells(document)
    for first, stop in pairwise([*(document.sentence_starts or (0,)), len(document.tokens)]):
        for place in range(first, stop):
            yield f"{start}\t{place - first}\t{document.tokens[place]}\t{_UNKNOWN}\t{cells.get(place, '-')}"
        yield ""
    yield "#end document"


def _cells(document: FlatDocument) -> dict[int, str]:
    marks: dict[int, list[tuple[int, int, str]]] = defaultdict(list)
    for number, spans in enumerate(document.entities.values()):
        for first, last in nested(spans):
            if first == last:
                marks[first].append((1, 0, f"({number})"))
            else:
                marks[first].append((0, -last, f"({number}"))
                marks[last].append((2, -first, f"{number})"))
    return {place: "|".join(text for _, _, text in sorted(found)) for place, found in marks.items()}


def nested(spans: Iterable[Span]) -> Iterator[Span]:
    """Without each span that begins within an earlier one and ends after it, which brackets cannot say."""
    ends: list[int] = []
    for first, last in sorted(set(spans), key=lambda span: (span[0], -span[1])):
        while ends and ends[-1] < first:
            ends.pop()
        if not ends or last <= ends[-1]:
            ends.append(last)
            yield first, last
