"""Public entity recognition for spaCy. Importing this package does not import spaCy."""

import os
import sys
from typing import Any

__version__ = "0.1.0"

# ONNX Runtime and Hugging Face's libraries read these when imported, and otherwise report home.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
# spaCy may have imported the hub for another plugin before it came to ours.
if _hub := sys.modules.get("huggingface_hub.constants"):
    vars(_hub)["HF_HUB_DISABLE_TELEMETRY"] = True


def __getattr__(name: str) -> Any:
    if name not in ("annotate", "summarize"):
        raise AttributeError(f"module 'spacy_pubent' has no attribute '{name}'")
    from spacy_pubent import frames

    return getattr(frames, name)
