"""Checks of an answer. They see the input's words and trees, never gold annotation."""
