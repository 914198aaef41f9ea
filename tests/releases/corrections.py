"""Where today's JSON may differ from release 1's: corrected wrong results, and wording."""

import re

_ROW = r"\.json/json/rows/\d+"

# Each is a pattern for the end of a value's path. The key must stay, and its value may differ.
WORDING = {
    "messages": r"/json/detail|/problems/\d+/message|/repairs/\d+/description",
    "why an upload was rejected": r"(/submissions/|^client/status).*/reason",
    "a table's words": r"/tables/[\w-]+\.json/json/(title|caption|notes|columns/[^/]+/(label|group))",
}
CORRECTED = {
    # Not a dataset's own figure, nor that of a single file.
    "the zero-anaphor average": r"^(?!tools/score gold/).*/json/scores/[\w+]+/zero/(recall|precision|f1)",
    "averages over a tag that a dataset lacks": rf"/upos-(entities|mentions){_ROW}/(DET|ADJ|VERB|ADV|NUM)",
    "intervals and p-values": rf"/intervals{_ROW}/(low|high|p)|/pairwise{_ROW}/[A-Z]",
    "the archive's differences": rf"/crac-2025/test/tables/main{_ROW}/\S+ difference",
    "a post-evaluation phase whose source is unpublished": (
        r"/thawed/phases/(post//json|/json/results/2)/(state|visibility|datasets|downloads)"
    ),
    "what the archive says of itself": r"/tasks/(crac-2025//json|/json/results/2)/description",
}
_MAY_DIFFER = re.compile(f"({'|'.join([*WORDING.values(), *CORRECTED.values()])})$")

# The one system that answered in plaintext. That needed repairs, so scorer 2 can change its figures.
PLAINTEXT = "Demo-Příklad"
# Here its result is marked, and stays in every table. Elsewhere it is stale.
PUBLISHED = "/tasks/pinned/eval/"
_OTHER_DATA = re.compile(r"other data|scored on CorefUD 1\.[12]")


def may_differ(path):
    return bool(_MAY_DIFFER.search(path))


def reconciled(old, new, path):
    """Two versions of a value. A table loses the marks added since, and the rows that those leave out."""
    if not re.search(r"/tables/[\w-]+\.json/json$", path):
        return old, new
    mark = "earlier scorer" if PUBLISHED in path else "stale"
    if mark == "stale" and path.endswith(("/intervals.json/json", "/pairwise.json/json")):
        old = _without_plaintext(old)
    return old, new | {"rows": [row | {"notes": _earlier_notes(row, mark)} for row in new["rows"]]}


def _without_plaintext(table):
    """In the paired tests a system has a column too, under its letter."""
    letters = {row.get("letter") for row in table["rows"] if row["system"] == PLAINTEXT}
    rows = [row for row in table["rows"] if row["system"] != PLAINTEXT]
    return table | {
        "columns": [column for column in table["columns"] if column["key"] not in letters],
        "rows": [{key: value for key, value in row.items() if key not in letters} for row in rows],
    }


def _earlier_notes(row, mark):
    def is_new(note):
        if note == mark:
            return PLAINTEXT in row.values()
        return row.get("kind") == "reference" and _OTHER_DATA.fullmatch(note)

    return [note for note in row["notes"] if not is_new(note)]
