import sqlite3
from contextlib import closing

from tests.releases.kept import unpack
from tests.services import Site


def test_every_job_of_release_1_gets_its_task(tmp_path):
    unpack("data", tmp_path)
    with Site(tmp_path) as site:
        site.run("migrate")
    with closing(sqlite3.connect(tmp_path / "data" / "corefboard.sqlite3")) as database:
        jobs = database.execute(
            "SELECT slug, arguments FROM submissions_job LEFT JOIN leaderboard_task t ON t.id = task_id "
            "WHERE kind != 'normalise'"
        )
        assert set(jobs) == {("pinned", "{}")}
