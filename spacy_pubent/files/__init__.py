"""Bytes to tables, safe writing, and the pinned downloads."""
