#!/usr/bin/env python
"""Django's usual entry point. The installed `corefboard` command runs the same commands."""

import sys

from leaderboard.config.cli import manage

if __name__ == "__main__":
    sys.exit(manage(sys.argv[1:]))
