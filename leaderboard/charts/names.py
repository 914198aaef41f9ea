"""Names short enough to leave a chart its room. The tables have them in full."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

# In characters: a system in a legend, and a dataset on an axis.
SYSTEM, DATASET = 44, 22


def shortened(names: Sequence[str], room: int) -> list[str]:
    """Long names lose their middle. Those that would then read alike keep the place where they differ.

    In 9 characters, "large-model-run-1" becomes "larg…un-1".
    """
    head = room // 2
    tail = room - head - 1

    def ends(name: str) -> str:
        return name if len(name) <= room else f"{name[:head]}…{name[-tail:]}"

    def apart(name: str) -> str:
        alike = {other for other in names if ends(other) == ends(name)}
        if len(alike) == 1 or len(name) <= room:
            return ends(name)
        shared = len(list(takewhile(lambda letters: len(set(letters)) == 1, zip(*alike, strict=False))))
        start = max(shared - tail // 3, head)
        return f"{name[:head]}…{name[start : start + tail - 1]}…"

    short = {name: apart(name) for name in names}
    uses, seen = Counter(short.values()), Counter[str]()
    for name, label in short.items():
        seen[label] += 1
        if uses[label] > 1:
            short[name] = f"{label} ({seen[label]})"
    return [short[name] for name in names]
