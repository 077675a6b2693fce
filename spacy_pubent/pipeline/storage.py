"""Saving and loading for components whose state is a few named files."""

import mmap
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Self

import srsly

from spacy_pubent.errors import PubentError, check_format
from spacy_pubent.models.encoder import Files

FORMAT_VERSION = 1
INDEX = "files.json"


class StoredAsFiles:
    """Gives a component spaCy's four serialisation methods from `to_files` and `from_files`."""

    name: str

    def to_files(self) -> Files:
        raise NotImplementedError

    def from_files(self, files: Files) -> None:
        raise NotImplementedError

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        files = {name: memoryview(content) for name, content in self.to_files().items()}
        return srsly.msgpack_dumps({"format": FORMAT_VERSION, "files": files})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        stored = srsly.msgpack_loads(data)
        check_format(stored.get("format"), FORMAT_VERSION, f"The component '{self.name}'")
        self.from_files(stored["files"])
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_files(Path(path), self.to_files())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.from_files(read_files(Path(path)))
        return self


def write_files(folder: Path, files: Files) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if isinstance(content, _Mapped) and content.is_from(folder / name):
            continue
        # Another pipeline may have mapped the file that is there; it keeps the old one.
        partial = folder / f"{name}.part"
        partial.write_bytes(content)
        partial.replace(folder / name)
    sizes = {name: len(content) for name, content in files.items()}
    srsly.write_json(folder / INDEX, {"format": FORMAT_VERSION, "files": sizes})


def read_files(folder: Path) -> Files:
    if not (folder / INDEX).is_file():
        raise PubentError(f"{folder} has no {INDEX}, so it is no saved component. Check the path.")
    index = srsly.read_json(folder / INDEX)
    check_format(index.get("format"), FORMAT_VERSION, str(folder))
    return {name: _map(folder / name, size) for name, size in index["files"].items()}


class _Mapped(mmap.mmap):
    origin: os.stat_result

    def is_from(self, path: Path) -> bool:
        return path.exists() and os.path.samestat(self.origin, path.stat())


def _map(path: Path, size: int) -> _Mapped:
    """Map a file, so that only the parts in use cost time and memory."""
    if not path.is_file() or path.stat().st_size != size:
        raise PubentError(f"{path} is missing or incomplete. Install or copy the pipeline again.")
    with path.open("rb") as file:
        mapped = _Mapped(file.fileno(), 0, access=mmap.ACCESS_READ)
    mapped.origin = path.stat()
    return mapped
