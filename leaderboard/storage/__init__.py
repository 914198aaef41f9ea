"""Stored files, and the corpora and datasets in them."""
