"""axe-core over the main pages, which also must fit a phone's width."""

import os
from pathlib import Path

import pytest

from leaderboard.models import Result
from leaderboard.results import analyses
from scoring.formats import Format
from submissions.queue import worker
from tests.cast import answers, scored, sign_in
from tests.leaderboard.props import view

PUBLIC = ["/", "/accounts/login/", "/accounts/signup/", "/tasks/demo/", "/tasks/demo/eval/", "/nowhere/"]
RESULTS = [
    "",
    "tables/",
    "tables/main/",
    "tables/datasets/",
    "charts/",
    "compare/",
    "errors/",
    "documents/",
    "findings/",
]
OWN = ["/account/", "/tasks/demo/team/", "/tasks/demo/dev/submit/", "/tasks/demo/systems/add/"]


@pytest.fixture
def axe():
    path = os.environ.get("COREFBOARD_AXE")
    if not path:
        pytest.skip("COREFBOARD_AXE does not name axe-core's axe.min.js (npm install axe-core)")
    return Path(path).read_text()


def findings(page, axe, url):
    page.goto(url, wait_until="networkidle")
    # Evaluated through the debugging protocol, since the site's policy rightly blocks added scripts.
    page.evaluate(axe)
    found = [
        f"{url}: {violation['id']} at {node['target']}"
        for violation in page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found.append(f"{url}: wider than the window")
    return found


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_the_main_pages_have_no_serious_finding(live_cast, live_server, page, axe, scheme, width):
    cast = live_cast
    files = {name: b"Sure:\n" + data for name, data in answers(0.7, format=Format.TEXT).items()}
    submissions = [
        scored(cast.dev, cast.alice, files, track="llm"),
        scored(cast.dev, cast.ann, b"", system="B"),
    ]
    system = f"/tasks/demo/systems/{scored(cast.dev, cast.bob).run.system_id}/results/"
    analyses.request(Result.objects.all())
    worker.drain()
    view(cast.dev)
    admin = ["", f"leaderboard/task/{cast.task.pk}/change/", f"leaderboard/phase/{cast.dev.pk}/change/"]
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 900})
    found = []
    for user, paths in (
        (None, [*PUBLIC, system, *(f"/tasks/demo/dev/{path}" for path in RESULTS)]),
        (cast.alice, OWN + [submission.get_absolute_url() for submission in submissions]),
        (cast.organizer, [f"/admin/{path}" for path in admin]),
    ):
        sign_in(page, live_server, user)
        for path in paths:
            found += findings(page, axe, live_server.url + path)
    assert not found, "\n".join(found)


def test_a_term_opens_by_keyboard_on_a_phone_and_stays_on_the_screen(live_cast, live_server, page):
    page.set_viewport_size({"width": 390, "height": 700})
    for path, word in (("/tasks/demo/", "head match"), ("/tasks/demo/dev/", "What the scores mean")):
        page.goto(live_server.url + path)
        page.get_by_role("button", name=word).press("Enter")
        opened = page.locator(":popover-open")
        box = opened.bounding_box()
        assert "same head word" in opened.inner_text()
        assert 0 <= box["x"] <= 390 - box["width"] and 0 <= box["y"] <= 700 - box["height"]
        page.keyboard.press("Escape")
        assert opened.count() == 0
