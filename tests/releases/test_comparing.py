"""The comparison that the other tests here rest on."""

import pytest

from tests.releases.comparing import losses
from tests.releases.corrections import PLAINTEXT, PUBLISHED

OLD = {"rows": [{"rank": 1, "score": 50.0}, {"rank": 2, "score": 25.0}]}


def test_new_keys_are_no_loss():
    assert losses(OLD, {"rows": [row | {"new": 1} for row in OLD["rows"]], "more": 1}) == []


@pytest.mark.parametrize(
    "rows",
    [
        OLD["rows"][:1],
        OLD["rows"][::-1],
        [OLD["rows"][0], {"rank": 2}],
        [OLD["rows"][0], {"rank": 2, "score": 25.001}],
        [{"rank": True, "score": 50.0}, OLD["rows"][1]],
        None,
    ],
)
def test_a_lost_or_changed_value_is_a_loss(rows):
    assert losses(OLD, {"rows": rows})


def table(name, **row):
    return {f"/tables/{name}.json": {"json": {"columns": [], "rows": [{"system": "A", "notes": []} | row]}}}


def test_a_corrected_value_may_differ_only_in_its_own_place_and_keeps_its_key():
    assert losses(table("intervals", p=0.3), table("intervals", p=0.1)) == []
    assert losses(table("main", p=0.3), table("main", p=0.1))
    assert losses(table("intervals", p=0.3), table("intervals"))


def test_only_the_plaintext_result_may_turn_stale():
    assert losses(table("main", system=PLAINTEXT), table("main", system=PLAINTEXT, notes=["stale"])) == []
    assert losses(table("main"), table("main", notes=["stale"]))


def test_a_published_result_may_not_turn_stale():
    old, new = (table("main", system=PLAINTEXT, notes=notes) for notes in ([], ["stale"]))
    assert losses(old, new, PUBLISHED)


def test_a_new_column_may_not_shift_an_old_one():
    def columns(*keys):
        return {"columns": [{"key": key} for key in keys]}

    assert losses(columns("a", "b"), columns("a", "b", "new")) == []
    assert losses(columns("a", "b"), columns("a", "new", "b"))
