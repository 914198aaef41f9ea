"""Saving a whole site to one file, and restoring it on either database."""

from submissions.backups.restoring import restore
from submissions.backups.saving import save

__all__ = ["restore", "save"]
