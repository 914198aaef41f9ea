"""A site made of real processes: web, and Celery's worker and beat."""

import os
import secrets
import sqlite3
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Self

import httpx
import psycopg

from tests.services.processes import PATIENCE, Process, free_port, wait_for

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(sys.executable).parent
# Nothing else is inherited, so that a site never meets the caller's own database, bucket or proxy.
INHERITED = ("PATH", "LANG", "LC_ALL", "TMPDIR", "PYTHONPATH")


class Site:
    """Embedded, unless `variables` name other servers. Leaving the `with` block kills its processes."""

    def __init__(self, folder: Path, variables: Mapping[str, str] | None = None) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.data, self.port = folder, folder / "data", free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.variables = {
            **{name: os.environ[name] for name in INHERITED if name in os.environ},
            "HOME": str(folder),
            "COREFBOARD_DATA": str(self.data),
            "AWS_EC2_METADATA_DISABLED": "true",
            **(variables or {}),
        }
        if self.variables.keys() & {"DATABASE_URL", "REDIS_URL"}:
            self.variables.setdefault("COREFBOARD_SECRET_KEY", secrets.token_urlsafe(50))
        self.http = httpx.Client(base_url=self.url, timeout=PATIENCE, trust_env=False)
        self.processes: list[Process] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.http.close()
        for process in self.processes:
            process.kill()

    @property
    def log(self) -> str:
        return "\n".join(process.log for process in self.processes)

    def attempt(self, *arguments: str | Path) -> "subprocess.CompletedProcess[str]":
        """Run `corefboard ARGUMENTS` to its end."""
        command = [BIN / "corefboard", *arguments]
        return subprocess.run(command, env=self.variables, cwd=self.folder, capture_output=True, text=True)

    def run(self, *arguments: str | Path) -> str:
        """The output of `corefboard ARGUMENTS`, which must succeed."""
        done = self.attempt(*arguments)
        if done.returncode:
            raise RuntimeError(f"corefboard {arguments[0]} ended with {done.returncode}:\n{done.stderr}")
        return done.stdout

    def python(self, code: str) -> str:
        """The output of code run with the site's settings."""
        return self.run(
            "shell", "--no-imports", "--command", f"import sys; sys.path.append({str(ROOT)!r})\n{code}"
        )

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        """Rows straight from the database, which may be all that still runs."""
        if url := self.variables.get("DATABASE_URL"):
            with psycopg.connect(url) as connection:
                return connection.execute(sql).fetchall()
        with closing(sqlite3.connect(self.data / "corefboard.sqlite3", timeout=PATIENCE)) as database:
            return database.execute(sql).fetchall()

    def start(self, command: Sequence[str], variables: Mapping[str, str] | None = None) -> Process:
        """Start a program of this Python environment, with more variables if given."""
        log = self.folder / f"{len(self.processes)}-{command[0]}.log"
        env = {**self.variables, **(variables or {})}
        self.processes.append(Process([BIN / command[0], *command[1:]], log, env=env, cwd=self.folder))
        return self.processes[-1]

    def serve(self, *flags: str) -> Process:
        web = self.start(["corefboard", "serve", "--port", str(self.port), *flags])
        web.wait_until(self.is_healthy)
        return web

    def celery_worker(self) -> Process:
        name = f"worker{len(self.processes)}@%h"
        return self.start(["celery", "-A", "leaderboard.config", "worker", "--concurrency", "1", "-n", name])

    def celery_beat(self) -> Process:
        return self.start(["celery", "-A", "leaderboard.config", "beat"])

    def is_healthy(self) -> bool:
        try:
            return self.http.get("/healthz").status_code == 200
        except httpx.TransportError:
            return False

    def get(self, path: str, token: str) -> httpx.Response:
        return self.http.get(path, headers={"Authorization": f"Bearer {token}"})

    def upload(self, phase: str, token: str, content: bytes, **fields: str) -> httpx.Response:
        """`phase` is "TASK/PHASE"."""
        return self.http.post(
            f"/api/v1/tasks/{phase.replace('/', '/phases/')}/submissions/",
            headers={"Authorization": f"Bearer {token}"},
            files={"file": ("answers.zip", content)},
            data={"track": "unconstrained", "system": "Sys", **fields},
        )

    def outcome(self, submission: int, token: str) -> dict[str, Any]:
        """A submission as the API shows it, once it has ended."""

        def ended() -> dict[str, Any] | None:
            response = self.get(f"/api/v1/submissions/{submission}/", token)
            state: dict[str, Any] = response.raise_for_status().json()
            return None if state["status"] in ("queued", "running") else state

        return wait_for(ended, f"submission {submission} to end")
