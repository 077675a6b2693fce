"""Counting a run's mentions, and the report."""
