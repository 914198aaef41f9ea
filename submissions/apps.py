from django.apps import AppConfig


class SubmissionsConfig(AppConfig):
    name = "submissions"

    def ready(self) -> None:
        from leaderboard.results import analyses
        from submissions.queue import turns

        analyses.wanted.connect(turns.enqueue_analysis)
