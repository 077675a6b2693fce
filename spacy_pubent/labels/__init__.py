"""Labelled passages in and out, and the files in which people review them."""
