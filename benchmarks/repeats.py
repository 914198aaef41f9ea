"""Making a model loop: any part of an answer in any format, written again and again."""

import random
import re
from typing import NamedTuple

# What is repeated is a run of one of these.
_UNITS = {
    "character": r"(?s:.)",
    "mark": r"[^\w\s]",
    "tag": r"\[e\d+\]?,?|e\d+\],?|</?e\d+>|\]\(#\w+\)|\(e?\d+[\w-]*\)?|e?\d+\)|\w+-id\d+|\[\d+, ?\d+\],?",
    "word": r"[^\s]+\s",
    "tagged word": r"(?<!\S)\S*(?:e\d|id\d|_\d|\(\d|\d\])\S*\s",
    "zero": r"##\S*\s|(?m:^\d+\.\d.*\n)",
    "line": r".*\n",
    "sentence": r"(?s:.+?(?:\n\n|\Z))",
    "file": r"(?s:.+)",
}
_NUMBER = re.compile("[0-9]+")


class Loop(NamedTuple):
    unit: str
    part: str
    counts: bool  # the part's first number grows with each turn
    text: str


def loop_in(text: str, seed: int, size: int) -> Loop:
    """The text with one part repeated in place, so that it has about `size` more characters."""
    rng = random.Random(seed)
    found: list[tuple[int, int]] = []
    while not found:
        unit = rng.choice(list(_UNITS))
        found = [
            match.span() for match in re.finditer(_UNITS[unit], text[:100_000] if unit != "file" else text)
        ]
    first = rng.randrange(len(found))
    start, stop = found[first][0], found[min(first + rng.choice([0, 0, 0, 1, 4]), len(found) - 1)][1]
    part = text[start:stop]
    number = _NUMBER.search(part) if rng.random() < 0.4 else None
    if number:
        before, after = part[: number.start()], part[number.end() :]
        # In batches, since a list of all turns would take more memory than scoring them.
        numbers = range(1, size // (len(before + after) + len(str(size)) - 1) + 2)
        batches = (numbers[at : at + 1000] for at in range(0, len(numbers), 1000))
        turns = "".join("".join(f"{before}{n}{after}" for n in batch) for batch in batches)
    else:
        turns = part * (size // len(part) + 1)
    # A model that runs out of tokens never comes back to its text.
    rest = "" if rng.random() < 0.2 else text[stop:]
    return Loop(unit, part, bool(number), f"{text[:stop]}{turns}{rest}")
