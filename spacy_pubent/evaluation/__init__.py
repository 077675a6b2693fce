"""Scores of predicted mentions against labelled ones."""
