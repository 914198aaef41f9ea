"""Phrases that organizers' messages share."""


def counted(number: int, noun: str) -> str:
    """Such as "1 team" and "2 teams"."""
    return f"{number} {noun}{'' if number == 1 else 's'}"
