"""Which site to speak to, and with which token."""

import json
import os
import re
import tempfile
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path

import httpx

from scoring.cli.client.terminal import Failure, WrongCall

FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Login:
    site: str
    # Empty for an anonymous reader.
    token: str = field(default="", repr=False)

    @property
    def is_loopback(self) -> bool:
        return _is_loopback(httpx.URL(self.site).host)

    @property
    def is_exposed(self) -> bool:
        """Whether the token would cross a network unencrypted."""
        return self.site.startswith("http:") and not self.is_loopback


def site_address(text: str) -> str:
    """The site of any of its pages' addresses. Without a scheme, a site elsewhere means https."""
    text = text.strip()
    try:
        url = httpx.URL(text if "://" in text else f"https://{text}")
        url.host.encode("idna")
        usable = url.scheme in ("http", "https") and re.fullmatch(r"[\w.:-]+", url.host) and not url.userinfo
    except (httpx.InvalidURL, UnicodeError):
        usable = False
    if not usable or not 0 <= (url.port or 0) < 2**16:
        # Not quoted, since it may be a token in the wrong place.
        raise WrongCall("Expected a site's address, such as https://coref.example.org.")
    scheme = "http" if "://" not in text and _is_loopback(url.host) else url.scheme
    return f"{scheme}://{url.netloc.decode()}"


def clean_token(text: str) -> str:
    """The last line, as `corefboard add-team` prints it, without quotes."""
    token = text.strip().rpartition("\n")[2].strip(" \t\ufeff\"'").removeprefix("Bearer ")
    if not re.fullmatch(r"[\w-]{1,200}", token, re.ASCII):
        raise WrongCall("Expected an API token, which is one word. Make one on the site's account page.")
    return token


def current() -> Login:
    """The environment overrides the file. A stored token goes only to the site that it was stored for."""
    site, token = os.environ.get("COREFBOARD_SITE"), os.environ.get("COREFBOARD_TOKEN")
    last, tokens = ("", {}) if site and token else _stored()
    if not site and not last:
        raise WrongCall("No site is known. Run `corefboard login URL`, or set COREFBOARD_SITE.")
    site = site_address(site or last)
    token = token or tokens.get(site)
    return Login(site, clean_token(token) if token else "")


def store(login: Login) -> Path:
    path = _path()
    try:
        _, tokens = _stored()
    except Failure:
        tokens = {}
    data = {"version": FORMAT_VERSION, "site": login.site, "tokens": tokens | {login.site: login.token}}
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # The file has mode 600 from the start, so it is never readable by others, even briefly.
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(0o600)
        draft.write_text(json.dumps(data, indent=2))
        draft.replace(path)
    return path


def _path() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "corefboard" / "login.json"


def _stored() -> tuple[str, dict[str, str]]:
    try:
        data = json.loads(_path().read_bytes())
    except FileNotFoundError:
        return "", {}
    except ValueError:
        data = None
    match data:
        case {"version": version, "site": str(site), "tokens": dict(tokens)} if version == FORMAT_VERSION:
            return site, {address: str(token) for address, token in tokens.items()}
    raise Failure(f"{_path()} is damaged, or from a newer corefboard. Run `corefboard login URL` again.")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
