"""Saving and loading for components whose state is a few named files."""

import mmap
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.util import load_config

from spacy_pubent.errors import PubentError, check_format
from spacy_pubent.models.encoder import Files

FORMAT_VERSION = 2
INDEX = "files.json"
SOURCES = "sources.json"


class StoredAsFiles:
    """Gives a component spaCy's four serialisation methods from `to_files` and `from_files`.

    A part named in `exclude` is not saved, or stays as it is when the rest is loaded.
    """

    name: str

    def to_files(self) -> Files:
        raise NotImplementedError

    def from_files(self, files: Files) -> None:
        raise NotImplementedError

    def part_of(self, file_name: str) -> str:
        """The name by which `exclude` means this file."""
        return file_name.partition(".")[0]

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        saved = self._without(self.to_files(), set(exclude))
        files = {name: memoryview(content) for name, content in saved.items()}
        return srsly.msgpack_dumps({"format": FORMAT_VERSION, "files": files})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        stored = srsly.msgpack_loads(data)
        check_format(stored.get("format"), FORMAT_VERSION, f"The component '{self.name}'")
        return self._load(stored["files"], exclude)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_files(Path(path), self._without(self.to_files(), set(exclude)))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self._load(read_files(Path(path)), exclude)

    def _without(self, files: Files, parts: set[str]) -> Files:
        return {name: files[name] for name in files if self.part_of(name) not in parts}

    def _load(self, files: Files, exclude: Iterable[str]) -> Self:
        # spaCy always excludes the vocab, of which we store nothing.
        if parts := set(exclude) - {"vocab"}:
            present = self.to_files()
            kept = {name: present[name] for name in present if self.part_of(name) in parts}
            files = self._without(files, parts) | kept
        self.from_files(files)
        return self


class BuiltFromSources(StoredAsFiles):
    """A component that reads the files named in its settings on first use, and then saves them.

    A saved pipeline thus opens without those files, and another file can be given to `spacy.load`.
    """

    def __init__(self, name: str, sources: dict[str, Any]) -> None:
        self.name, self.sources = name, sources
        self.saved: Files = {}
        self._saved_sources: dict[str, Any] = {}

    def is_new(self, setting: str) -> bool:
        """Whether the setting names a source that the saved files were not built from."""
        return self.sources[setting] not in (None, self._saved_sources.get(setting))

    def to_files(self) -> Files:
        return {SOURCES: srsly.json_dumps(self.sources).encode()}

    def from_files(self, files: Files) -> None:
        self.saved = files
        stored = files.get(SOURCES)
        self._saved_sources = srsly.json_loads(stored) if stored else self.sources

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        super().from_disk(path, exclude=exclude)
        # Format 1 has the sources only in the config of its pipeline.
        config = Path(path).parent / "config.cfg"
        if SOURCES not in self.saved and config.is_file():
            components = load_config(config, interpolate=True)["components"]
            self._saved_sources = components.get(Path(path).name, self.sources)
        return self


def write_files(folder: Path, files: Files) -> None:
    """Write the files and their index. One that is mapped from there is already in place."""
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
    return {name: _open(folder / name, size) for name, size in index["files"].items()}


class _Mapped(mmap.mmap):
    origin: os.stat_result

    def is_from(self, path: Path) -> bool:
        return path.exists() and os.path.samestat(self.origin, path.stat())

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return bytes, (self[:],)


def _open(path: Path, size: int) -> bytes | _Mapped:
    """Map a file of weights, so that only the parts in use cost time and memory.

    JSON is read instead: saving writes it anew, and Windows cannot replace a mapped file.
    """
    if not path.is_file() or path.stat().st_size != size:
        raise PubentError(f"{path} is missing or incomplete. Install or copy the pipeline again.")
    if path.suffix == ".json":
        return path.read_bytes()
    with path.open("rb") as file:
        mapped = _Mapped(file.fileno(), 0, access=mmap.ACCESS_READ)
    mapped.origin = path.stat()
    return mapped
