"""Writing the plaintext format. Reading it is the cleaner's work, since the input decides what is a word."""

from collections import defaultdict
from collections.abc import Iterable

from scoring.formats.flat import FlatDocument


def write_plaintext(documents: Iterable[FlatDocument]) -> str:
    return "".join(f"{_line(document)}\n" for document in documents)


def _line(document: FlatDocument) -> str:
    tags: dict[int, list[str]] = defaultdict(list)
    for label, spans in document.entities.items():
        for first, last in spans:
            if first == last:
                tags[first].append(f"[{label}]")
            else:
                tags[first].append(f"[{label}")
                tags[last].append(f"{label}]")
    tokens = list(document.tokens)
    for place, found in tags.items():
        tokens[place] += "|" + ",".join(_in_order(found))
    return " ".join(tokens)


def _in_order(tags: list[str]) -> list[str]:
    """Sorted, except that a mention closes before the next of its entity opens on the same word."""
    opened = {f"{tag[1:]}]" for tag in tags if not tag.endswith("]")}
    return sorted(tags, key=lambda tag: (tag not in opened, tag))
