import json

import pytest

from scoring import SCORER_VERSION, macro_average, score
from scoring.cli.score import main
from tests.scoring.shorthand import conllu

PLAIN = f"rules:corefud-1.2|match:head|singletons:no|zeros:dependent|version:{SCORER_VERSION}"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.conllu").write_text(conllu("Ann|(e1--1) saw her|(e1--1)"))
    return tmp_path / "a.conllu"


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], PLAIN),
        (["-xs"], PLAIN.replace("head|singletons:no", "exact|singletons:yes")),
        (["-z", "linear"], PLAIN.replace("dependent", "linear")),
        (["--move-heads"], PLAIN.replace("|version", "|heads:moved|version")),
        (["--heads-only"], PLAIN.replace("|version", "|heads:only|version")),
    ],
)
def test_every_output_names_what_decided_the_score(file, capsys, flags, expected):
    for path in (file, file.parent):
        assert main([str(path), str(path), *flags]) == 0
        out, err = capsys.readouterr()
        assert f"Signature: {expected}\n" in err
        assert "rules:" not in out
        main([str(path), str(path), "--json", *flags])
        report = json.loads(capsys.readouterr().out)
        for part in (report, *report.get("datasets", {}).values()):
            assert list(part["signatures"].values()) == [expected]


def test_a_mean_of_unlike_scores_names_both(file):
    one, other = (score(file, file, zeros=zeros).scores for zeros in ("dependent", "linear"))
    assert macro_average([one, None, one])["head"].signature == PLAIN
    assert macro_average([one, other])["head"].signature == f"{PLAIN} + {other['head'].signature}"
