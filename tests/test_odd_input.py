"""Every form and address, given what no browser would send, by people who may use them."""

import re

import pytest
from django.db import transaction

from submissions import intake
from tests.cast import client_of, upload_of
from tests.test_no_leaks import PARAMETER, ids_for, routes

ODD = ["\0", "9" * 400]
FIELD = re.compile(r'<(?:input|select|textarea|button)\b[^>]* name="([^"]+)"')

GONE = ("That person is not in your team any more.", "That token was revoked already.")


def addresses(cast, huge):
    values = {"task": "demo", "phase": "dev", "code": "x", "app_label": "auth", "extension": "csv"}
    for route in routes():
        names = [plain or named for plain, named in PARAMETER.findall(route.pattern)]
        is_id = [name in ("pk", "id", "object_id") for name in names]
        if huge and not any(is_id):
            continue
        row = "9" * 30 if huge else any(is_id) and ids_for(route, cast)[0]
        chosen = [row if flag else values.get(name, "x") for name, flag in zip(names, is_id, strict=True)]
        yield "/" + PARAMETER.sub("{}", route.pattern).format(*chosen)


@pytest.fixture
def insider(cast):
    """A team's member who is the operator too, and so reaches every page."""
    intake.submit(cast.dev, cast.alice, upload_of(cast.dev, b"zip"))
    cast.task.announcements.create(title="News", body="Text")
    cast.alice.is_staff = cast.alice.is_superuser = True
    cast.alice.save()
    return client_of(cast.alice)


def test_an_id_too_large_for_the_database_is_not_found(cast, insider):
    for address in addresses(cast, huge=True):
        for send in (insider.get, insider.post):
            response = send(address, follow=True)
            # An older tab may name a member who has left or a revoked token, and is told so.
            is_gone = response.status_code == 200 and any(words in response.text for words in GONE)
            assert response.status_code in (403, 404, 405) or is_gone, address


def test_no_form_breaks_on_odd_values(cast, insider):
    forms = 0
    for address in addresses(cast, huge=False):
        page = insider.get(address)
        names = set(FIELD.findall(page.getvalue().decode(errors="replace")))
        if "csrfmiddlewaretoken" not in names or "logout" in address:
            continue
        forms += 1
        for value in ODD:
            with transaction.atomic():
                assert insider.post(address, dict.fromkeys(names, value)).status_code < 500, (address, value)
                transaction.set_rollback(True)
    assert forms > 40
