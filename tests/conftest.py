import os
import shutil
import subprocess

import pytest

pytest.register_assert_rewrite("tests.faults.stage")

DATABASE = {"db", "transactional_db", "live_server", "django_db_setup"}
SLOW = {"chromium", "live_server", "transactional_db"}


def pytest_addoption(parser):
    described = "run one case of each test that needs no other program; with a database, one of each file"
    parser.addoption("--quick", action="store_true", help=described)
    parser.addoption("--firefox", action="store_true", help="run the browser tests in Firefox, not Chromium")


def pytest_itemcollected(item):
    if DATABASE.intersection(item.fixturenames) or item.get_closest_marker("django_db"):
        item.add_marker("database")


def sampled_from(item):
    return item.path if item.get_closest_marker("database") else item.nodeid.partition("[")[0]


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        light = [i for i in items if SLOW.isdisjoint(i.fixturenames) and not i.get_closest_marker("slow")]
        kept = set({sampled_from(item): item for item in reversed(light)}.values())
        config.hook.pytest_deselected(items=[item for item in items if item not in kept])
        items[:] = [item for item in items if item in kept]


@pytest.fixture(scope="session", autouse=True)
def _no_programs_when_quick(pytestconfig):
    """Skips a test when it starts one. Servers, LaTeX and job processes take most of the suite's time."""
    with pytest.MonkeyPatch.context() as patch:
        if pytestconfig.getoption("--quick"):
            patch.setattr(subprocess.Popen, "__init__", lambda *_, **__: pytest.skip("starts a program"))
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """With COREFBOARD_NO_SKIPS set, as in CI, a skipped test fails."""
    report = yield
    if report.skipped and os.environ.get("COREFBOARD_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skips are not allowed here: {report.longrepr[-1]}"
    return report


@pytest.fixture
def cast(db):
    from django.core.cache import caches

    from tests.cast import Cast

    for name in ("results", "rates"):
        caches[name].clear()
    return Cast()


@pytest.fixture
def live_cast(transactional_db, cast):
    """The cast, committed, for tests with threads or a live server."""
    from django.core.cache import cache

    cache.clear()
    return cast


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not on the PATH")
    return program


def stock_firefox(*, cached=False):
    """How to launch it. Playwright 1.58 drives Firefox 153; 1.66 sends commands that 153 and 157 lack."""
    program = shutil.which("firefox") or pytest.fail("Firefox is not on the PATH")
    # A page from the back-forward cache has no load event, for which Playwright's go_back waits.
    kept = {"browser.sessionhistory.max_total_viewers": 8 if cached else 0}
    return {"channel": "moz-firefox", "executable_path": program, "firefox_user_prefs": kept}


@pytest.fixture(scope="module")
def browser(chromium, pytestconfig):
    from playwright.sync_api import sync_playwright

    # Playwright keeps an event loop on this thread, which Django would take for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        if pytestconfig.getoption("--firefox"):
            yield playwright.firefox.launch(**stock_firefox())
        else:
            flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
            yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def page(browser):
    """A browser tab. The test fails if a script throws or the content security policy blocks anything."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(60_000)
    tab, errors = context.new_page(), []
    tab.on("pageerror", lambda error: errors.append(str(error)))
    tab.on("console", lambda m: m.type == "error" and "status of 4" not in m.text and errors.append(m.text))
    yield tab
    context.close()
    assert errors == []
