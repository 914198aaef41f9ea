"""What release 1 stored shows the corrected figures once it is migrated."""

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command

from leaderboard import bibtex
from leaderboard.models import Dataset, Result, Task
from leaderboard.published import import_published, install_crac_2025
from leaderboard.results import revisions
from leaderboard.storage import files
from scoring.metrics.counts import Counts, macro_average
from tests.leaderboard.props import add_run, rows_of
from tests.leaderboard.published.test_archive import assert_as_in_the_paper, by_system

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]


def upgrade():
    """Going back drops all that release 1 did not store."""
    call_command("migrate", "leaderboard", "0002", verbosity=0)
    call_command("migrate", verbosity=0)
    for task in Task.objects.all():
        revisions.touch(task.pk)


def test_zero_averages_and_published_figures_are_corrected_and_stored_scores_stay(cast):
    add_run(cast.dev, cast.ours, "Whole", 1.0)
    add_run(cast.dev, cast.ours, "Lacking", 1.0, without=["cs_demo", "he_demo"])
    for result in Result.objects.all():
        each = [Counts.from_bytes(stored.counts).scores() for stored in result.datasets.all()]
        average = macro_average(each + [None] * len(result.unscored), zero_anaphors=[True] * 4)
        result.scores = {setting: scores.as_dict() for setting, scores in average.items()}
        result.save()
    archive = install_crac_2025()
    archive.description = "Nothing was computed on this site."
    archive.save()
    import_published(
        cast.blind, b"system,head,exact\nWinner-2023,50.25,40.5", "t.csv", citation="A", actor=None
    )
    scores, measurable = (
        list(Result.objects.order_by("pk").values("scores")),
        list(Dataset.objects.order_by("pk").values("measurable")),
    )

    upgrade()

    assert list(Result.objects.order_by("pk").values("scores")) == scores
    assert list(Dataset.objects.order_by("pk").values("measurable")) == measurable
    rows = rows_of(cast.dev, "datasets", query="metric=zero&setting=exact")
    assert {name: (row["average"], row["he_demo"]) for name, row in rows.items()} == {
        "Whole": (100, None),
        "Lacking": (50, None),
    }
    assert_as_in_the_paper(Task.objects.get(pk=archive.pk).phases.get())
    namesake = rows_of(cast.blind, "main", cast.organizer)["Winner-2023"]
    assert namesake["notes"] == ["reference", "published", "derived here"]


def test_an_installed_archive_gains_its_paper_and_its_winner(cast):
    fresh = install_crac_2025()
    Task.objects.filter(pk=fresh.pk).update(description=fresh.description.partition("\n**CorPipe")[0])
    upgrade()
    upgraded = Task.objects.get(pk=fresh.pk)
    assert upgraded.description == fresh.description
    assert bibtex.read(upgraded.citation) == bibtex.read(fresh.citation) != []
    assert not Task.objects.get(slug="demo").citation


def test_a_lost_gold_file_does_not_stop_the_upgrade(cast):
    add_run(cast.dev, cast.ours, "Sys", 1.0)
    default_storage.delete(files.text_path(cast.dev.datasets.get(name="en_demo").gold))
    upgrade()
    assert by_system(cast.dev, "datasets", "metric=zero")["Sys"]["average"] == "100.00"
