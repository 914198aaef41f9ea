"""When two names of teams or systems are the same name. The site and its client must agree on that."""

import unicodedata


def tidy(name: str) -> str:
    """The name as it is stored: single spaces between its words, and none around them."""
    return " ".join(name.split())


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, spacing, Unicode form or invisible characters."""
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).casefold())
    return tidy("".join(c for c in folded if unicodedata.category(c) != "Cf"))
