"""Studies of several files on disk: what the `compare` and `stats` commands do."""
