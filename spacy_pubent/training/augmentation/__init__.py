"""Random variants of a labelled passage."""
