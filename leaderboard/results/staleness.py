"""Which results of an earlier scorer may have other figures with a later one.

A result's *traits* are stored with it, and say what kind of upload it came from:

- `format:text`: a file was in this format, whether accepted or refused.
- `refused:columns`: a file was refused with this problem's code.
- `missing:.gz`: a dataset was missing, while a file with its name and this extension was ignored.
- `repaired-text`: a plaintext file was repaired or refused. This is recorded for scorer 1 alone.
- `one-sided-heads`: the answer's heads were derived, against gold that leaves heads unnamed. Only scorer 1
  did that.
"""

from collections.abc import Collection

EVERY = "*"
# Each version of the scorer, oldest first, with the traits of the earlier results that it may change.
# A version that may change all of them lists EVERY.
CHANGES: dict[str, frozenset[str]] = {
    "1": frozenset(),
    "2": frozenset(
        {
            # The cleaner's corrections. In plaintext they change repairs, in JSON also how it is read.
            *("repaired-text", "format:json"),
            # Gold that names no heads.
            "one-sided-heads",
            # Nine columns on a multi-word token's line, and compressed files.
            *("refused:columns", "refused:not-text"),
            *("missing:.gz", "missing:.xz", "missing:.bz2"),
        }
    ),
}


def is_affected(traits: Collection[str] | None, *, scored_by: str, present: str) -> bool:
    """Whether the present version may give other figures than the one that scored. In doubt, it may."""
    if scored_by == present:
        return False
    versions = list(CHANGES)
    if traits is None or scored_by not in versions or present not in versions[versions.index(scored_by) :]:
        return True
    since = versions[versions.index(scored_by) + 1 : versions.index(present) + 1]
    return any(CHANGES[version] & {EVERY, *traits} for version in since)
