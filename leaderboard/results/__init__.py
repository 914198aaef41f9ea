"""Recording results, ranking them, and keeping what was built from them."""
