"""A site of release 1 carries on: from its data folder, and from its backup on PostgreSQL."""

import gzip
import sqlite3
from contextlib import ExitStack, closing
from zipfile import ZipFile

import httpx
import psycopg
import pytest

from tests.cast import zipped
from tests.releases import recording
from tests.releases.comparing import assert_kept
from tests.releases.kept import ANSWERS, FOLDER, LOGINS, unpack
from tests.services import Postgres, Site, wait_for


def once_ready(browser, path):
    wait_for(lambda: browser.get(path, timeout=60).status_code != 202, path)
    return browser.get(path, timeout=60).status_code


def copy_session(data, url):
    """A backup leaves sessions out, but a database that is upgraded in place keeps them."""
    columns = "session_key, session_data, expire_date"
    with closing(sqlite3.connect(data / "corefboard.sqlite3")) as old, psycopg.connect(url) as new:
        row = old.execute(f"SELECT {columns} FROM django_session").fetchone()
        new.execute(f"INSERT INTO django_session ({columns}) VALUES (%s, %s, %s)", row)


@pytest.fixture(scope="module", params=["data folder", "backup on PostgreSQL"])
def site(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release-1")
    unpack("inputs", folder)
    with ExitStack() as stack:
        if request.param == "data folder":
            unpack("data", folder)
            site = stack.enter_context(Site(folder))
        else:
            unpack("data", folder / "before")
            variables = {
                "DATABASE_URL": stack.enter_context(Postgres()).new_database(),
                "COREFBOARD_SECRET_KEY": (folder / "before" / "data" / "secret").read_text(),
            }
            site = stack.enter_context(Site(folder, variables))
            # This loads the rows at release 1's migrations, and then applies the later ones.
            site.run("restore", FOLDER / "backup.zip")
            copy_session(folder / "before" / "data", variables["DATABASE_URL"])
        site.serve()
        # Before any test can change the site.
        site.seen = recording.visit(site, ANSWERS["get"], ANSWERS["client"], LOGINS)
        yield site


@pytest.mark.parametrize("part", ["get", "operations", "receipt", "upload", "client"])
def test_the_api_the_tables_and_the_client_answer_as_they_did(site, part):
    assert_kept(ANSWERS[part], site.seen[part], part)


def test_post_evaluation_is_known_and_hidden_where_its_source_was_unpublished(site):
    for task, state in (("pinned", "open"), ("thawed", "closed")):
        phases = site.http.get(f"/api/v1/tasks/{task}/phases/").json()["results"]
        followers = [
            (p["slug"], p["post_evaluation_of"], p["state"]) for p in phases if p["post_evaluation_of"]
        ]
        assert followers == [("post", "eval", state)]


def test_the_waiting_job_is_scored(site):
    outcome = site.outcome(LOGINS["waiting"], LOGINS["tokens"]["birch"])
    then = ANSWERS["get"][f"organizer /api/v1/submissions/{LOGINS['waiting']}/"]["json"]
    assert (outcome["status"], outcome["score"]) == ("scored", pytest.approx(then["score"]))


def test_a_stored_zero_anaphor_average_is_that_of_the_one_dataset_with_zeros(site):
    request = "organizer /api/v1/submissions/1/"
    then, now = ANSWERS["get"][request]["json"], site.seen["get"][request]["json"]
    for setting, scores in then["datasets"]["es_demo"]["scores"].items():
        assert now["scores"][setting]["zero"] == pytest.approx(scores["zero"])


def test_the_session_is_still_signed_in_and_its_pages_open(site):
    with httpx.Client(
        base_url=site.url, cookies={"sessionid": LOGINS["session"]}, trust_env=False
    ) as browser:
        assert browser.get("/api/v1/me/").json()["email"] == "alder@example.org"
        for page in ("/account/", "/tasks/pinned/team/", "/submissions/1/", "/tasks/pinned/dev/documents/"):
            assert once_ready(browser, page) == 200, page


def test_a_stored_result_gets_its_errors_explained(site):
    best = site.http.get("/api/v1/tasks/pinned/phases/dev/leaderboard/").json()["rows"]
    best = next(row for row in best if not row["citation"])
    path = f"/api/v1/tasks/pinned/phases/dev/runs/{best['run']}/errors/"
    assert once_ready(site.http, path) == 200
    found = site.http.get(path).json()
    assert found["conll"] == pytest.approx(best["score"]) and found["mended"] >= found["conll"]


def test_the_organizers_password_opens_the_admin(site):
    with httpx.Client(base_url=site.url, trust_env=False, timeout=60) as browser:
        browser.get("/accounts/login/")
        form = {"login": "organizer@example.org", "password": LOGINS["password"]}
        browser.post("/accounts/login/", data=form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        assert "Demo team Dogwood" in browser.get("/admin/leaderboard/team/").text
        assert "Submitted gold" in browser.get("/admin/leaderboard/auditentry/").text
        assert once_ready(browser, "/tasks/pinned/eval/outputs.zip") == 200


def test_the_invitation_still_leads_to_its_team(site):
    assert "Demo team Alder" in site.http.get(f"/join/{LOGINS['invitation']}/").text


@pytest.mark.parametrize("team", ["cedar", "dogwood"])
def test_a_suspended_or_unapproved_team_still_cannot_upload(site, team):
    upload = (site.folder / "upload.zip").read_bytes()
    assert site.upload("pinned/dev", LOGINS["tokens"][team], upload).status_code == 403


@pytest.mark.parametrize(("team", "suspended"), [("alder", False), ("cedar", True), ("dogwood", False)])
def test_a_suspended_team_is_told_from_a_waiting_one(site, team, suspended):
    headers = {"Authorization": f"Bearer {LOGINS['tokens'][team]}"}
    assert site.http.get("/api/v1/tasks/pinned/team/", headers=headers).json()["suspended"] is suspended


def test_a_founder_is_on_record_as_having_accepted_the_unchanged_terms(site):
    headers = {"Authorization": f"Bearer {LOGINS['tokens']['birch']}"}
    terms = site.http.get("/api/v1/tasks/pinned/terms/", headers=headers).json()
    assert (terms["version"], terms["text"]) == (1, "A demo.") and terms["accepted_at"]


def test_no_row_and_no_file_is_lost(site):
    site.run("backup", "today.zip")
    with ZipFile(FOLDER / "backup.zip") as old, ZipFile(site.folder / "today.zip") as new:
        for name in old.namelist():
            if name.startswith("files/"):
                # A text that is stored again may be compressed differently.
                content = gzip.decompress if name.endswith(".gz") else bytes
                assert content(new.read(name)) == content(old.read(name)), name
            elif name.startswith(("tables/leaderboard", "tables/submissions")):
                assert len(new.read(name).splitlines()) >= len(old.read(name).splitlines()), name


def test_a_worker_measures_the_range_unasked(site):
    url = "/tasks/pinned/dev/tables/sizes.json"
    assert site.http.get(url).json()["rows"]
    wait_for(lambda: all(row["range_p95"] for row in site.http.get(url).json()["rows"]) or None, "the ranges")


def test_a_stored_submission_is_a_base_and_the_chain_survives_a_backup(site, tmp_path):
    token = LOGINS["tokens"]["alder"]
    base = site.outcome(1, token)
    with ZipFile(site.folder / "upload.zip") as whole:
        name = next(name for name in whole.namelist() if "en_demo" in name)
        one = zipped({name: whole.read(name)})

    def build(on, base_id):
        fields = {"track": base["track"], "system": base["system"], "base": str(base_id)}
        return on.outcome(
            on.upload("pinned/dev", token, one, **fields).raise_for_status().json()["id"], token
        )

    built = build(site, 1)
    site.run("backup", tmp_path / "built.zip")
    with Site(tmp_path / "restored") as restored:
        restored.run("restore", tmp_path / "built.zip")
        restored.serve()
        again = build(restored, built["id"])
    for each in (built, again):
        carried = each["datasets"]["es_demo"]
        assert (each["status"], carried["carried_from"]) == ("scored", 1)
        then = base["datasets"]["es_demo"]["scores"]["head"]["conll"]
        assert carried["scores"]["head"]["conll"] == pytest.approx(then)
