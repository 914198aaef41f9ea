"""Bounds on an answer against the size of its input, so that a loop is refused at little cost."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from scoring.corpus.model import Corpus
from scoring.formats.conllu.sentences import Block
from scoring.limits import MB, Limits
from scoring.problems import refusal

# All grow with `max_lines_per_word`, so that a site can raise them together.
_BYTES_PER_LINE = 50
_LINES_PER_EMPTY_NODE = 5


def words_in(reference: Corpus) -> int:
    """Its word count, kept for the next answer."""
    if words_in not in reference.cache:
        reference.cache[words_in] = reference.word_count
    return cast(int, reference.cache[words_in])


def limits_for(words: int, limits: Limits) -> Limits:
    """The limits, with no more bytes than an answer of so many words can need in any format and encoding."""
    most = 16 * MB + _BYTES_PER_LINE * limits.max_lines_per_word * words
    return replace(limits, max_file_bytes=min(limits.max_file_bytes, most))


def check_lines(text: str, name: str, reference: Corpus, limits: Limits) -> None:
    """Raises Refused for CoNLL-U with far more lines than the input has words."""
    words = words_in(reference)
    if (lines := text.count("\n")) > 100_000 + limits.max_lines_per_word * words:
        message = f"Found {lines:,} lines for an input of {words:,} words. Is this the right file?"
        raise refusal("too-large", name, message)


def check_empty_node_count(blocks: Sequence[Block], name: str, reference: Corpus, limits: Limits) -> None:
    """Raises Refused for far more empty nodes than the input has words."""
    words = words_in(reference)
    found = sum(len(block.sentence.empty_nodes) for block in blocks)
    if found > 20_000 + limits.max_lines_per_word * words // _LINES_PER_EMPTY_NODE:
        message = (
            f"Found {found:,} empty nodes for an input of {words:,} words. See that your system did not loop."
        )
        raise refusal("too-large", name, message)


def is_far_longer(blocks: Sequence[Block], reference: Corpus) -> bool:
    """Whether the answer has so many words too many that reading its mentions would be wasted."""
    return sum(block.sentence.word_count for block in blocks) > 10_000 + 2 * words_in(reference)
