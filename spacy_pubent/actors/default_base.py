"""Which knowledge base is used when none is named."""

import os
from pathlib import Path

from platformdirs import user_data_path

FOLDER_VARIABLE = "PUBENT_DATA"
THE_STARTER = "starter"
"""Given in place of a file, this means the actors inside the package."""


def default_base() -> Path:
    """The file that `pubent knowledge` writes. It is the default as soon as it exists."""
    folder = os.environ.get(FOLDER_VARIABLE) or user_data_path("spacy-pubent", appauthor=False)
    return Path(folder).expanduser() / "knowledge.json"
