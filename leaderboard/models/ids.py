"""Ids of rows, as addresses and forms send them."""


def is_id(text: str) -> bool:
    """Whether a query can take it: other text raises, and more digits do not fit the column."""
    return text.isascii() and text.isdecimal() and len(text) < 19
