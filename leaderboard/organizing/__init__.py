"""What organizers do to a task. The admin and the commands call these functions."""
