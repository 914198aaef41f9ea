"""Every kind of repair, and the log that turns them into a report and warnings."""

from collections import Counter
from collections.abc import Callable
from enum import Enum

from scoring.problems import Findings, Repair, quote
from scoring.reading import AS_WRITTEN, Reading

EXAMPLES = 3
EXAMPLE_LENGTH = 80

_COPY = "Copy the input's words exactly, with one space between them."
_ONE_LINE = "Write each document once, on one line, in the input's order, and nothing else."
_TAGS = "Write tags as in `the|[e1 keeper|e1]` and `she|[e1],[e2`."
_PAIRS = "Close every mention in the sentence where it opens."
_OFFSETS = "Write a mention as [first, last], counted from 0, inclusive, `##` tokens included."


class Kind(Enum):
    """What was done, and how to avoid it. The name, in lower case with hyphens, is the stable code."""

    EXTRA_TEXT = "Lines that belong to no document were left out", _ONE_LINE
    REASONING = "Reasoning blocks were left out", _ONE_LINE
    REPEATED_DOCUMENT = "Further copies of a document were left out", _ONE_LINE
    WRAPPED_DOCUMENT = (
        "Documents spread over several lines were joined",
        f"An id names one entity on all of a document's lines, even if ids start again. {_ONE_LINE}",
    )
    JOINED_DOCUMENTS = "Documents that share a line were separated", _ONE_LINE
    ESCAPED_NEWLINE = "A backslash and `n` were read as a line end", "Save the text itself, not its `repr`."
    REORDERED_DOCUMENT = "Documents were put in the input's order", _ONE_LINE
    ABSENT_DOCUMENT = "Absent documents were left unannotated", "Annotate it, and keep its words."
    INCOMPLETE_DOCUMENT = "Long missing passages were left unannotated", "See whether the output was cut off."

    MOVED_TEXT = "Passages were put in the input's order", _COPY
    LOOP = "Phrases repeated in a loop were cut to their first turn", _COPY
    ADDED_WORD = "Added or repeated words were removed", _COPY
    DROPPED_WORD = "Dropped words were put back, without tags", _COPY
    CHANGED_WORD = "Changed words were put back, with their tags", _COPY
    FUSED_TOKEN = "Multi-word tokens were split into their words", _COPY
    GLUED_WORDS = "Words or punctuation glued together were separated", _COPY
    SPLIT_WORD = "Words written in pieces were joined", "Write a space inside a word as `_`."

    TAG_SPELLING = "Tags in another spelling were rewritten", _TAGS
    UNREADABLE_TAG = "Unreadable tags were removed", _TAGS
    TAG_ON_ADDED_WORD = "Tags on words that the input lacks there were removed", _COPY
    TAG_AFTER_PUNCTUATION = (
        "Tags after glued punctuation went to the word, and may have been meant for the punctuation",
        "Write `word|e1] .` or `word .|e1]`.",
    )
    UNCLOSED_MENTION = "Mentions with no closing in their sentence became one word", _PAIRS
    UNOPENED_MENTION = "Mentions with no opening in their sentence became one word", _PAIRS
    REPEATED_MENTION = "Copies of a mention within an entity were removed", "Write each mention once."
    SHARED_SPAN = (
        "Spans in several entities stayed in the first, unless a repair made that one",
        "Give each mention one entity.",
    )
    STRAY_ZERO = "Empty nodes with no word before them were removed", "Write `##` right after its parent."
    EXCESS_ZERO = "Empty nodes beyond a word's limit were removed", "See whether the output loops."

    JSON_SYNTAX = "Invalid JSON was read as far as it goes", "Write one complete JSON list and nothing else."
    JSON_SHAPE = (
        "JSON in another shape was read as a list of documents",
        "Write a list of objects with `doc_id`, `tokens` and `clusters_token_offsets`.",
    )
    SPLIT_DOCUMENT = (
        "Further objects for one document were joined to it, with their clusters as separate entities",
        "Only a mention that overlapping objects share links clusters. Write each document as one object.",
    )
    NO_CLUSTERS = "Documents without clusters were left unannotated", "Fill in `clusters_token_offsets`."
    BAD_OFFSETS = "Unusable offsets were removed, or reduced to their one valid end", _OFFSETS
    SKIPPED_ZEROS = "Offsets that did not count `##` tokens were corrected", _OFFSETS
    REVERSED_OFFSETS = "Offsets that end before they start were swapped", _OFFSETS
    CROSSING_MENTIONS = (
        "Crossing mentions of one entity were nested, since CorefUD cannot express them",
        "Let mentions of one entity nest or stay apart.",
    )

    def __init__(self, description: str, remedy: str) -> None:
        self.description = description
        self.remedy = remedy

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")


class Log:
    """One file's repairs. Every kind that occurs gives a warning."""

    def __init__(self, file: str, reading: Reading = AS_WRITTEN) -> None:
        self.findings = Findings(file)
        self.reading = reading  # what the user said about the file
        self.touched: set[int] = set()  # the input's words, numbered through the file
        self._counts: Counter[Kind] = Counter()
        self._examples: dict[Kind, list[tuple[str, str]]] = {}
        self._lines: dict[Kind, int | None] = {}
        self._explained: set[Kind] = set()

    def add(self, kind: Kind, line: int | None, before: str, after: str = "", count: int = 1) -> None:
        self.count(kind, line, lambda: (before, after), count)

    def count(self, kind: Kind, line: int | None, example: Callable[[], tuple[str, str]], count: int) -> None:
        """Like `add`, for a frequent repair: its example is made only while the report needs one."""
        self._counts[kind] += count
        if (examples := self._examples.get(kind)) is None:
            self._lines[kind], self._examples[kind] = line, [example()]
        elif len(examples) < EXAMPLES and (shown := example()) not in examples:
            examples.append(shown)

    def examples(self, kind: Kind) -> list[tuple[int | None, str]]:
        """The line of the first repair of this kind, with each example as it stood."""
        return [(self._lines[kind], before) for before, _ in self._examples.get(kind, ())]

    def warn(self, kind: Kind, line: int | None, finding: str) -> None:
        """Give one case a warning of its own, in place of the summary of its kind."""
        self._explained.add(kind)
        self.findings.warn(kind.code, line, f"{finding} {kind.remedy}")

    def close(self) -> tuple[Repair, ...]:
        """Add the summaries to `findings`, and return the report."""
        repairs = []
        for kind in (kind for kind in Kind if kind in self._counts):
            shown = tuple((_shown(before), _shown(after)) for before, after in self._examples[kind])
            repairs.append(Repair(kind.code, kind.description, self._counts[kind], shown))
            if kind not in self._explained:
                case = " → ".join(quote(text, EXAMPLE_LENGTH + 1) for text in shown[0] if text)
                summary = f"{kind.description} ({self._counts[kind]:,}), such as {case}. {kind.remedy}"
                self.findings.warn(kind.code, self._lines[kind], summary)
        return tuple(repairs)


def _shown(text: str) -> str:
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:EXAMPLE_LENGTH])
    return shown if max(len(text), len(shown)) <= EXAMPLE_LENGTH else shown[:EXAMPLE_LENGTH] + "…"
