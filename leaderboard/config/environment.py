"""Reading the environment and the data folder, for the settings."""

import os
import secrets
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured


def text(name: str, default: str = "") -> str:
    """An empty variable counts as unset, which is how Compose passes the optional ones."""
    return os.environ.get(name, "").strip() or default


def number(name: str, default: int, *, least: int = 1) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number, at least {least}, not {value!r}.")
    return int(value)


def address(name: str, *schemes: str) -> str:
    """A server's URL. It may hold a password, so no message repeats it."""
    url = text(name)
    if url and not url.startswith(tuple(f"{scheme}://" for scheme in schemes)):
        raise ImproperlyConfigured(f"{name} must start with {' or '.join(f'{s}://' for s in schemes)}.")
    try:
        urlsplit(url).port  # noqa: B018
    except ValueError:
        message = (
            f"{name} is not a valid URL. Characters such as / and # in a password must be percent-encoded."
        )
        raise ImproperlyConfigured(message) from None
    return url


def verifying(redis_url: str) -> str:
    """The URL with TLS checks on, unless it sets them. Celery's own default is to believe any server."""
    parts = urlsplit(redis_url)
    if parts.scheme != "rediss":
        return redis_url
    options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"} | dict(parse_qsl(parts.query))
    return parts._replace(query=urlencode(options)).geturl()


def choice(name: str, *choices: str) -> str:
    """One of `choices`; the first is the default."""
    value = text(name, choices[0])
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    return value


def data_folder() -> Path:
    folder = Path(text("COREFBOARD_DATA", "corefboard-data")).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"COREFBOARD_DATA: cannot create {folder}: {error.strerror}.") from error
    return folder


def stored_secret(folder: Path) -> str:
    """The site's own random secret, made on the first run. Whoever shares the files shares it too."""
    if text("COREFBOARD_S3_BUCKET"):
        raise ImproperlyConfigured(
            "With files on S3 the hosts share no folder to keep a secret in. Set COREFBOARD_SECRET_KEY to "
            "the same value on each; `openssl rand -hex 32` makes one."
        )
    path = folder / "secret"
    if not path.exists():
        if text("REDIS_URL"):
            print(
                f"corefboard: making a new secret in {folder}. Every process of a site needs the same "
                "COREFBOARD_DATA folder, or else S3 and the same COREFBOARD_SECRET_KEY.",
                file=sys.stderr,
            )
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            # A link is atomic: of two processes starting at once, one wins and both read its secret.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()


def database(folder: Path) -> dict[str, Any]:
    url = address("DATABASE_URL", "postgres", "postgresql", "sqlite")
    config: dict[str, Any] = (
        environ.Env.db_url_config(url)
        if url
        else {"ENGINE": "django.db.backends.sqlite3", "NAME": str(folder / "corefboard.sqlite3")}
    )
    if config["ENGINE"].endswith("sqlite3"):
        # Without IMMEDIATE, a transaction that reads and then writes fails at once instead of waiting.
        options = {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"}
    else:
        # Without the last three, a database host that vanishes is waited for until the kernel gives up.
        options = {
            "connect_timeout": 5,
            "keepalives_idle": 10,
            "keepalives_interval": 5,
            "tcp_user_timeout": 30_000,
        }
    config["OPTIONS"] = options | config.get("OPTIONS", {})
    return config | {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}


def file_storage(folder: Path) -> dict[str, Any]:
    if not (bucket := text("COREFBOARD_S3_BUCKET")):
        return {
            "BACKEND": "leaderboard.storage.local.AtomicStorage",
            "OPTIONS": {"location": folder / "files"},
        }
    try:
        from botocore.config import Config
    except ImportError as error:
        raise ImproperlyConfigured("COREFBOARD_S3_BUCKET needs the package's `s3` extra.") from error
    return {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": bucket,
            "endpoint_url": text("COREFBOARD_S3_ENDPOINT") or None,
            # Or else a text is marked as gzip-encoded, and some stores unpack it on the way back.
            "object_parameters": {"ContentType": "application/octet-stream"},
            "max_memory_size": 8 * 1024 * 1024,
            "client_config": Config(connect_timeout=3, read_timeout=20, retries={"total_max_attempts": 2}),
        },
    }


def login_providers() -> dict[str, Any]:
    providers = {}
    for name in ("orcid", "github"):
        if client_id := text(f"COREFBOARD_{name.upper()}_ID"):
            secret = text(f"COREFBOARD_{name.upper()}_SECRET")
            providers[name] = {"APPS": [{"client_id": client_id, "secret": secret}]}
    return providers
