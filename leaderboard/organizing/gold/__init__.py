"""Changing a phase's data. A request stores a change, a job prepares it, and one transaction applies it.

`sources`, `preparing` and `search` read corpora. They import no model, so job processes can run them.
"""
