"""A corpus in memory, and its mentions' heads."""
