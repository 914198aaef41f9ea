import re
import runpy
import subprocess
from dataclasses import astuple

import pytest
from django.core.exceptions import ImproperlyConfigured

from leaderboard.config import environment
from scoring.limits import MB
from tests.services.site import BIN, ROOT

MANUAL = (ROOT / "docs/operators.md").read_text()


def load_settings():
    return runpy.run_path(str(ROOT / "leaderboard/config/settings.py"))


def test_the_manual_lists_exactly_the_variables_that_are_read_with_their_defaults(monkeypatch):
    read, text = {}, environment.text

    def noting(name, default=""):
        read[name] = default
        return text(name, default)

    monkeypatch.setattr(environment, "text", noting)
    # These make further variables count.
    for name in ("S3_BUCKET", "ORCID_ID", "GITHUB_ID", "SECRET_KEY"):
        monkeypatch.setenv(f"COREFBOARD_{name}", "set")
    load_settings()
    documented = dict(re.findall(r"^\| `((?!AWS_)[A-Z][A-Z0-9_]+)` \|([^|]*)\|", MANUAL, re.M))
    assert documented.keys() == read.keys()
    assert {
        name: value for name, value in read.items() if value and f"`{value}`" not in documented[name]
    } == {}


def test_every_limit_on_files_can_be_set(monkeypatch):
    for name in re.findall(r"COREFBOARD_MAX_\w+", MANUAL):
        monkeypatch.setenv(name, "7")
    assert set(astuple(load_settings()["FILE_LIMITS"])) == {7, 7 * MB}


def test_no_other_module_of_the_site_reads_a_variable_of_its_own():
    sources = [p for package in ("leaderboard", "submissions") for p in (ROOT / package).rglob("*.py")]
    site = "".join(path.read_text() for path in sources if "client" not in path.relative_to(ROOT).parts)
    assert {name for name in re.findall(r"COREFBOARD_[A-Z0-9_]+\b", site) if name not in MANUAL} == set()
    assert re.findall(r"os\.environ(?:\.get\(|\[)(.*?)[,)\]]|os\.getenv", site) == ["name"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("COREFBOARD_MAX_UPLOAD_MB", "1G"),
        ("COREFBOARD_JOB_SECONDS", "0"),
        ("COREFBOARD_WEB_THREADS", "0"),
        ("COREFBOARD_SIGNUP", "closed"),
        ("COREFBOARD_URL", "coref.example.org"),
        ("DATABASE_URL", "mysql://127.0.0.1/site"),
        ("DATABASE_URL", "postgres://user:pass/word@127.0.0.1/site"),
        ("DATABASE_URL", "no address"),
        ("REDIS_URL", "127.0.0.1:6379"),
    ],
)
def test_a_bad_value_is_refused_by_its_name(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=name):
        load_settings()


def test_a_first_run_makes_a_private_secret_of_its_own_and_keeps_it(tmp_path, capsys):
    one, other = tmp_path / "one", tmp_path / "other"
    one.mkdir(), other.mkdir()
    assert (
        environment.stored_secret(one) == environment.stored_secret(one) != environment.stored_secret(other)
    )
    assert (one / "secret").stat().st_mode & 0o077 == 0
    assert capsys.readouterr().err == ""


def test_a_host_that_shares_no_folder_makes_up_no_secret(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFBOARD_S3_BUCKET", "site")
    with pytest.raises(ImproperlyConfigured, match="COREFBOARD_SECRET_KEY"):
        environment.stored_secret(tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_production_process_says_when_it_makes_a_secret(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("REDIS_URL", "redis://127.0.0.1")
    secret = environment.stored_secret(tmp_path)
    notice = capsys.readouterr().err
    assert "making a new secret" in notice
    assert secret not in notice


@pytest.mark.parametrize("role", ["worker", "beat"])
def test_celery_does_not_start_without_redis(role, tmp_path):
    done = subprocess.run(
        [BIN / "celery", "-A", "leaderboard.config", role],
        env={"COREFBOARD_DATA": str(tmp_path)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 2
    assert "Celery needs REDIS_URL" in done.stderr
