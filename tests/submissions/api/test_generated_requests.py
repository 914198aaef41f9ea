"""Requests that schemathesis makes from our own schema. COREFBOARD_FUZZ_EXAMPLES makes the run longer."""

import os
import subprocess
import sys
from pathlib import Path

from scoring.formats import Format
from tests.callers import Caller, add_row, offer
from tests.cast import answers, scored

# Real values, or nearly every request would end at a 404.
CONFIG = """
headers = {{ Authorization = "Bearer {token}" }}

[dictionaries]
id = {{ values = {ids} }}
track = {{ values = ["llm", "unconstrained"] }}

[parameters]
"path.task" = "demo"
"path.phase" = "dev"
"path.download" = "input"
"path.dataset" = "en_demo"
"path.id" = {{ dictionary = "id", probability = 0.8 }}
"query.track" = {{ dictionary = "track", probability = 0.7 }}
"body.track" = {{ dictionary = "track", probability = 0.8 }}

# As someone else, or the run would revoke its own token and meet nothing but 401s from then on.
[[operations]]
include-operation-id = "account_revoke_token"
headers = {{ Authorization = "Bearer {other_token}" }}
"""
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_no_generated_request_breaks_the_site_or_its_schema(live_server, live_cast, tmp_path):
    cast = live_cast
    cast.dev.counted = "chosen"
    cast.dev.save()
    offer(cast.dev, "input", b"words")
    add_row(cast.dev, None, "Baseline", 40.0)
    submission = scored(cast.dev, cast.alice, answers(format=Format.TEXT), track="llm")
    config = tmp_path / "schemathesis.toml"
    ids = [submission.pk, submission.system_id]
    caller = Caller(cast.alice)
    config.write_text(CONFIG.format(ids=ids, token=caller.token, other_token=Caller(cast.bob).token))

    examples = os.environ.get("COREFBOARD_FUZZ_EXAMPLES")
    command = [
        *(Path(sys.executable).parent / "schemathesis", "--config-file", config, "--no-color", "run"),
        f"{live_server.url}/api/v1/schema/",
        *("--checks", CHECKS, "--seed", "1", "--max-examples", examples or "5", "--max-redirects", "0"),
        *("--phases", "coverage,fuzzing" if examples else "fuzzing", "--generation-database", "none"),
        *("--suppress-health-check", "all", "--generation-with-security-parameters", "false"),
    ]
    done = subprocess.run(command, cwd=tmp_path, env={"NO_PROXY": "*"}, capture_output=True, text=True)
    print(done.stdout, done.stderr)
    assert done.returncode == 0
    assert caller.get("/api/v1/me/").status_code == 200
    assert cast.ours.submissions.count() > 1, "no generated upload got as far as the intake"
