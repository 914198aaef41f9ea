"""A task's news: `changes` has its life, `letters` its mail, and `offers` the drafts that the site begins."""
