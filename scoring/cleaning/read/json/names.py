"""Telling which document a JSON object names."""

import re
from collections.abc import Sequence

from scoring.cleaning.read.json.keys import NAME_KEYS, Entry, first_of

_HEADER = re.compile(r"\(?(.*?)\)?; ?part ([0-9]{1,9})")


def name_of(entry: Entry) -> str:
    """The object's id. wl-coref's `part_id` is added as CoNLL-2012 writes a part."""
    key = first_of(entry, NAME_KEYS)
    if key is None or not isinstance(name := entry[key], str | int):
        return ""
    part = entry.get("part_id")
    if isinstance(part, list) and part and part[0] == part[-1]:
        part = part[0]
    if key == "document_id" and type(part) is int and not _HEADER.fullmatch(str(name)):
        return f"({name}); part {part:03}"
    return str(name)


def _doc_key(name: str) -> str:
    """`(bc/cctv_0000); part 001` is `bc/cctv_0000_1` in e2e-coref and its heirs."""
    if found := _HEADER.fullmatch(name):
        return f"{found[1]}_{int(found[2])}"
    return name[1:-1] if name.startswith("(") and name.endswith(")") else name


class Names:
    """Finds a document by its id, also in another project's spelling, if that fits only one."""

    def __init__(self, ids: Sequence[str]) -> None:
        self._exact = {name: index for index, name in enumerate(ids)}
        self.distinct = len(self._exact) == len(ids)
        self._respelt: dict[str, list[int]] = {}
        for index, name in enumerate(ids):
            self._respelt.setdefault(_doc_key(name), []).append(index)

    def find(self, name: str) -> int | None:
        if name in self._exact:
            return self._exact[name]
        key = _doc_key(name)
        # A text in one part is named with and without that part.
        spellings = [key, key.removesuffix("_0")] + [f"{key}_0"] * (f"{key}_1" not in self._respelt)
        found = next((self._respelt[spelling] for spelling in spellings if spelling in self._respelt), [])
        return found[0] if len(found) == 1 else None
