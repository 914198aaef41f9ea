"""`corefboard login`: remember a site and a token."""

import getpass
import os
import sys
from collections.abc import Sequence

from scoring.cli.client import credentials, terminal
from scoring.cli.client.credentials import Login
from scoring.cli.client.site import Site, warn_if_exposed
from scoring.formats.decoding import UNICODE, encoding_of

_EPILOG = """\
Make a token on the site's account page. It is read from COREFBOARD_TOKEN if that
is set, else from standard input or a prompt, and is stored for you alone in
$XDG_CONFIG_HOME/corefboard/login.json (by default under ~/.config).

To store nothing, set COREFBOARD_SITE and COREFBOARD_TOKEN for the other commands.

examples:
  corefboard login https://coref.example.org
  corefboard login https://coref.example.org < token.txt"""


def main(argv: Sequence[str]) -> int:
    parser = terminal.parser("login", "Remember a site's address and your API token.", _EPILOG)
    parser.add_argument("url", metavar="URL", help="the site's address")
    options = parser.parse_args(argv)
    return terminal.run(lambda: _login(credentials.site_address(options.url)))


def _login(address: str) -> int:
    warn_if_exposed(Login(address))
    # A mistyped address is found out before it is given the token.
    with Site(Login(address)) as site:
        site.all("tasks/")
    login = Login(address, credentials.clean_token(_read_token(address)))
    with Site(login) as site:
        me = site.get("me/")
    path = credentials.store(login)
    terminal.say(f"Logged in to {address} as {me['email']}. The token is in {path}.")
    for team in me["teams"]:
        why = "suspended by the organizers" if team.get("suspended") else "waiting for approval"
        standing = "" if team["approved"] else f" ({why})"
        terminal.say(f"Your team in {team['task']}: {team['name']}{standing}")
    if not me["teams"]:
        terminal.say(f"You have no team yet. Create or join one at {address}/")
    return 0


def _read_token(address: str) -> str:
    if token := os.environ.get("COREFBOARD_TOKEN"):
        return token
    if not sys.stdin.isatty():
        data = sys.stdin.buffer.read(2**16)
        return data.decode(encoding_of(data, UNICODE), "replace")
    try:
        return getpass.getpass(f"API token (from {address}/account/): ")
    except EOFError:
        return ""
