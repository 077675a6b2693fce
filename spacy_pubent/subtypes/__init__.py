"""The typer's finer types, and how much a mention is like each."""
