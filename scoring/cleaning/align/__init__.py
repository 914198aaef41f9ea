"""Linking those tokens to the input's words: passages first, then documents, then words."""
