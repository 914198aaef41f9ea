"""Mail goes through a stored outbox: these functions only add rows, as part of the caller's transaction."""

from leaderboard.mail.notices import to_all_teams, to_organizers, to_team, who_is_told

__all__ = ["to_all_teams", "to_organizers", "to_team", "who_is_told"]
