"""A document's name and part, as CoNLL-2012 and the files made from it spell them."""

import re

_HEADER = re.compile(r"\((.*)\)\s*(?:;\s*(?:part\s*([0-9]{1,9}))?)?|(.*?);\s*part\s*([0-9]{1,9})")


def name_and_part(document_id: str) -> tuple[str, int]:
    """`(bc/cnn_0001); part 002` is `bc/cnn_0001` and 2. A plain name has part 0."""
    found = _HEADER.fullmatch(document_id.strip())
    if not found:
        return document_id.strip(), 0
    return (found[1] or found[3] or "").strip(), int(found[2] or found[4] or 0)


def spellings(document_id: str) -> tuple[str, ...]:
    """The names under which other files may hold this document, the surest first.

    e2e-coref and its heirs write the part after the name, as `bc/cnn_0001_2`.
    """
    name, part = name_and_part(document_id)
    return (f"({name}); part {part}", f"({name}_{part}); part 0")
