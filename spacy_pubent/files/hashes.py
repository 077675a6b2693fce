"""Hashes that show a text or a file to be unchanged."""

import hashlib
from pathlib import Path

from spacy_pubent.errors import PubentError


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def file_hash(path: Path) -> str:
    if not path.is_file():
        raise PubentError(f"{path} does not exist. Check the path.")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
