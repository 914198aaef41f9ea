"""The table of metrics. Each gives numerators and denominators for every document; scores come from sums."""

from typing import NamedTuple


class Metric(NamedTuple):
    label: str
    # Each part's function in this folder, from a `Comparison` to a `Measure`. It is given by name, so that
    # reading the table loads no numpy. A metric of several parts is the mean of those that count anything.
    parts: dict[str, str]


# The first three make the CoNLL score. Stored counts keep this order, so a new row goes last.
METRICS = {
    "muc": Metric("MUC", {"muc": "entities:muc"}),
    "bcub": Metric("B³", {"bcub": "entities:b_cubed"}),
    "ceafe": Metric("CEAF-e", {"ceafe": "entities:ceaf_e"}),
    "ceafm": Metric("CEAF-m", {"ceafm": "entities:ceaf_m"}),
    "blanc": Metric(
        "BLANC", {"blanc-links": "entities:blanc_links", "blanc-non-links": "entities:blanc_non_links"}
    ),
    "lea": Metric("LEA", {"lea": "entities:lea"}),
    "mor": Metric("MOR", {"mor": "mention_overlap:mention_overlap"}),
    "zero": Metric("Zero anaphors", {"zero": "zero_anaphors:zero_anaphors"}),
}
CONLL_METRICS = frozenset(list(METRICS)[:3])
# Those that need no words, and so can be had for clusters in memory.
CLUSTER_METRICS = ("muc", "bcub", "ceafe", "ceafm", "blanc", "lea")
