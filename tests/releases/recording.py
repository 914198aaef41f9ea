"""Putting the same questions to any release, and writing its answers so that they can be compared."""

import hashlib
import json
import re
import secrets
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.services import wait_for

ADDRESS = "https://coref.example.org"
TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|\+00:00)")


def steady(text, site):
    """JSON without the site's port, and with "recently" for a time of this very run."""

    def time(found):
        is_recent = abs(datetime.now(UTC) - datetime.fromisoformat(found[0])) < timedelta(hours=1)
        return "recently" if is_recent else found[0]

    return json.loads(TIME.sub(time, text.replace(site.url, ADDRESS)))


def answer(response, site):
    kind = response.headers.get("Content-Type", "").partition(";")[0]
    seen = {"status": response.status_code, "type": kind}
    if kind == "application/json":
        seen["json"] = steady(response.text, site)
    elif kind == "application/octet-stream":
        seen["sha256"] = hashlib.sha256(response.content).hexdigest()
    return seen


def get(site, request, logins):
    """`request` is "WHO ADDRESS", where WHO has a token in `logins` or is "anyone"."""
    who, address = request.split()
    return answer(
        site.http.get(address) if who == "anyone" else site.get(address, logins["tokens"][who]), site
    )


def operations(site):
    """What a generated client takes from the OpenAPI schema."""
    schema = site.http.get("/api/v1/schema/").raise_for_status().json()
    return {
        f"{method} {path}": operation["operationId"]
        for path, methods in schema["paths"].items()
        for method, operation in methods.items()
    }


def run(site, command):
    """The exit status and the JSON of `corefboard COMMAND`."""
    done = site.attempt(*command.split())
    return {"status": done.returncode, "json": steady(done.stdout, site) if done.stdout else None}


def finish_jobs(site):
    unfinished = "SELECT id FROM submissions_job WHERE status IN ('waiting', 'running')"
    wait_for(lambda: not site.query(unfinished), "the waiting jobs")


def visit(site, requests, commands, logins):
    """The answers of a served site: to GETs, to an upload, and to the client. Its folder holds the inputs."""
    finish_jobs(site)
    seen = {"get": {request: get(site, request, logins) for request in requests}}
    seen["operations"] = operations(site)
    token = logins["tokens"]["alder"]
    receipt = site.upload("pinned/dev", token, (site.folder / "upload.zip").read_bytes(), system="Later")
    seen["receipt"] = {"status": receipt.status_code, "keys": dict.fromkeys(receipt.json(), True)}
    site.outcome(receipt.json()["id"], token)
    seen["upload"] = get(site, f"alder /api/v1/submissions/{receipt.json()['id']}/", logins)
    stored = site.folder / ".config" / "corefboard" / "login.json"
    stored.parent.mkdir(parents=True, exist_ok=True)
    stored.write_text(json.dumps(logins["client"]).replace(ADDRESS, site.url))
    seen["client"] = {command: run(site, command) for command in commands}
    return seen


def surface(site, commands):
    """What surface.py prints. Some variables are read only once another is set; nothing is contacted."""
    switches = dict.fromkeys(
        ("COREFBOARD_ORCID_ID", "COREFBOARD_GITHUB_ID", "COREFBOARD_S3_BUCKET"), "unused"
    )
    switches |= {"COREFBOARD_S3_ENDPOINT": site.url, "COREFBOARD_SECRET_KEY": secrets.token_hex()}
    return json.loads(script(site, Path(__file__).with_name("surface.py"), *commands, variables=switches))


def script(site, *arguments, variables=None):
    """The output of a fresh Python in the site's environment."""
    env = site.variables | (variables or {})
    done = subprocess.run(
        [sys.executable, "-P", *arguments], env=env, cwd=site.folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
