import pytest

from leaderboard.models import Dataset
from leaderboard.storage import files
from submissions.models import Job
from submissions.queue import worker
from tests.leaderboard.props import analyse, get, rows_of


def forget_ranges():
    for dataset in Dataset.objects.all():
        dataset.statistics = {key: value for key, value in dataset.statistics.items() if "range" not in key}
        dataset.save()


def work(phase=None):
    worker.schedule()
    Job.objects.filter(kind="prune").delete()
    worker.drain()


@pytest.mark.parametrize("measure", [work, analyse])
def test_datasets_without_a_range_get_it_from_a_worker_or_an_export(cast, measure):
    expected = rows_of(cast.dev, "sizes")
    assert all(row["range_p95"] for row in expected.values())
    forget_ranges()
    table = get(cast.dev, "tables/sizes.json").json()
    assert {row["range_p95"] for row in table["rows"]} == {None} and "not measured yet" in table["notes"][0]
    measure(cast.dev)
    assert rows_of(cast.dev, "sizes") == expected
    assert get(cast.dev, "tables/sizes.csv").text.splitlines()[0].endswith(",notes,range_p95")


def test_no_job_is_queued_without_need(cast):
    work()
    assert not Job.objects.filter(kind="measure")


def test_unreadable_gold_holds_up_no_other_and_is_not_tried_again(cast):
    forget_ranges()
    cast.dev.datasets.filter(name="he_demo").update(gold=files.put_text(b"1\tbroken\n"))
    work()
    found = {d.name: d.statistics["range_p95"] for d in cast.dev.datasets.all()}
    assert found.pop("he_demo") is None and all(found.values())
