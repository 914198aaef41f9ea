from django.apps import AppConfig


class SubmissionsConfig(AppConfig):
    name = "submissions"

    def ready(self) -> None:
        from leaderboard import analyses
        from submissions.queue import jobs

        analyses.wanted.connect(jobs.enqueue_analysis)
