"""Deciding whether the tag of `word.|e1]` is meant for the word or for the punctuation glued to it."""

from collections import Counter

from scoring.cleaning.placement import Glued, Placement
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.spelling import is_punctuation

_ENOUGH_FOR_HABIT = 5
# How many times more often than one-word mentions the others must be written after punctuation.
_CONTRAST = 3
_OPENERS = {")": "(", "]": "[", "}": "{", "»": "«", "”": "“", "“": "„", '"': '"', "）": "（", "」": "「"}
_LONGEST_MENTION = 200


def place_glued_tags(placed: Placement, source: Source, log: Log) -> None:
    """Move such tags from the word to the punctuation where the answer shows that. Warn of the others."""
    if not placed.glued:
        return
    literal = _tags_stand_where_meant(placed, source)
    for glued in placed.glued:
        tag, word, marks, line = glued
        mark = marks[-1] if literal else _closing_bracket(glued, placed, source)
        if mark is None:
            form, glue = source.words[word], "".join(source.words[m] for m in marks)
            log.add(Kind.TAG_AFTER_PUNCTUATION, line, f"{form}{glue}|{tag}", f"{form}|{tag} {glue}")
        else:
            del placed.tags[word][[other is tag for other in placed.tags[word]].index(True)]
            placed.tags[mark].append(tag)


def _tags_stand_where_meant(placed: Placement, source: Source) -> bool:
    """Whether the answer writes a tag after punctuation only when its mention takes the punctuation in.

    A full stop is hardly ever a mention, so one-word mentions show the writer's habit:
    `she|[e1].` and `the|[e2 end.|e2]` throughout: the full stop is in e2.
    `she.|[e1]` and `the|[e2 end.|e2]` throughout: every tag goes last, so the answer does not tell.
    """
    followed = (w for w in placed.tags if w + 1 < len(source.words) and is_punctuation(source.words[w + 1]))
    # Both count by whether the mention has one word: all tags next to punctuation, and those after it.
    every = Counter(tag.opens and tag.closes for word in followed for tag in placed.tags[word])
    after = Counter(glued.tag.opens and glued.tag.closes for glued in placed.glued)
    slips = (after[True] + 1) / (every[True] + 1) * every[False]
    return max(_ENOUGH_FOR_HABIT, _CONTRAST * slips) <= after[False] < every[False] / 2


def _closing_bracket(glued: Glued, placed: Placement, source: Source) -> int | None:
    """The last glued bracket or quote that closes one inside the mention, if there is any.

    Input:   a boy ( Tom ) .
    Answer:  a|[e1 boy ( Tom).|e1]
    Cleaned: a|[e1 boy ( Tom )|e1] .
    """
    tag, word, marks, _ = glued
    if tag.opens or not tag.mention:
        return None
    start = max(source.sentence_starts[source.sentence_of(word)], word - _LONGEST_MENTION)
    for first in range(word, start - 1, -1):
        if any(other.opens and other.mention == tag.mention for other in placed.tags.get(first, ())):
            return next((m for m in marks[::-1] if _closes(source.words[first:m], source.words[m])), None)
    return None


def _closes(before: list[str], mark: str) -> bool:
    if _OPENERS.get(mark) == mark:
        return before.count(mark) % 2 == 1
    return mark in _OPENERS and before.count(_OPENERS[mark]) > before.count(mark)
