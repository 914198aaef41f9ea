"""The sentences that say how two systems compare."""

from collections.abc import Mapping, Sequence

from scoring.analysis.randomization import NOISE, Difference, p_digits


def number(value: float, digits: int) -> str:
    return f"{value:z.{digits}f}".replace("-", "−")


def bounds(test: Difference) -> str:
    return f"{number(test.low, test.digits)} to {number(test.high, test.digits)}"


def p(test: Difference) -> str:
    return f"p = {number(test.p_value, p_digits(test.p_value))}"


def lead(a: str, b: str, gap: float, test: Difference | None) -> str:
    """Who is ahead, as a clause. `gap` is a's score minus b's."""
    if abs(gap) < NOISE:
        return f"{a} and {b} score the same"
    digits = test.digits if test else 2
    points = number(abs(gap), digits) if round(gap, digits) else "less than 0.01"
    ahead, behind = (a, b) if gap > 0 else (b, a)
    return f"{ahead} leads {behind} by {points} points"


def outcome(test: Difference) -> str:
    meaning = "The difference is significant" if test.significant else "The two cannot be told apart"
    return f"{meaning} ({p(test)}). The 95% interval of A − B is {bounds(test)}."


def absences(unscored: Mapping[str, Mapping[str, str]]) -> str:
    """Each system's missing and refused datasets, as a clause: "B has no result on cs_pdt (missing)"."""
    return "; ".join(
        f"{system} has no result on " + ", ".join(f"{name} ({why})" for name, why in sorted(datasets.items()))
        for system, datasets in unscored.items()
        if datasets
    )


def both_answered(datasets: int) -> str:
    return f"the {'one dataset' if datasets == 1 else f'{datasets} datasets'} that both answered"


def blame(datasets: Sequence[str], gap: float, owed: float, shared: Difference | None) -> list[str]:
    """What the datasets that only one system answered do for the leader. They give `owed` of the `gap`."""
    if abs(gap) < NOISE or owed / gap < NOISE:
        return []
    names, s = ", ".join(datasets), "s" if len(datasets) == 1 else ""
    whole = owed / gap > 1 - NOISE
    most_and_rest_unproven = owed / gap > 0.5 and shared is not None and not shared.significant
    if whole or most_and_rest_unproven:
        return [f"So {names} make{s} the difference."]
    return [f"So {names} account{s} for {abs(owed):.2f} of these points."]
