"""Writing files and folders so that each gets its name only once it is whole."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_pubent.errors import PubentError


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yield the path to write to. After a kill or a power cut, `path` is whole or absent."""
    partial = path.with_name(path.name + ".part")
    try:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Like `atomically`, for a folder that does not exist yet or is empty."""
    path = path.absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(".part", dir=path.parent) as scratch:
        yield Path(scratch, path.name)
        if path.exists():
            path.rmdir()
        Path(scratch, path.name).replace(path)


def check_empty(folder: Path) -> None:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise PubentError(f"{folder} is not empty. Choose another --output, or delete it.")


def write_text(path: Path, text: str) -> None:
    with atomically(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n")
