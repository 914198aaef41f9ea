import io
import zipfile

import pytest
from django.utils import timezone

from leaderboard.tables.catalog import TABLES
from tests.cast import client_of
from tests.leaderboard.props import add_run, analyse, get, rows_of, view

PATHS = [
    *("", "?track=llm", "charts/", "compare/", "compare/differences.json", "documents/", "findings/"),
    *(f"tables/{name}{ending}" for name in TABLES for ending in ("/", ".json")),
]


def change(phase, **fields):
    for name, value in fields.items():
        setattr(phase, name, value)
    phase.save()


def everything(phase, user, paths):
    responses = {path: get(phase, path, user) for path in paths}
    return {path: (r.status_code, r.get("ETag"), hash(r.content)) for path, r in responses.items()}


@pytest.mark.parametrize("visibility", ["own", "blind"])
def test_another_teams_runs_change_no_byte_that_a_team_is_served(cast, visibility):
    phase = cast.blind
    change(phase, visibility=visibility, gold_public=True)
    add_run(phase, cast.ours, "Sys", 0.7)
    last = add_run(phase, cast.ours, "Second", 0.5, track="llm")
    analyse(phase)
    paths = [*PATHS, "findings.zip", f"compare/?a={last.pk + 1}", f"documents/?run={last.pk + 1}"]
    view(phase, user=cast.alice)
    before = everything(phase, cast.alice, paths)
    assert {status for status, _, _ in before.values()} == {200, 404}
    # Better, of the same name, and not analysed: each could show in its own way.
    assert add_run(phase, cast.theirs, "Sys", 1.0, track="llm").pk == last.pk + 1
    add_run(phase, None, "Rules", 0.9, kind="baseline")
    assert everything(phase, cast.alice, paths) == before


def test_a_team_sees_its_own_scores_without_rank_or_bold(cast):
    change(cast.blind, visibility="own")
    add_run(cast.blind, cast.ours, "Sys", 0.9)
    add_run(cast.blind, cast.ours, "Second", 0.5)
    add_run(cast.blind, cast.theirs, "Rival", 0.7)
    assert list(rows_of(cast.blind, "leaderboard", cast.organizer)) == ["Sys", "Rival", "Second"]
    rows = rows_of(cast.blind, "leaderboard", cast.ann)
    assert {name: row["rank"] for name, row in rows.items()} == {"Sys": None, "Second": None}
    assert "<b>" not in get(cast.blind, user=cast.ann).text
    assert "p" not in rows_of(cast.blind, "intervals", cast.ann)["Second"]
    assert rows_of(cast.blind, "leave-one-out", cast.ann) == {}
    assert list(rows_of(cast.blind, "leaderboard", cast.bob)) == ["Rival"]
    for reader in (None, cast.stranger, cast.other_organizer):
        assert rows_of(cast.blind, "leaderboard", reader) == {}


def test_publication_shows_scores_and_golds_statistics_but_not_its_text(cast):
    add_run(cast.blind, cast.ours, "Sys", 0.9)
    analyse(cast.blind)
    assert list(rows_of(cast.blind, "entities", cast.organizer)) == ["gold", "Sys"]
    assert rows_of(cast.blind, "entities", cast.alice) == rows_of(cast.blind, "sizes", cast.alice) == {}
    change(cast.blind, published_at=timezone.now())
    assert list(rows_of(cast.blind, "entities")) == ["gold", "Sys"]
    assert "Total" in rows_of(cast.blind, "sizes")
    assert get(cast.blind, "documents/", cast.alice).status_code == 403
    assert view(cast.blind, user=cast.organizer).status_code == 200


def test_a_public_pack_holds_nothing_of_hidden_gold(cast):
    change(cast.blind, visibility="public")
    add_run(cast.blind, cast.ours, "Sys", 0.9)
    analyse(cast.blind)
    digest = cast.blind.datasets.first().gold.encode()
    for user, shown in ((None, False), (cast.organizer, True)):
        pack = zipfile.ZipFile(io.BytesIO(get(cast.blind, "findings.zip", user).content))
        assert (digest in pack.read("signatures.json")) is shown
        assert (b"\ngold," in pack.read("tables/mentions.csv")) is shown


@pytest.mark.parametrize("path", ["outputs.zip", "static.zip"])
def test_only_the_tasks_organizers_export_outputs_and_the_static_copy(cast, path):
    for user in (None, cast.alice, cast.other_organizer):
        assert get(cast.dev, path, user).status_code == 403
    assert get(cast.dev, path, cast.organizer).status_code == 200


def test_an_unlisted_task_has_no_results_pages(cast):
    change(cast.task, listed=False)
    assert {status for status, _, _ in everything(cast.dev, None, PATHS[:9]).values()} == {404}


def test_single_documents_scores_wait_while_gold_is_secret(cast):
    a, b = (add_run(cast.dev, cast.ours, name, quality) for name, quality in (("A", 0.9), ("B", 0.5)))
    address = f"/tasks/demo/dev/compare/documents.csv?a={a.pk}&b={b.pk}"
    assert "_demo" in client_of(cast.alice).get(address).text
    cast.dev.gold_public = False
    cast.dev.save()
    assert "_demo" not in client_of(cast.alice).get(address).text
    assert "_demo" in client_of(cast.organizer).get(address).text
