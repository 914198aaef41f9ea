"""Every case of mistakes/: one model-written corpus, and its answer with one ordinary mistake a file."""

import json

import pytest

from scoring.cli.score import main
from tests.scoring.shorthand import MISTAKES

CASES = [json.loads(line) for line in (MISTAKES / "cases.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("with_input", [True, False], ids=["input", "derived"])
@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_a_mistake_has_its_expected_outcome(case, with_input, capsys):
    arguments = [str(MISTAKES / case["gold"]), str(MISTAKES / case["answer"]), "--json", *case["flags"]]
    status = main(arguments + ["--input", str(MISTAKES / case["input"])] * with_input)
    report = json.loads(capsys.readouterr().out)
    errors = [problem["line"] for problem in report["problems"] if problem["severity"] == "error"]
    if case["outcome"] == "refuse":
        assert (status, report["scores"]) == (1, {})
        assert case.get("line", errors[0]) in errors
        return
    assert (status, errors) == (0, [])
    if case["outcome"] != "score":
        assert bool(report["problems"]) == (case["outcome"] == "warn")
    expected = pytest.approx(case["scores"]["head"]["conll"], abs=case.get("tolerance", 1e-6))
    assert report["scores"]["head"]["conll"] == expected
