from pathlib import Path

import pytest

from leaderboard.models import Phase, Task
from scoring.problems import Problem, Severity
from submissions.rules import gravity
from submissions.verdicts import Report, State, Verdict


def phase(primary="head", max_daily=1):
    return Phase(task=Task(primary=primary), max_daily=max_daily)


def report(*outcomes):
    """Each dataset's state, or the code of its one warning."""
    return Report(
        tuple(
            Verdict(name, each)
            if isinstance(each, State)
            else Verdict(name, State.ACCEPTED, problems=(Problem(Severity.WARNING, each, "", None, ""),))
            for name, each in zip("abc", outcomes, strict=False)
        )
    )


@pytest.mark.parametrize(
    ("outcomes", "primary", "is_zero"),
    [
        (("blind-input", State.MISSING, State.REFUSED), "head+singletons", True),
        (("blind-input", "only-singletons"), "head", True),
        (("blind-input", "only-singletons"), "head+singletons", False),
        (("blind-input", State.ACCEPTED), "head", False),
        (("faulty-gold",), "head", False),
    ],
)
def test_a_certain_zero_follows_the_primary_setting(outcomes, primary, is_zero):
    assert bool(gravity.why_zero(report(*outcomes), phase(primary))) == is_zero


def test_grave_warnings_name_their_datasets_where_attempts_are_limited():
    found = report("missing-heads", State.REFUSED, "missing-heads")
    refused = "Refused, and counted as 0: b."
    assert gravity.grave_warnings(found, phase()) == [refused, "Mentions name no head: a, c."]
    assert gravity.grave_warnings(found, phase("exact")) == [refused]
    assert gravity.grave_warnings(found, phase(max_daily=None)) == []


def test_nothing_of_gold_and_nothing_slight_is_grave():
    assert gravity.grave_warnings(report("faulty-gold", "newdoc", State.MISSING), phase()) == []


def test_the_manual_lists_every_grave_warning_and_each_is_a_known_code():
    docs = Path(__file__).parents[3] / "docs"
    known = (docs / "problems.md").read_text() + (docs / "formats.md").read_text()
    for code in gravity.GRAVE:
        assert f"| `{code}`" in known
        assert f"`{code}`" in (docs / "participants.md").read_text()
