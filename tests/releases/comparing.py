"""Whether today's JSON has every key and value of an earlier release's."""

import math

from tests.releases.corrections import may_differ, reconciled


def assert_kept(old, new, path=""):
    lost = losses(old, new, path)
    assert not lost, "\n".join(lost)


def losses(old, new, path=""):
    """A line for each value of `old` that `new` lacks or has changed. New keys and end columns are fine."""
    if may_differ(path):
        return []
    old, new = reconciled(old, new, path)
    if isinstance(old, list) and isinstance(new, list):
        if path.endswith("/columns"):
            keys, now = ([column["key"] for column in columns] for columns in (old, new))
            if keys != now[: len(keys)]:
                return [f"{path} were {keys} and are {now}"]
            old, new = ({column["key"]: column for column in columns} for columns in (old, new))
        elif len(old) == len(new):
            old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{path}/{key} is gone" for key in old if key not in new]
        return gone + [
            line for key in old if key in new for line in losses(old[key], new[key], f"{path}/{key}")
        ]
    return [] if _same(old, new) else [f"{path} was {old!r:.200} and is {new!r:.200}"]


def _same(old, new):
    if isinstance(old, float) and isinstance(new, float):
        # Sums may be taken in another order.
        return math.isclose(old, new, abs_tol=1e-9)
    return type(old) is type(new) and old == new
