"""The lists above results, through a real browser's history and at a phone's width."""

import pytest
from playwright.sync_api import Error

from leaderboard.models import Run
from tests.conftest import stock_firefox
from tests.leaderboard.props import add_run, view

LONG = "llama3_70b_instruct_qlora_multilingual_v2"
LISTS = "[...document.querySelectorAll('.choices select')]"
NAMED = f"{LISTS}.map(list => [list.name, list.value, list.disabled])"
SHOWN = f"{LISTS}.map(list => [list.name, list.querySelector('[selected]').value, false])"


@pytest.fixture
def root(live_cast, live_server):
    for name, quality, track in (("Top", 0.9, "llm"), (LONG, 0.7, "llm"), ("Low", 0.5, "unconstrained")):
        add_run(live_cast.dev, live_cast.ours, name, quality, track=track)
    # These tests have no worker.
    for query in ("", "setting=exact", "setting=exact&dataset=es_demo"):
        for track in ("", "unconstrained"):
            view(live_cast.dev, f"{query}&track={track}")
    for run in Run.objects.all():
        view(live_cast.dev, f"run={run.pk}")
    return f"{live_server.url}/tasks/demo/dev/"


@pytest.fixture(params=[True, False], ids=["back-forward cache", "no cache"])
def history(request, browser, chromium):
    """A tab, and whether its browser keeps left pages alive. Playwright's own never does."""
    cached = request.param
    if browser.browser_type.name == "firefox":
        own = browser.browser_type.launch(**stock_firefox(cached=cached))
    else:
        own = browser.browser_type.launch(
            executable_path=chromium,
            args=["--disable-gpu", "--disable-background-networking"],
            ignore_default_args=["--disable-back-forward-cache"] if cached else [],
        )
    page = own.new_page()
    page.add_init_script("addEventListener('pageshow', event => { window.revived = event.persisted; })")
    yield page, cached
    own.close()


def travel(page, step, address):
    """Playwright's go_back waits for a load, which a revived page does not have."""
    page.evaluate(f"window.revived = undefined; setTimeout(() => {step})")
    for _ in range(600):
        page.wait_for_timeout(50)
        try:
            if page.evaluate("window.revived !== undefined && location.href") == address:
                return
        except Error:  # between two pages
            continue
    pytest.fail(f"{step} did not lead to {address}")


def test_lists_name_what_is_shown_after_back_forward_and_reload(root, history):
    page, cached = history
    for path, name in (("", "setting"), ("", "track"), ("compare/", "b"), ("documents/", "run")):
        page.goto(root + path)
        before = page.evaluate(NAMED)
        with page.expect_navigation():
            page.select_option(f"select[name={name}]", index=2)
        after, address = page.evaluate(NAMED), page.url
        assert after != before
        travel(page, "history.back()", root + path)
        assert page.evaluate("window.revived") == cached
        assert page.evaluate(NAMED) == page.evaluate(SHOWN) == before
        assert page.evaluate("document.querySelector('.unapplied')") is None
        travel(page, "history.forward()", address)
        assert page.evaluate(NAMED) == page.evaluate(SHOWN) == after
        travel(page, "location.reload()", address)
        assert page.evaluate(NAMED) == after


def test_a_choice_by_keyboard_fades_the_figures_until_it_is_applied_or_undone(root, page):
    page.goto(root)
    opacity = "getComputedStyle(document.querySelector('.table-scroll')).opacity"
    for key, faded in (("ArrowDown", True), ("ArrowUp", False), ("ArrowDown", True)):
        page.press("select[name=setting]", key)
        assert (page.evaluate(opacity) != "1") == faded
    page.reload()
    assert page.input_value("select[name=setting]") == "head" and page.evaluate(opacity) == "1"


def test_a_list_starts_afresh_when_the_one_that_it_depends_on_changes(root, page):
    page.goto(f"{root}documents/?document=2&setting=exact")
    for name, value, dropped in (("dataset", "es_demo", "document"), ("track", "unconstrained", "run")):
        with page.expect_navigation():
            page.select_option(f"select[name={name}]", value)
        assert f"{dropped}=" not in page.url and "setting=exact" in page.url
    assert page.locator("select[name=run] :checked").text_content() == "Low"


def test_a_phone_shows_each_chosen_option_whole(root, page):
    page.set_viewport_size({"width": 390, "height": 800})
    # A copy that holds the chosen option alone tells the width that it needs.
    cut = f"""{LISTS}.filter(list => {{
        const copy = list.cloneNode();
        copy.append(list.selectedOptions[0].cloneNode(true));
        Object.assign(copy.style, {{width: "auto", position: "absolute"}});
        list.after(copy);
        const needed = copy.offsetWidth;
        copy.remove();
        const below = list.parentElement.querySelector(".in-full")?.textContent;
        return needed > list.offsetWidth && below !== list.selectedOptions[0].text;
    }}).map(list => list.name)"""
    for path in ("", "tables/datasets/?metric=lea", "compare/", "documents/", "findings/"):
        page.goto(root + path)
        assert page.evaluate(cut) == [] and page.evaluate("document.documentElement.scrollWidth") <= 390
        assert page.locator("select[name=setting] + .in-full").count() == 0
    page.goto(f"{root}compare/?track=unconstrained&a={Run.objects.get(system__name=LONG).pk}")
    assert page.locator("select[name=a] + .in-full").text_content().startswith(f"{LONG} (track LLM)")
