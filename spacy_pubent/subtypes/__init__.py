"""Finer types of mentions: their definitions, and the typer that tells them apart."""
