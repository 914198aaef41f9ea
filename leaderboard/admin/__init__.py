"""The organizers' admin. `submissions.admin` adds the steps that need uploads or the queue."""

from leaderboard.admin import accounts, audit_log, data_steps, phases, systems, task_steps, tasks, teams

__all__ = ["accounts", "audit_log", "data_steps", "phases", "systems", "task_steps", "tasks", "teams"]
