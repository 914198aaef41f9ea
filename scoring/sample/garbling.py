"""Plaintext with the slips of a language model put in."""

from collections.abc import Iterator, Sequence
from random import Random

_SLIP_RATE = 0.08


def garble(plaintext: str, *, seed: int) -> str:
    """The same annotation, wrapped in chat, with misspelt, dropped and added words and sloppy tags."""
    random = Random(seed)
    documents = [" ".join(_slips(line.split(" "), random)) for line in plaintext.split("\n") if line]
    return "\n".join(["Here is the annotated text:", "", "```", *documents, "```", ""])


def _slips(tokens: Sequence[str], random: Random) -> Iterator[str]:
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        word, bar, tags = token.rpartition("|")
        # A zero hangs on the word before it, so that word has to stay.
        if random.random() >= _SLIP_RATE or following.startswith("##"):
            yield token
        elif word and tags:
            yield word + bar + tags.upper()
        elif not token.isalpha():
            yield token
        else:
            misspelt = token[:-2] + token[-2:][::-1]
            yield from random.choice([[], [misspelt], [token, token]])
