"""An old and a new text, shown as what changed between them."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

# Up to this many characters, both texts are shown whole.
SHORT = 120
# Comparing can take quadratic time, so longer texts are compared by lines.
MAX_WORDS = 5000
CONTEXT_WORDS = 6


def marked_up(old: str, new: str) -> SafeString:
    """Every removed and added word, with a few words around them."""
    if not (old and new) or max(len(old), len(new)) <= SHORT:
        before = format_html("<del>{}</del>", old) if old else "nothing"
        return format_html("{} → {}", before, format_html("<ins>{}</ins>", new) if new else "nothing")
    return format_html_join("", "{}", ([part] for part in _parts(old, new)))


def _parts(old: str, new: str) -> Iterator[str]:
    a, b = (re.findall(r"\S+\s*|\s+", text) for text in (old, new))
    context = CONTEXT_WORDS
    if max(len(a), len(b)) > MAX_WORDS:
        a, b, context = old.splitlines(keepends=True), new.splitlines(keepends=True), 0
    shown = 0
    for group in SequenceMatcher(None, a, b).get_grouped_opcodes(context):
        for kind, start, end, new_start, new_end in group:
            if start > shown:
                yield "… "
            before, after, shown = "".join(a[start:end]), "".join(b[new_start:new_end]), end
            if kind == "equal":
                yield before
                continue
            yield format_html("<del>{}</del>", before) if before else ""
            yield format_html("<ins>{}</ins>", after) if after else ""
    if shown < len(a):
        yield "…"
