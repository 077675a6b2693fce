"""Public entity recognition for spaCy. Importing this package does not import spaCy."""

import os
from typing import Any

__version__ = "0.1.0"

# ONNX Runtime reads this when it is imported, and would otherwise report to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def __getattr__(name: str) -> Any:
    if name not in ("annotate", "summarize"):
        raise AttributeError(f"module 'spacy_pubent' has no attribute '{name}'")
    from spacy_pubent import frames

    return getattr(frames, name)
