"""Each track's spread, and the gain over the baseline across editions."""

import pytest
from django.utils import timezone

from leaderboard import access
from leaderboard.models import Task
from leaderboard.organizing import exporting, importing, tasks
from leaderboard.published.archive import install_crac_2025
from leaderboard.tables.board import Board
from leaderboard.tables.catalog import TABLES
from scoring.tables.table import Mark
from tests.cast import scored


@pytest.fixture
def archive(db):
    return install_crac_2025().phases.get()


def table(phase, name):
    phase.task.refresh_from_db()
    return TABLES[name].table(Board.of(phase, access.team_sight(None, phase)))


def test_the_archive_gives_the_papers_deviations(archive):
    rows = table(archive, "spread").rows
    assert [(r.cells[0].value, r.cells[1].value, round(r.cells[5].value, 2)) for r in rows] == [
        ("LLM", 4, 1.27),
        ("Unconstrained", 5, 5.53),
    ]
    assert all(Mark.DERIVED in row.marks for row in rows)


def test_the_archive_computes_three_gains_and_quotes_the_fourth(archive):
    rows = table(archive, "editions").rows
    gains = [
        (r.cells[0].value, r.cells[5].value and round(r.cells[5].value, 1), r.cells[6].value) for r in rows
    ]
    assert gains == [("2022", None, 21), ("2023", 31.5, 31), ("2024", 39.0, 39), ("2025", 35.4, 35)]
    assert [Mark.QUOTED in row.marks for row in rows] == [True, False, False, False]


def test_hidden_scores_give_no_spread_and_no_gain(cast):
    scored(cast.blind, cast.alice)
    assert table(cast.blind, "spread").rows == table(cast.blind, "editions").rows == []


def test_a_linked_edition_shows_only_while_it_is_published(cast, archive, django_capture_on_commit_callbacks):
    cast.task.editions.create(name="Last year", phase=archive)
    (row,) = table(cast.dev, "editions").rows
    assert [cell.value for cell in row.cells[1:5]] == ["CorPipeEnsemble", 75.84, "Baseline-GZ", 58.18]
    with django_capture_on_commit_callbacks(execute=True):
        archive.published_at = None
        archive.save()
    hidden = table(cast.dev, "editions")
    assert not hidden.rows and "Last year is left out: it has no published results" in hidden.notes[0]


def test_a_misspelt_system_is_named(cast, archive):
    cast.task.editions.create(name="Last year", phase=archive, baseline="Basline")
    assert "need both a ranked system and “Basline”" in table(cast.dev, "editions").notes[0]


def test_a_clone_links_the_edition_that_it_follows(cast):
    cast.blind.published_at = timezone.now()
    cast.blind.save()
    clone = tasks.clone_task(cast.task, slug="next", title="Next", with_data=False, actor=cast.organizer)
    assert [(edition.name, edition.phase) for edition in clone.editions.all()] == [("Task demo", cast.blind)]
    assert not cast.task.editions.exists()


def test_task_toml_links_what_the_site_has_and_warns_of_the_rest(archive, tmp_path):
    (tmp_path / "task.toml").write_text(
        'slug = "new"\ntitle = "New"\n'
        '[[editions]]\nname = "2022"\nresults = "elsewhere/test"\nquoted = 21\ncitation = "A paper"\n'
        '[[editions]]\nname = "2025"\nresults = "crac-2025/test"\nbaseline = "Baseline"\n'
    )
    warnings = []
    task = importing.import_task(tmp_path, warn=warnings.append)
    assert len(warnings) == 1 and "editions[1].results" in warnings[0]
    exporting.export_task(task, tmp_path / "again")
    Task.objects.filter(pk=task.pk).update(slug="old")
    again = importing.import_task(tmp_path / "again")
    assert [(e.name, e.phase, e.quoted) for e in again.editions.all()] == [
        ("2022", None, 21),
        ("2025", archive, None),
    ]
