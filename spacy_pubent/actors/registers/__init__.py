"""The importers of downloaded registers, a file for each, and what combines them."""
