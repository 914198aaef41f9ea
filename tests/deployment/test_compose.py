"""The Compose file, as Compose reads it, and its processes run without containers."""

import json
import re
import secrets
import shutil
import subprocess
import tomllib
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest

from tests.faults.stage import Stage
from tests.services import S3, Missing, Postgres, Process, Redis, wait_for
from tests.services.processes import program
from tests.services.site import BIN, ROOT

REQUIRED = ("COREFBOARD_URL", "COREFBOARD_SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD")


def filled(**values):
    return (
        {name: secrets.token_hex(32) for name in REQUIRED} | {"COREFBOARD_URL": "https://a.example"} | values
    )


def compose(env):
    try:
        return [program("docker-compose")]
    except Missing:
        command = [program("docker"), "compose"]
    if subprocess.run([*command, "version"], env=env, capture_output=True).returncode:
        raise Missing("Docker's Compose plugin is not installed.")
    return command


def compose_config(folder, values):
    """With the example's variables, and these filled in."""
    shutil.copy(ROOT / "docker/compose.yaml", folder)
    lines = (ROOT / "docker/example.env").read_text().splitlines()
    (folder / ".env").write_text("\n".join([*lines, *(f"{name}={value}" for name, value in values.items())]))
    # Reading the file needs no engine, so none is named.
    env = {"HOME": str(folder), "DOCKER_HOST": f"unix://{folder}/none"}
    arguments = ["--profile", "tls", "config", "--format", "json"]
    return subprocess.run([*compose(env), *arguments], cwd=folder, env=env, capture_output=True, text=True)


def services_of(folder, values):
    done = compose_config(folder, values)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


@pytest.mark.parametrize("name", REQUIRED)
def test_no_secret_or_password_has_a_default(tmp_path, name):
    done = compose_config(tmp_path, {key: value for key, value in filled().items() if key != name})
    assert done.returncode != 0
    assert name in done.stderr


def test_only_the_tls_proxy_is_open_to_other_hosts(tmp_path):
    services = services_of(tmp_path, filled())
    published = {name: port.get("host_ip") for name, s in services.items() for port in s.get("ports", ())}
    assert published == {"web": "127.0.0.1", "tls": None}
    assert services["tls"]["profiles"] == ["tls"]


def test_the_image_gets_what_the_package_is_built_from_and_does_not_run_as_root():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    needed = {*project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"], "requirements.txt"}
    let_in = set(re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.M))
    assert let_in == needed | {project["project"]["readme"], "pyproject.toml", "LICENSE"}
    assert "django-storages==" in (ROOT / "requirements.txt").read_text()
    last_stage = (ROOT / "docker/Dockerfile").read_text().rpartition("FROM ")[2]
    assert int(re.search(r"^USER (\d+)$", last_stage, re.M)[1]) > 0


class ComposeRedis(Redis):
    command = ()

    def _launch(self):
        flags = ["--bind", "127.0.0.1", "--port", str(self.port)]
        return Process(
            [program(self.command[0]), *self.command[1:], *flags], self.folder / "log", cwd=self.folder
        )


def localized(services, changes):
    """The same services, with each container's address and folder replaced by one on this machine."""
    pattern = re.compile("|".join(map(re.escape, changes)))
    return json.loads(pattern.sub(lambda match: str(changes[match[0]]), json.dumps(services)))


def passes_health_check(service, variables):
    kind, *test = service["healthcheck"]["test"]
    folders = [BIN, variables["PATH"], *Path("/usr/lib/postgresql").glob("*/bin")]
    env = variables | service["environment"] | {"PATH": ":".join(map(str, folders))}
    command = ["sh", "-c", test[0].replace("$$", "$")] if kind == "CMD-SHELL" else test
    return subprocess.run(command, env=env, capture_output=True).returncode == 0


def test_its_processes_score_an_upload_through_celery_redis_and_s3(tmp_path):
    with ExitStack() as stack:
        postgres, s3, redis = stack.enter_context(Postgres()), stack.enter_context(S3()), ComposeRedis()
        site = stack.enter_context(Stage(tmp_path / "site"))
        values = filled(POSTGRES_PASSWORD=postgres.password, REDIS_PASSWORD=redis.password, **s3.new_bucket())
        changes = {
            "@postgres:5432": f"@127.0.0.1:{postgres.port}",
            '"5432"': f'"{postgres.port}"',
            "@redis:6379": f"@127.0.0.1:{redis.port}",
            "-p 6379": f"-p {redis.port}",
            "0.0.0.0": "127.0.0.1",
            '"8000"': f'"{site.port}"',
            ":8000/": f":{site.port}/",
            '"/data"': f'"{site.data}"',
        }
        services = localized(services_of(tmp_path, values), changes)
        redis.command = services["redis"]["command"]
        stack.enter_context(redis)
        with psycopg.connect(postgres.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {services['postgres']['environment']['POSTGRES_DB']}")

        site.variables |= services["web"]["environment"]
        for name in ("postgres", "redis", "web", "beat", "worker"):
            service = services[name]
            if "build" in service:
                assert not passes_health_check(service, site.variables)
                site.start(service["command"], service["environment"])
            wait_for(lambda: passes_health_check(service, site.variables), f"{name} to be healthy")  # noqa: B023

        assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING")
        site.token, _ = json.loads(site.python("from tests.faults.seed import seed; seed()"))
        assert site.http.get("/").headers["Location"].startswith("https://")
        # What the TLS proxy adds.
        site.http.headers.update(
            {"Host": "a.example", "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.1"}
        )
        site.assert_scored_once(site.submit())
        assert site.query("SELECT worker FROM submissions_job")[0][0].startswith("celery@")
        stored = s3.client().list_objects_v2(Bucket=values["COREFBOARD_S3_BUCKET"], Prefix="blobs/")
        assert stored["KeyCount"] == 1
        assert not (site.data / "files").exists()
        assert not (site.data / "secret").exists()
        assert [process.stop() for process in site.processes] == [0, 0, 0]
        hidden = (site.token, s3.password, *(values[name] for name in REQUIRED[1:]))
        assert [secret for secret in hidden if secret in site.log] == []
