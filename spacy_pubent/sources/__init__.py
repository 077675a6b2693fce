"""Where bytes come from: the pinned downloads, and users' files and tables."""
