"""Requests that schemathesis makes from our own schema. COREFBOARD_FUZZ_EXAMPLES makes the run longer."""

import os
import subprocess
import sys
from pathlib import Path

from scoring.formats import Format
from tests.callers import Caller, add_row, offer
from tests.cast import answers, scored

# Mostly real values, or nearly every request would end at a 404.
CONFIG = """
[dictionaries]
task = {{ values = ["demo", "demo", "demo", "other"] }}
phase = {{ values = ["dev", "eval"] }}
id = {{ values = {ids} }}
track = {{ values = ["llm", "unconstrained"] }}
dataset = {{ values = ["en_demo"] }}
download = {{ values = ["input"] }}

[parameters]
"path.task" = {{ dictionary = "task", probability = 0.9 }}
"path.phase" = {{ dictionary = "phase", probability = 0.9 }}
"path.id" = {{ dictionary = "id", probability = 0.8 }}
"path.dataset" = {{ dictionary = "dataset", probability = 0.7 }}
"path.download" = {{ dictionary = "download", probability = 0.7 }}
"query.track" = {{ dictionary = "track", probability = 0.7 }}
"body.track" = {{ dictionary = "track", probability = 0.8 }}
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
    config.write_text(CONFIG.format(ids=ids))
    # Else the run would revoke its own token, and meet nothing but 401s from then on.
    caller = Caller(cast.alice)
    cast.alice.api_tokens.update(id=1_234_567_891)

    examples = os.environ.get("COREFBOARD_FUZZ_EXAMPLES")
    command = [
        *(Path(sys.executable).parent / "schemathesis", "--config-file", config, "--no-color", "run"),
        *(f"{live_server.url}/api/v1/schema/", "--header", f"Authorization: Bearer {caller.token}"),
        *("--checks", CHECKS, "--seed", "1", "--max-examples", examples or "5", "--max-redirects", "0"),
        *("--phases", "coverage,fuzzing" if examples else "fuzzing", "--generation-database", "none"),
        *("--suppress-health-check", "all", "--generation-with-security-parameters", "false"),
    ]
    done = subprocess.run(command, cwd=tmp_path, env={"NO_PROXY": "*"}, capture_output=True, text=True)
    print(done.stdout, done.stderr)
    assert done.returncode == 0
    assert caller.get("/api/v1/me/").status_code == 200
    assert cast.ours.submissions.count() > 1, "no generated upload got as far as the intake"
