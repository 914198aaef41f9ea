import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.callers import BLIND, DEV, Caller, add_row, refusal


@pytest.fixture
def rows(cast):
    for phase in (cast.dev, cast.blind):
        add_row(phase, cast.ours, f"A {phase.slug}", 70.123456789, exact=10.0)
        add_row(phase, cast.theirs, f"B {phase.slug}", 70.123456789, exact=20.0, track="llm")
        add_row(phase, None, f"Baseline {phase.slug}", 60.0)
        add_row(phase, cast.theirs, f"C {phase.slug}", 50.0, exact=30.0, unscored={"es_demo": "refused"})


def board(path, *keys, user=None):
    rows = Caller(user).get(path).json()["rows"]
    return [tuple(row[key] for key in keys) for row in rows]


def test_rows_are_unrounded_ties_share_a_rank_and_baselines_have_none(rows):
    assert board(
        DEV + "leaderboard/", "rank", "system", "team", "track", "score", "datasets", "unscored"
    ) == [
        (1, "A dev", "Ours", "unconstrained", 70.123456789, {"en_demo": 70.123456789}, {}),
        (1, "B dev", "Theirs", "llm", 70.123456789, {"en_demo": 70.123456789}, {}),
        (None, "Baseline dev", None, "unconstrained", 60.0, {"en_demo": 60.0}, {}),
        (3, "C dev", "Theirs", "unconstrained", 50.0, {"en_demo": 50.0}, {"es_demo": "refused"}),
    ]


def test_a_track_is_ranked_alone_and_a_setting_changes_the_order(rows):
    assert board(DEV + "leaderboard/?track=unconstrained", "rank") == [(1,), (None,), (2,)]
    for spelling in ("exact+singletons", "exact%2Bsingletons"):
        assert board(f"{DEV}leaderboard/?setting={spelling}", "rank", "score", "datasets") == [
            (1, 30.0, {"en_demo": 30.0}),
            (2, 20.0, {"en_demo": 20.0}),
            (3, 10.0, {"en_demo": 10.0}),
            (None, None, {"en_demo": None}),
        ]
    for field in ("track", "setting"):
        assert refusal(Caller().get(f"{DEV}leaderboard/?{field}=nope")) == (400, "invalid", field)


def test_hidden_scores_leave_no_rows_even_after_an_organizer_has_read_them(cast, rows):
    path = BLIND + "leaderboard/"
    assert len(board(path, "rank", user=cast.organizer)) == 4
    for user in (None, cast.alice, cast.stranger, cast.other_organizer):
        assert Caller(user).get(path).json() == {"rows": [], "groups": []}
    cast.blind.visibility = "own"
    cast.blind.save()
    assert board(path, "rank", "system", user=cast.alice) == [(None, "A eval")]
    assert board(path, "rank", "system", user=cast.bob) == [(None, "B eval"), (None, "C eval")]
    assert board(path, "rank") == []


def test_an_unchanged_leaderboard_is_a_304(cast, rows):
    known = {"If-None-Match": Caller().get(DEV + "leaderboard/")["ETag"]}
    assert Caller().get(DEV + "leaderboard/", headers=known).status_code == 304
    add_row(cast.dev, cast.ours, "New", 99.0)
    assert Caller().get(DEV + "leaderboard/", headers=known).json()["rows"][0]["system"] == "New"


def test_more_rows_take_no_more_queries(cast):
    counts = []
    for size in (1, 12):
        for number in range(size):
            add_row(cast.dev, cast.ours, f"System {size} {number}", number)
        with CaptureQueriesContext(connection) as queries:
            shown = board(DEV + "leaderboard/", "rank")
        counts.append(len(queries))
    assert len(shown) == 13
    assert counts[0] == counts[1] < 10
