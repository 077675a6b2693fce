"""Running a function as a command, with our errors as messages and not as tracebacks."""

import sys
from collections.abc import Callable

import typer

from spacy_pubent.errors import PubentError


def run(*commands: Callable[..., None], help: str | None = None) -> None:
    """One function is the whole program; several are its subcommands."""
    app = typer.Typer(
        help=help, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    for command in commands:
        app.command()(command)
    try:
        app()
    except (PubentError, OSError) as error:
        sys.exit(f"Error: {error}")
