"""The mentions of a sentence whose brackets are faultless and continuous, as nearly all are, in one pass."""

import re
from typing import Any

from scoring.corpus.model import Mention
from scoring.formats.conllu.sentences import Block

_LONGEST_VALUE = 2000
# Skips the Python-level constructor of a named tuple, which would be a third of the work here.
_new = tuple.__new__


class PlainBrackets:
    """Reports nothing: a sentence that it gives up on is for `MentionReader` to read bracket by bracket."""

    def __init__(self, id_field: int, head_field: int | None, most_mentions: int) -> None:
        field, rest = r"(?:-[^-()]*+)", r"(?:-[^()]*+)?+"
        fields = f"{rest}()"
        if head_field:
            before = head_field - 1
            fields = rf"(?:{field}{{{before}}}-([1-9][0-9]{{0,8}}+)?+{rest}|{field}{{,{before}}}+)"
        # The groups: an opening's id, its head, its own closing, and a closing's id. All else fills none.
        pattern = rf"\(([^\s=\[\]()-]++){fields}(?![^()])(\)?)|([^\s=\[\]()]++)\)|.+"
        self._brackets = re.compile(pattern if id_field == 0 else "()()()().+", re.DOTALL).findall
        self._most = most_mentions

    def read(
        self, block: Block, offset: int, allowance: int
    ) -> tuple[list[tuple[str, Mention]], int, list[int]] | None:
        """(entity id, mention) in the order of opening, the nodes they cover, and the lines of the headless.

        None if anything is unusual, or more than `allowance` nodes are covered.
        """
        own = block.nodes
        if isinstance(own, range):
            nodes = tuple(range(own.start + offset, own.stop + offset, own.step))
        else:
            nodes = tuple([node + offset for node in own])
        brackets, most = self._brackets, self._most
        found: list[Any] = []
        waiting: list[tuple[str, int, int, str, int]] = []
        headless = []
        covered = 0
        for index, value, line in block.marks:
            if len(value) > _LONGEST_VALUE or len(found) > most:
                return None
            # A third of all values only close the latest mention, which needs no pattern to see.
            if waiting and value[-1:] == ")" and (latest := waiting[-1][0]) == value[:-1]:
                parts = [("", "", "", latest)]
            else:
                parts = brackets(value)
            for entity, head, is_closed, closing in parts:
                if is_closed:
                    if head != "1" and head:
                        return None
                    node = nodes[index]
                    found.append((entity, _new(Mention, ((node,), node, line, False))))
                elif entity:
                    waiting.append((entity, len(found), index, head, line))
                    found.append(None)
                elif waiting and waiting[-1][0] == closing:
                    entity, slot, start, head, first_line = waiting.pop()
                    covered += index - start
                    place = int(head or 1) - 1
                    if start == index or place > index - start or covered > allowance:
                        return None
                    span = nodes[start : index + 1]
                    found[slot] = entity, _new(Mention, (span, span[place], first_line, not head))
                    if not head:
                        headless.append(first_line)
                else:
                    return None
        covered += len(found)
        return None if waiting or len(found) > most or covered > allowance else (found, covered, headless)
