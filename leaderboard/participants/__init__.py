"""Accounts, tokens, teams and systems."""
