"""Release 1's file commands, stored counts and task.toml under today's code."""

import tomllib

import pytest
from django.core.management import call_command

import scoring
from tests.releases import recording
from tests.releases.comparing import assert_kept
from tests.releases.kept import ANSWERS, FOLDER, unpack
from tests.services import Site


@pytest.fixture
def site(tmp_path):
    unpack("inputs", tmp_path)
    with Site(tmp_path) as site:
        yield site


@pytest.mark.parametrize("command", ANSWERS["tools"])
def test_a_command_gives_the_same_status_and_json(site, command):
    assert_kept(ANSWERS["tools"][command], recording.run(site, command), f"tools/{command}")


def test_stored_counts_give_the_same_scores():
    counts = scoring.Counts.from_bytes((FOLDER / "counts.bin").read_bytes())
    scores = {name: each.as_dict() for name, each in counts.scores().items()}
    assert_kept(ANSWERS["counts"], {"documents": list(counts.document_ids), "scores": scores})


@pytest.mark.django_db(transaction=True)
def test_an_exported_task_is_imported_and_exported_whole(site):
    call_command("import_task", site.folder / "task")
    call_command("export_task", "pinned", site.folder / "again")
    old, new = (tomllib.loads((site.folder / name / "task.toml").read_text()) for name in ("task", "again"))
    # A later release may write a later format.
    assert_kept(old | {"format": new["format"]}, new)
    files = [path.relative_to(site.folder / "task") for path in (site.folder / "task").rglob("*.conllu")]
    assert files
    for file in files:
        assert (site.folder / "again" / file).read_bytes() == (site.folder / "task" / file).read_bytes()
