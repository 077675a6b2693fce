"""The store of actors and word lists, its importers and indexes, and the five rules."""
