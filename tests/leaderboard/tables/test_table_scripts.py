from leaderboard.published import install_crac_2025
from tests.leaderboard.props import add_run, get


def test_a_table_sorts_by_a_column_and_follows_the_chosen_track(live_cast, live_server, page):
    install_crac_2025()
    page.goto(f"{live_server.url}/tasks/crac-2025/test/tables/datasets/")
    first = page.locator("tbody th bdi").first
    page.get_by_role("button", name="hbo_").click()
    assert first.text_content() == "LLM-NUST-FewShot"
    page.get_by_role("button", name="hbo_").click()
    assert first.text_content() == "LLM-UWB"
    with page.expect_navigation():
        page.select_option("[name=track]", "llm")
    assert page.locator("tbody tr").count() == 4


def test_a_table_is_copied_as_latex(live_cast, live_server, page):
    add_run(live_cast.dev, live_cast.ours, "A & B", 0.9)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{live_server.url}/tasks/demo/dev/tables/main/")
    page.get_by_role("button", name="Copy LaTeX").click()
    page.get_by_role("button", name="Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == get(live_cast.dev, "tables/main.tex").text


def test_a_table_fades_at_its_edge_until_it_is_scrolled_to_its_end(live_cast, live_server, page):
    install_crac_2025()
    page.goto(f"{live_server.url}/tasks/crac-2025/test/")
    page.locator(".table-scroll.cut").evaluate("box => box.scrollTo(box.scrollWidth, 0)")
    page.wait_for_selector(".table-scroll:not(.cut)")
