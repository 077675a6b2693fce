"""The pinned downloads, and the documents inside them."""
