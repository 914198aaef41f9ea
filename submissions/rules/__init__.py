"""A phase's rules for a team: attempts, deadlines, and the run that counts."""
