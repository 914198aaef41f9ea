"""Published figures as reference rows: read from CSV, and never mistaken for results computed here."""

from leaderboard.published.archive import install_crac_2025
from leaderboard.published.importing import import_published, import_sheet

__all__ = ["import_published", "import_sheet", "install_crac_2025"]
