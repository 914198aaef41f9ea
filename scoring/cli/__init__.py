"""The `corefboard` command: one module for each command on files, and the client."""
