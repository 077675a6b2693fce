"""Public entity recognition for spaCy. Importing this package does not import spaCy."""

import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# ONNX Runtime and Hugging Face's libraries read these when imported, and otherwise report home.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
# spaCy may have imported the hub for another plugin before it came to ours.
if _hub := sys.modules.get("huggingface_hub.constants"):
    vars(_hub)["HF_HUB_DISABLE_TELEMETRY"] = True

if TYPE_CHECKING:
    from spacy_pubent.errors import PubentError
    from spacy_pubent.frames import annotate, summarize
    from spacy_pubent.pipeline.linker import LinkerPipe
    from spacy_pubent.pipeline.recognizer import Recognizer
    from spacy_pubent.pipeline.ruler import Ruler
    from spacy_pubent.pipeline.typer import TyperPipe
    from spacy_pubent.text.mentions import LABELS, ROLES

__all__ = [
    "LABELS",
    "ROLES",
    "LinkerPipe",
    "PubentError",
    "Recognizer",
    "Ruler",
    "TyperPipe",
    "annotate",
    "summarize",
]

_MODULE_OF = {
    "LABELS": "text.mentions",
    "ROLES": "text.mentions",
    "LinkerPipe": "pipeline.linker",
    "PubentError": "errors",
    "Recognizer": "pipeline.recognizer",
    "Ruler": "pipeline.ruler",
    "TyperPipe": "pipeline.typer",
    "annotate": "frames",
    "summarize": "frames",
}


def __getattr__(name: str) -> Any:
    """Import a public name on first use, so that `pubent --help` need not wait for spaCy."""
    if name not in _MODULE_OF:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
