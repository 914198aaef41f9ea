"""Finding the closing tag of each opening tag, also where a repair took some tags away."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from scoring.cleaning.tokens import EntityKey, Tag, Token, Trust, Written, new_token


class Pair(NamedTuple):
    """A mention, as the indices of its two tags. They are equal for a mention of one word."""

    opening: int
    closing: int
    trust: Trust


def number_mentions(written: Written) -> None:
    """Give both tags of a plaintext mention one `mention` number, before any repair removes a tag."""
    unclosed: dict[str, list[int]] = defaultdict(list)
    numbers = count(1)

    def renewed(token: Token) -> Token:
        form, tags, flaw = token
        if len(tags) == 1 and tags[0].opens == tags[0].closes:
            return token
        numbered = []
        for tag in tags:
            if tag.opens != tag.closes:
                stack = unclosed[tag.entity]
                if tag.opens:
                    stack.append(number := next(numbers))
                    tag = Tag(tag.entity, True, False, tag.trust, number)
                elif stack:
                    tag = Tag(tag.entity, False, True, tag.trust, stack.pop())
            numbered.append(tag)
        return new_token((form, tuple(numbered), flaw))

    tokens, zeros = written.tokens, written.zeros
    for at in sorted({*written.marked, *zeros}) if zeros else written.marked:
        if at in zeros:
            zeros[at] = [(line, renewed(zero)) for line, zero in zeros[at]]
        if at < len(tokens) and tokens[at].tags:
            tokens[at] = renewed(tokens[at])


def written_pairs(tags: Sequence[Tag]) -> list[tuple[int, int]] | None:
    """What `pairs` gives for the usual sentence, whose tags are all as written and nest. Else None.

    The pairs are in the order in which they open.
    """
    found: list[tuple[int, int]] = []
    unclosed: dict[EntityKey, list[int]] = {}
    waiting = 0
    for index, tag in enumerate(tags):
        if tag.trust:
            return None
        if tag.opens and tag.closes:
            found.append((index, index))
        elif tag.opens:
            unclosed.setdefault((tag.part, tag.entity), []).append(index)
            waiting += 1
        else:
            stack = unclosed.get((tag.part, tag.entity))
            if not (stack and tag.closes and tag.mention and tags[stack[-1]].mention == tag.mention):
                return None
            found.append((stack.pop(), index))
            waiting -= 1
    return None if waiting else sorted(found)


def pairs(tags: Sequence[Tag]) -> Iterator[Pair]:
    """Pair one sentence's tags. A closing takes its entity's latest opening that has a partner here.

    Input:   a b c
    Answer:  a|[e1 b|[e1 oops|e1] c|e1]
    Cleaned: a|[e1 b|[e1] c|e1]
    """
    lone = _lone_ends(tags)
    unclosed: dict[EntityKey, list[int]] = defaultdict(list)
    bare: dict[int, int] = {}  # by opening: a tag without brackets, which closes it if nothing else does

    def alone(index: int) -> Pair:
        return Pair(index, bare[index], Trust.RESPELT) if index in bare else Pair(index, index, Trust.GUESSED)

    for index, tag in enumerate(tags):
        stack = unclosed[tag.key]
        if tag.opens and tag.closes:
            yield Pair(index, index, tag.trust)
        elif tag.opens:
            stack.append(index)
        elif index in lone or not stack:
            yield alone(index)
        elif tag.closes:
            while (opening := stack.pop()) in lone:
                yield alone(opening)
            partners = tags[opening].mention == tag.mention
            yield Pair(opening, index, max(tags[opening].trust, tag.trust) if partners else Trust.GUESSED)
        else:
            bare[stack[-1]] = index
    for stack in unclosed.values():
        yield from map(alone, stack)


def _lone_ends(tags: Sequence[Tag]) -> set[int]:
    """The indices of tags whose written partner is gone. Two such tags of one entity pair up instead.

    Input:   the old man
    Answer:  the|[e1 the|[e1 old man|e1]
    Cleaned: the|[e1 old man|e1]
    """
    ends = [(index, tag) for index, tag in enumerate(tags) if tag.opens != tag.closes]
    lone = {index for index, _ in ends}
    openings: dict[int, int] = {}
    for index, tag in ends:
        if tag.opens:
            openings[tag.mention] = index
        elif tag.mention in openings:
            lone -= {index, openings.pop(tag.mention)}
    unclosed: dict[EntityKey, list[int]] = defaultdict(list)
    for index in sorted(lone):
        stack = unclosed[tags[index].key]
        if tags[index].opens:
            stack.append(index)
        elif stack:
            lone -= {index, stack.pop()}
    return lone
