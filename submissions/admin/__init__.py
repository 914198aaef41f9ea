"""The admin's pages for submissions, and the steps on other pages that need uploads or the queue."""

from submissions.admin import closing, running, submissions

__all__ = ["closing", "running", "submissions"]
