"""Running a function as a command, with our errors as messages and not as tracebacks."""

import io
import sys
from collections.abc import Callable

import typer

from spacy_pubent.errors import PubentError

_EXTRAS = dict.fromkeys(
    ("matplotlib", "onnx", "safetensors", "skweak", "spacy_transformers", "torch", "transformers"),
    "train",
) | {"captum": "audits", "bitsandbytes": "audits", "psutil": "audits", "distributed": "cluster"}


def run(*commands: Callable[..., None], help: str | None = None) -> None:
    """One function is the whole program; several are its subcommands."""
    app = typer.Typer(
        help=help, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    for command in commands:
        app.command()(command)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may be outside the terminal's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (PubentError, OSError) as error:
        sys.exit(f"Error: {error}")
    except ModuleNotFoundError as error:
        if not (extra := _EXTRAS.get(str(error.name).partition(".")[0])):
            raise
        sys.exit(f'Error: this needs {error.name}. Install spacy-pubent with the extra "{extra}".')
