import re
from pathlib import Path

from django.core.management import call_command

from tests.callers import Caller

TASK = "tasks/{task}/"
PHASE = TASK + "phases/{phase}/"
# Scripts are written against these. A route may be added, but never removed or renamed.
ROUTES = {
    "GET me/": "account_read",
    "GET tokens/": "account_list_tokens",
    "DELETE tokens/{id}/": "account_revoke_token",
    "GET tasks/": "tasks_list",
    f"GET {TASK}": "tasks_read",
    f"GET {TASK}phases/": "tasks_list_phases",
    f"GET {PHASE}": "tasks_read_phase",
    f"GET {PHASE}downloads/{{download}}/": "tasks_download",
    f"GET {PHASE}leaderboard/": "leaderboard_read",
    f"GET {PHASE}runs/{{run}}/errors/": "leaderboard_errors",
    f"GET {TASK}terms/": "team_read_terms",
    f"POST {TASK}terms/": "team_accept_terms",
    f"GET {TASK}team/": "team_read",
    f"POST {TASK}team/": "team_create",
    f"POST {TASK}team/invitation/": "team_invite",
    f"POST {TASK}team/leave/": "team_leave",
    f"POST {TASK}team/remove/": "team_remove_member",
    "POST join/": "team_join",
    f"GET {TASK}systems/": "systems_list",
    f"POST {TASK}systems/": "systems_create",
    f"GET {TASK}systems/{{id}}/": "systems_read",
    f"PATCH {TASK}systems/{{id}}/": "systems_describe",
    f"DELETE {TASK}systems/{{id}}/": "systems_delete",
    f"GET {PHASE}quotas/": "submissions_list_quotas",
    f"GET {PHASE}submissions/": "submissions_list_phase",
    f"POST {PHASE}submissions/": "submissions_create",
    f"GET {PHASE}checks/": "submissions_list_checks",
    f"POST {PHASE}checks/": "submissions_check",
    f"GET {TASK}news/": "tasks_news",
    "GET submissions/": "submissions_list",
    "GET submissions/{id}/": "submissions_read",
    "GET submissions/{id}/upload/": "submissions_download",
    "GET submissions/{id}/restored/{dataset}/": "submissions_download_restored",
    "POST submissions/{id}/choose/": "submissions_choose",
}


def test_the_schema_holds_exactly_the_public_routes(db):
    assert {
        f"{method.upper()} {path.removeprefix('/api/v1/')}": operation["operationId"]
        for path, operations in Caller().get("/api/v1/schema/").json()["paths"].items()
        for method, operation in operations.items()
    } == ROUTES


def test_the_schema_is_valid_and_made_without_a_warning(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    assert (tmp_path / "schema.yml").read_text().startswith("openapi: 3")


def test_the_manual_lists_every_route():
    manual = (Path(__file__).parents[3] / "docs" / "api.md").read_text()
    listed = re.findall(r"^\| `((?:GET|POST|PATCH|DELETE) [^`]+)`", manual, re.MULTILINE)
    assert {route.replace("PHASE/", PHASE).replace("TASK/", TASK) for route in listed} == set(ROUTES)


def test_the_browsable_page_works_from_this_site_alone(page, live_server, live_cast):
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    page.goto(f"{live_server.url}/api/v1/docs/")
    page.get_by_text("The tasks on this site").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    page.locator(".live-responses-table").get_by_text("Task demo").wait_for()
    assert page.locator(".opblock").count() == len(ROUTES)
    assert [a for a in addresses if not a.startswith((live_server.url, "data:"))] == []
