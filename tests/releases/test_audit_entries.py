"""Release 1's audit entries gain their actor, team and object."""

import sqlite3
from contextlib import closing

from tests.releases.kept import unpack
from tests.services import Site

ALDER = "Demo team Alder"
# Sentences of release 1 that the kept site lacks, with their team and object.
PLANTED = {
    ("move-member", f"a@example.org was moved from “Demo team Birch” to “{ALDER}”."): (ALDER, ALDER),
    ("delete-team", "The team “Gone” was deleted."): ("Gone", "Gone"),
    ("move-system", "The system “Demo-Ensemble” was moved from LLM to Other."): (ALDER, "Demo-Ensemble"),
    ("edit", "Phase “Evaluation”: name changed from “Development” to “Evaluation”"): ("", "Evaluation"),
    ("retry", "Submission 1 was queued again."): (ALDER, "Submission 1"),
    ("withdrawn", "Run 9999 of Lost in Development is now withdrawn."): ("", ""),
}


def test_old_entries_name_what_their_sentences_allow(tmp_path):
    unpack("data", tmp_path)
    with Site(tmp_path) as site:
        with closing(sqlite3.connect(site.data / "corefboard.sqlite3")) as database, database:
            database.executemany(
                "INSERT INTO leaderboard_auditentry (action, summary, reason, at, task_id) "
                "SELECT ?, ?, '', '2099-01-01', id FROM leaderboard_task WHERE slug = 'pinned'",
                PLANTED,
            )
        [(upload,)] = site.query("SELECT id FROM submissions_submission WHERE run_id = 21")
        site.run("migrate")
        columns = "action, summary, actor_name, team_name, object_name, team_id"
        rows = site.query(f"SELECT {columns} FROM leaderboard_auditentry")
    named = {(action, summary): (team, about) for action, summary, _, team, about, _ in rows}
    expected = PLANTED | {
        ("disqualified", f"Submission {upload} of Demo-Copy in Development is now disqualified."): (
            "Demo team Cedar",
            f"Submission {upload}",
        ),
        ("grant", f"“{ALDER}” was granted 1 more attempt in Evaluation."): (ALDER, "Evaluation"),
        ("gold", "Gold was uploaded to Development. Replaced: en_demo."): ("", "Development"),
    }
    assert {key: named[key] for key in expected} == expected
    actors = {action: actor for action, _, actor, *_ in rows}
    assert (actors["choose"], actors["grant"]) == ("alder@example.org", "organizer@example.org")
    assert {team for *_, team, _, key in rows if team and key is None} == {"Gone"}
