"""The `pubent` command."""
