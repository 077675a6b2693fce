"""Public entity recognition for spaCy. Importing this package does not import spaCy."""

from typing import Any

__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    if name not in ("annotate", "summarize"):
        raise AttributeError(f"module 'spacy_pubent' has no attribute '{name}'")
    from spacy_pubent import frames

    return getattr(frames, name)
