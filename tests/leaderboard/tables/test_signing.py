"""Every form in which the site shows scores has their signature."""

import csv
import io
import json
import zipfile

from scoring import SCORER_VERSION
from scoring.tables.render.latex_text import escape
from tests.leaderboard.props import add_run, analyse, get, rows_of

HEAD = f"rules:corefud-1.2|match:head|singletons:no|zeros:dependent|version:{SCORER_VERSION}"
MOVED = HEAD.replace("|version", "|heads:moved|version")
EXACT = HEAD.replace("head|singletons:no", "exact|singletons:yes")
TABLES = ("leaderboard", "main", "metrics", "datasets", "zeros", "intervals", "upos-entities")


def test_pages_files_and_the_pack_have_each_rows_signature(cast):
    add_run(cast.dev, cast.ours, "Plain", 0.8)
    add_run(cast.dev, cast.ours, "Moved", 0.6, heads_moved=True)
    analyse(cast.dev)
    note, expected = f"Signatures: {MOVED} and {HEAD}", {"Plain": HEAD, "Moved": MOVED}
    pack = zipfile.ZipFile(io.BytesIO(get(cast.dev, "findings.zip").content))
    for name in TABLES:
        assert note in get(cast.dev, f"tables/{name}/").text
        assert {system: row["cite"] for system, row in rows_of(cast.dev, name).items()} == expected
        rows = list(csv.DictReader(io.StringIO(pack.read(f"tables/{name}.csv").decode("utf-8-sig"))))
        assert {row["system"]: row["cite"] for row in rows} == expected
        assert list(rows[0])[-1] == "cite"
        assert escape(note) in pack.read(f"tables/{name}.tex").decode()
    assert note in get(cast.dev).text
    assert escape(note) in pack.read("figures/by-dataset.tex").decode()
    results = json.loads(pack.read("signatures.json"))["results"]
    assert {result["system"]: result["cite"]["head"] for result in results} == expected


def test_the_signature_names_the_setting_of_the_figures_shown(cast):
    add_run(cast.dev, cast.ours, "Plain", 0.8)
    analyse(cast.dev)
    query = "setting=exact%2Bsingletons"
    assert rows_of(cast.dev, "datasets", query=query)["Plain"]["cite"] == EXACT
    assert rows_of(cast.dev, "upos-entities", query=query)["Plain"]["cite"] == HEAD
    assert "Signature" not in get(cast.dev, "tables/entities/").text
