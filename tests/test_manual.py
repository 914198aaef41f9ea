"""The demo, and the commands that the README and the participants' page show, run against it."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.services.site import BIN, Site

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("demo")) as site:
        site.web = site.serve("--demo")
        yield site


def logins(output):
    return dict(re.findall(r"(\S+@example.org) +password: (\S+)", output))


def sign_in(site, email):
    site.http.cookies.clear()
    site.http.get("/accounts/login/")
    return post(site, "/accounts/login/", login=email, password=logins(site.web.log)[email])


def post(site, path, **fields):
    return site.http.post(path, data=fields | {"csrfmiddlewaretoken": site.http.cookies["csrftoken"]})


def run_examples(page, site, folder, **variables):
    """Every `sh` block of a page. Blocks that install or start something are fenced as `console`."""
    script = "\n".join(re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
    assert "corefboard" in script
    env = site.variables | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "SITE": site.url} | variables
    done = subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", script], cwd=folder, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def test_the_demo_has_scored_systems_in_both_tracks_and_a_working_organizer(demo):
    rows = demo.http.get("/api/v1/tasks/demo/phases/dev/leaderboard/").json()["rows"]
    assert {row["track"] for row in rows} == {"llm", "unconstrained"}
    assert sorted(row["rank"] for row in rows if row["rank"]) == [1, 2, 3, 4, 5]
    assert all(0 < row["score"] < 100 for row in rows)
    sign_in(demo, "organizer@example.org")
    assert demo.http.get("/admin/").status_code == 200


def test_the_participants_page_works_as_written(demo, tmp_path):
    sign_in(demo, "participant@example.org")
    assert "/downloads/sample-conllu/" in demo.http.get("/tasks/demo/dev/submit/").text
    token = re.search(r"cfb_[\w-]+", post(demo, "/account/", label="manual").text)[0]
    output = run_examples("docs/participants.md", demo, tmp_path, TOKEN=token)
    rows = demo.http.get("/api/v1/tasks/demo/phases/dev/leaderboard/").json()["rows"]
    scores = {row["system"]: row["score"] for row in rows}
    assert scores["My baseline"] == scores["Rule baseline"]
    assert f"{scores['My LLM']:.2f}" in output


def test_the_readme_works_as_written(demo, tmp_path):
    (tmp_path / "scoring").symlink_to(ROOT / "scoring")
    assert "CoNLL score:" in run_examples("README.md", demo, tmp_path)


def test_the_readmes_python_prints_a_score_and_its_signature(capsys):
    exec(re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1])
    score, signature = capsys.readouterr().out.split()
    assert (round(float(score), 2), signature.partition("|")[0]) == (69.40, "rules:conll-8.01")


def test_starting_the_demo_again_changes_nothing(demo):
    def state():
        return demo.python(
            "from submissions.models import Submission as S; print(S.objects.count())"
        ), logins(demo.web.log)

    before = state()
    demo.web.stop()
    demo.web = demo.serve("--demo")
    assert state() == before


def anchors(path):
    """Those that GitHub makes of the headings."""
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", ["README.md", *sorted(f"docs/{p.name}" for p in ROOT.glob("docs/*.md"))])
def test_every_link_in_the_manual_leads_somewhere(page):
    path = ROOT / page
    prose = re.sub(r"`[^`\n]+`|^ {4}.*", "", path.read_text(), flags=re.MULTILINE)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = path.parent / file if file else path
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
