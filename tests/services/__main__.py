"""`python -m tests.services postgres -- COMMAND...` runs COMMAND with DATABASE_URL on a throw-away server."""

import os
import signal
import subprocess
import sys

from tests.services import Missing, Postgres


def main(arguments: list[str]) -> int:
    if arguments[:2] != ["postgres", "--"] or len(arguments) < 3:
        print(__doc__, file=sys.stderr)
        return 2
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        with Postgres() as server:
            return subprocess.call(arguments[2:], env=os.environ | {"DATABASE_URL": server.new_database()})
    except Missing as missing:
        print(missing, file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
