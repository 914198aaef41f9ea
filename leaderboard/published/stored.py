"""Reading back how figures were published. `Result.as_printed` holds their decimals and differences."""

from leaderboard.models import Result
from leaderboard.results.groups import AVERAGED as AVERAGED

# In the place of a metric. The setting that the difference is from takes the measure's.
DIFFERENCE = "difference"


def key(dataset: str, setting: str, metric: str = "conll", measure: str = "") -> str:
    """A figure's name in `as_printed`. The macro-average has no dataset."""
    return "|".join((dataset, setting, metric, "" if metric == "conll" else measure))


def digits(
    result: Result, dataset: str, setting: str, metric: str = "conll", measure: str = ""
) -> int | None:
    """How many decimals a figure was published with. None if it was computed here."""
    found: int | None = result.as_printed.get("digits", {}).get(key(dataset, setting, metric, measure))
    return found


def difference(result: Result, setting: str, base: str) -> tuple[float, int | None] | None:
    """The published CoNLL F1 in `setting` minus that in `base`, and its decimals."""
    differences = result.as_printed.get("differences", {})
    for one, other, sign in ((setting, base, 1), (base, setting, -1)):
        if other in differences.get(one, {}):
            return sign * differences[one][other], digits(result, "", one, DIFFERENCE, other)
    return None
