"""Sharded runs over a corpus, visibility tables, and the report."""
