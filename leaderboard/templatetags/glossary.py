"""The words that a page explains on the spot. They open as popovers, so no script or mouse is needed."""

from datetime import datetime
from itertools import count
from typing import Any, NamedTuple

from django import template

from leaderboard import times

register = template.Library()


class Term(NamedTuple):
    name: str
    meaning: str


# The three matches are under their names in scoring.settings.Match.
SCORING_TERMS = {
    "conll": Term(
        "CoNLL F1",
        "The mean F1 of three metrics, MUC, B³ and CEAF-e, from 0 to 100. Each compares a system's entities "
        "with those of gold, the reference annotation. In the average, every dataset weighs the same.",
    ),
    "head": Term(
        "Head match",
        "A predicted mention matches a gold mention if both have the same head word. Their spans may differ: "
        "“old dog” and “dog next door” both match “the old dog”.",
    ),
    "partial": Term(
        "Partial match",
        "A predicted mention matches a gold mention if it lies inside it and holds its head word: "
        "“old dog” matches “the old dog”, but “dog next door” does not.",
    ),
    "exact": Term(
        "Exact match", "A predicted mention matches a gold mention only if both have the same words."
    ),
    "singletons": Term(
        "Singletons",
        "Entities with only one mention. Many corpora do not annotate them. “Without singletons” removes "
        "them from both gold and the answer before scoring.",
    ),
    "zeros": Term(
        "Zeros",
        "Mentions with no word of their own, such as a dropped subject in Spanish or Czech. "
        "The data has an empty node for each.",
    ),
}
_NEED_SYNTAX = ("head", "partial", "zeros")


def _new_id(context: template.Context) -> str:
    # The bottom of the render context is shared by a page and all that it includes.
    shared: dict[Any, Any] = context.render_context.dicts[0]
    return f"term-{next(shared.setdefault('glossary', count(1)))}"


@register.inclusion_tag("parts/term.html", takes_context=True)
def term(context: template.Context, key: str, text: str = "") -> dict[str, Any]:
    found = SCORING_TERMS[key]
    return {"id": _new_id(context), "term": found, "text": text or found.name}


@register.inclusion_tag("parts/date.html", takes_context=True)
def date_aoe(context: template.Context, instant: datetime) -> dict[str, Any]:
    """The date once. "AoE" opens what it means, with the same instant in UTC and in the reader's zone."""
    return {"id": _new_id(context), "at": instant, "aoe": times.brief(instant), "utc": times.exact(instant)}


@register.inclusion_tag("parts/glossary.html")
def glossary(spans_only: object = False) -> dict[str, Any]:
    """All scoring terms behind one button, for pages whose lists, captions and charts use them."""
    left_out = _NEED_SYNTAX if spans_only else ()
    return {"terms": [found for key, found in SCORING_TERMS.items() if key not in left_out]}
