import json
import shutil
from contextlib import ExitStack

import pytest

from tests.faults.stage import Gate, Stage
from tests.services import Postgres, Redis, Site


@pytest.fixture(scope="package")
def seeded(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("seeded")) as site:
        return site, json.loads(site.python("from tests.faults.seed import seed; seed()"))


@pytest.fixture(scope="package")
def backup(seeded):
    site, _ = seeded
    site.run("backup", "seeded.zip")
    return site.folder / "seeded.zip"


@pytest.fixture(scope="package")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="package")
def seeded_database(postgres, backup, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("restored"), {"DATABASE_URL": postgres.new_database()}) as site:
        site.run("restore", backup)
        return site.variables["DATABASE_URL"]


@pytest.fixture(params=["embedded", "celery"])
def stage(request, seeded, tmp_path):
    """A site yet to be launched. A third mode, "postgres", is the embedded worker on PostgreSQL."""
    site, tokens = seeded
    variables = {"COREFBOARD_LEASE_SECONDS": "3", "COREFBOARD_JOB_PROCESSES": "1"}
    with ExitStack() as stack:
        if request.param != "embedded":
            like = request.getfixturevalue("seeded_database")
            variables["DATABASE_URL"] = request.getfixturevalue("postgres").new_database(like=like)
        redis = stack.enter_context(Redis()) if request.param == "celery" else None
        stage = stack.enter_context(Stage(tmp_path, variables | ({"REDIS_URL": redis.url} if redis else {})))
        stage.variables |= {"COREFBOARD_URL": stage.url, "EMAIL_URL": f"filemail:///{tmp_path}/mail"}
        stage.redis, (stage.token, stage.operator_token) = redis, tokens
        shutil.copytree(site.data, stage.data)
        yield stage
        log = stage.log
    print(log)
    secrets = [*tokens, stage.variables.get("COREFBOARD_SECRET_KEY"), redis and redis.password]
    if request.param != "embedded":
        secrets.append(request.getfixturevalue("postgres").password)
    assert [secret for secret in (*secrets, "Entity=") if secret and secret in log] == []


@pytest.fixture
def gate(stage):
    gate = Gate(stage)
    yield gate
    gate.open()
