"""Weak labels from labelling functions."""
