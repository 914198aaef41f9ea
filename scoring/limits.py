"""Bounds on untrusted files, all well above real use."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import TypeVar

T = TypeVar("T")

MB = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Limits:
    max_unpacked_bytes: int = 2048 * MB
    max_file_bytes: int = 256 * MB
    max_entries: int = 5000
    # A plaintext line is a whole document.
    max_line_length: int = 32 * MB
    max_mentions_per_word: int = 200
    # Characters in the lines of one CoNLL-U sentence.
    max_sentence_length: int = 4 * MB
    # Lines of a CoNLL-U answer over the words of its input, beyond the first 100,000 lines.
    max_lines_per_word: int = 10
    # The lengths of a file's mentions, added up, over its words. Real corpora stay under 3.
    max_mean_mentions_per_word: int = 25
    max_json_depth: int = 20


DEFAULT_LIMITS = Limits()


def cached_if_short(function: Callable[[str], T]) -> Callable[[str], T]:
    """Keeps the results for short texts alone, so that a bound on their number bounds their bytes."""
    cached = lru_cache(maxsize=4096)(function)

    @wraps(function)
    def call(text: str) -> T:
        return cached(text) if len(text) <= 200 else function(text)

    return call
