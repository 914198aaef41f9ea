"""Bounds on untrusted files, all well above real use."""

from dataclasses import dataclass

MB = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Limits:
    max_unpacked_bytes: int = 2048 * MB
    max_file_bytes: int = 256 * MB
    max_entries: int = 5000
    # A plaintext line is a whole document.
    max_line_length: int = 32 * MB
    max_mentions_per_word: int = 200
    max_json_depth: int = 20


DEFAULT_LIMITS = Limits()
