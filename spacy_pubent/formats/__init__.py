"""Labelled passages in the files that they come and go in."""
