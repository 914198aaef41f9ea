"""What a file really is: its format, and the input that it answers."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping

from scoring.corpus.model import Corpus
from scoring.formats import Format, plain_name
from scoring.formats.compression import unpacked
from scoring.formats.decoding import decode
from scoring.formats.recognition import format_of
from scoring.limits import Limits
from scoring.problems import Findings, Refused

_TAGS = re.compile(r"\|[\[\],eE0-9]+")
_WORD = re.compile(r"[^\W_]+")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_PHRASE = 4


def read_text(data: bytes, name: str, limits: Limits) -> str:
    """An answer's text, unpacked and decoded. Raises Refused."""
    return decode(unpacked(data, name, limits), name, lenient=Format.of_name(name) is not Format.CONLLU)


def recognize_format(text: str, name: str, formats: Collection[Format], findings: Findings) -> Format:
    """The file's format, with an error if it is not accepted, and a warning if its name says another."""
    named = Format.of_name(name)
    found = format_of(text, name)
    ending = named and next(end for end in named.extensions if plain_name(name).lower().endswith(end))
    misleads = ending and ending not in found.extensions and named != found.traits.dialect_of
    if not found.is_among(formats):
        accepted = " or ".join(f"{format.label} ({format.extension})" for format in formats)
        despite = f", although the name ends in {ending}" if misleads else ""
        findings.error(
            "wrong-format",
            None,
            f"Expected {accepted} in this track, found {found.label}{despite}. "
            "Choose the track that takes this format, or use `corefboard convert`.",
        )
    elif misleads:
        findings.warn(
            "wrong-extension",
            None,
            f"The name ends in {ending}, but the content is {found.label}, and is read as that. "
            f"Use the extension {found.extension}.",
        )
    return found


def report_other_input(
    text: str, reference: Corpus, others: Mapping[str, Callable[[], Corpus]], findings: Findings
) -> bool:
    """If the words of a refused answer are those of another input, say which."""
    if not others:
        return False
    words = _words(_ESCAPE.sub(lambda found: chr(int(found[1], 16)), _TAGS.sub("", text)))
    starts = range(0, len(words) - _PHRASE + 1, len(words) // 100 + 1)
    phrases = [f" {' '.join(words[start : start + _PHRASE])} " for start in starts]
    own = _share_found(phrases, reference)
    if not phrases or own > 0.7:
        return False
    for description, load in others.items():
        try:
            share = _share_found(phrases, load())
        except Refused:
            continue
        if share > own + 0.3:
            message = f"This file answers {description}. Send the answer to this input under this name."
            findings.error("other-input", None, message)
            return True
    return False


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text))


def _share_found(phrases: list[str], corpus: Corpus) -> float:
    words = _words(" ".join(s.spelling for document in corpus.documents for s in document.sentences))
    text = f" {' '.join(words)} "
    return sum(phrase in text for phrase in phrases) / max(len(phrases), 1)
