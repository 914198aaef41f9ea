import pytest
from django.core.files.base import ContentFile

from leaderboard.storage import files
from scoring.inputs import zips
from scoring.limits import DEFAULT_LIMITS, MB
from submissions.examining.archive import StoredZip, survey
from submissions.verdicts import State


def test_a_file_far_larger_than_its_input_is_not_unzipped(monkeypatch):
    blob = files.put_blob(ContentFile(files.zipped([("small.conllu", b"#" * 17 * MB)])))

    def verdict(words):
        return survey(StoredZip(blob, "a.zip", DEFAULT_LIMITS), {"small": words}, False)[0].verdicts[0]

    assert verdict(10_000).state is State.WAITING
    monkeypatch.setattr(zips, "read_entry", lambda *_: pytest.fail("It was unzipped."))
    assert [problem.code for problem in verdict(10).problems] == ["file-too-large"]
