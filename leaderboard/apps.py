from django.apps import AppConfig


class LeaderboardConfig(AppConfig):
    name = "leaderboard"
    verbose_name = "Shared tasks"

    def ready(self) -> None:
        from leaderboard import audit
        from leaderboard.mail import outbox
        from leaderboard.participants import terms
        from leaderboard.results import revisions

        audit.watch()
        outbox.watch()
        revisions.watch()
        terms.watch()
