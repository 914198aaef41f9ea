"""Saving a whole site to one file, and restoring it on either database."""

from leaderboard.backups.restoring import restore
from leaderboard.backups.saving import save

__all__ = ["restore", "save"]
