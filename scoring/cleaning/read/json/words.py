"""A JSON object's words: as it lists them, joined from word pieces, or cut from its text."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, islice, pairwise

from scoring.cleaning.read.json.budget import Budget
from scoring.cleaning.read.json.keys import WORD_KEYS, Entry
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.spelling import SPACELESS
from scoring.corpus.flat import written_form

# For each word piece or character, the index of its word.
WordMap = Sequence[int | None]

SPECIAL_PIECES = frozenset(("[CLS]", "[SEP]", "<s>", "</s>"))
_SURROGATE = re.compile("[\ud800-\udfff]")
_CHUNK = re.compile(r"\S+")
_UNCOUNTED = re.compile(r"[\s_]+")


def listed_words(entry: Entry, line: int, log: Log, budget: Budget) -> tuple[str, list[str], list[int]]:
    """The key that lists tokens or else "", the tokens, and their sentences' lengths if those are told."""
    for key in WORD_KEYS:
        tokens, lengths = entry.get(key), []
        if isinstance(tokens, str) and key == "tokens":
            log.add(Kind.JSON_SHAPE, line, f'"tokens": "{tokens[:100]}"', "a list of tokens")
            tokens = tokens.split(maxsplit=budget.tokens.left)
        if not isinstance(tokens, list):
            continue
        if key != "tokens" and not all(isinstance(token, list | str) for token in tokens):
            continue
        if key == "sentences" and tokens and all(isinstance(sentence, str) for sentence in tokens):
            if "doc_id" in entry:
                continue
            budget.characters.spend(sum(map(len, tokens)))
            log.add(Kind.JSON_SHAPE, line, "sentences as strings", "lists of tokens")
            tokens = [sentence.split() for sentence in tokens]
        if tokens and all(isinstance(sentence, list) for sentence in tokens):
            if key == "tokens":
                log.add(Kind.JSON_SHAPE, line, "tokens by sentence", "one list of tokens")
            lengths = [len(sentence) for sentence in tokens if sentence]
            tokens = [token for sentence in tokens for token in sentence]
        elif isinstance(numbers := entry.get("sent_id"), list) and len(numbers) == len(tokens):
            lengths = run_lengths(numbers)
        budget.tokens.spend(len(tokens))
        budget.characters.spend(sum([len(token) for token in tokens if isinstance(token, str)]))
        return key, [_form(token, budget) for token in tokens], lengths
    return "", [], []


def run_lengths(numbers: Iterable[object]) -> list[int]:
    return [len(list(run)) for _, run in groupby(numbers)]


def _form(token: object, budget: Budget) -> str:
    """Whatever stands in the list is a token, since the offsets count it."""
    if isinstance(token, str):
        return token if token.isalnum() else written_form(_SURROGATE.sub("\ufffd", token))
    budget.characters.spend(len(form := json.dumps(token)))
    return form


def map_of_pieces(pieces: Sequence[str]) -> WordMap:
    """Each piece's word by BERT's marks: `[CLS] No ##ra ran` gives None, 0, 0, 1."""
    found: list[int | None] = []
    word = -1
    for piece in pieces:
        special = piece in SPECIAL_PIECES
        word += not special and (word < 0 or not is_continuation(piece))
        found.append(None if special else word)
    return found


def is_continuation(piece: str) -> bool:
    return piece.startswith("##") and len(piece) > 2


def joined_pieces(pieces: Sequence[str], words: WordMap, count: int) -> list[str]:
    """The `count` words that the pieces spell. A word for which the tokenizer made no piece is `_`."""
    spelt: list[list[str]] = [[] for _ in range(count)]
    for piece, word in zip(pieces, words, strict=True):
        if word is not None and piece not in SPECIAL_PIECES:
            own = spelt[word]
            own.append(piece[2:] if own and is_continuation(piece) else piece.lstrip("▁Ġ"))
    return ["".join(own) or "_" for own in spelt]


def squeezed(text: str) -> str:
    """What a text and its words have in common."""
    return _UNCOUNTED.sub("", text)


def map_of_characters(text: str, words: Sequence[str]) -> WordMap:
    """Each character's word, for words that spell the text: `I ran.` gives 0, None, 1, 1, 1, 2."""
    owners = (index for index, word in enumerate(words) for _ in squeezed(word))
    return [None if character.isspace() or character == "_" else next(owners) for character in text]


def cut_text(text: str, bounds: Collection[int], vocabulary: Collection[str], budget: Budget) -> list[str]:
    """A text's words: cut at spaces and at `bounds`, and without the punctuation around them.

    >>> from scoring.limits import Limits
    >>> cut_text("Mr. Li's (kite).", {6}, {"Mr."}, Budget("", 1, Limits()))
    ['Mr.', 'Li', "'", 's', '(', 'kite', ')', '.']
    """
    words: list[str] = []
    for chunk in islice(_CHUNK.finditer(text), budget.tokens.left + 1):
        start, stop = chunk.span()
        cuts = [start, *filter(bounds.__contains__, range(start + 1, stop)), stop]
        for first, last in pairwise(cuts):
            own = (
                [form] if (form := text[first:last]) in vocabulary else _peeled(form, budget.tokens.left + 1)
            )
            budget.tokens.spend(len(own))
            words += own
    return [_SURROGATE.sub("\ufffd", word) for word in words]


def _peeled(form: str, most: int) -> list[str]:
    if SPACELESS.search(form):
        return [part for part in re.split(f"({SPACELESS.pattern})", form, maxsplit=most) if part]
    inner = [at for at, character in enumerate(form) if unicodedata.category(character)[0] != "P"]
    return [*form[: inner[0]], form[inner[0] : inner[-1] + 1], *form[inner[-1] + 1 :]] if inner else [*form]
