"""A run's folder: its manifest, its shards while it lasts, and its own copy of the tables."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from spacy_pubent.errors import PubentError, check_format
from spacy_pubent.files.exports import write_table
from spacy_pubent.files.writing import remove_scratch, write_json

FORMAT_VERSION = 1
Manifest = dict[str, Any]

_MUST_MATCH = ("versions", "settings", "hashes")


@dataclass(frozen=True)
class Store:
    folder: Path

    @property
    def _inner(self) -> Path:
        return self.folder / "store"

    @property
    def _manifest(self) -> Path:
        return self.folder / "manifest.json"

    @property
    def is_begun(self) -> bool:
        return self._inner.is_dir() and self._manifest.exists()

    def table(self, name: str) -> Path:
        return self._inner / f"{name}.parquet"

    def parts(self, name: str, columns: list[str] | None = None) -> Iterator[pa.Table]:
        with pq.ParquetFile(self.table(name)) as file:
            for group in range(file.num_row_groups):
                yield file.read_row_group(group, columns)

    def whole(self, name: str, columns: list[str] | None = None) -> pa.Table:
        with pq.ParquetFile(self.table(name)) as file:
            return file.read(columns)

    def shard(self, number: int) -> Path:
        return self._inner / "shards" / f"{number:06}.parquet"

    def save_shard(self, number: int, table: pa.Table) -> None:
        self.shard(number).parent.mkdir(exist_ok=True)
        write_table(self.shard(number), table.schema, [table])

    def shards(self, columns: list[str]) -> Iterator[pa.Table]:
        for path in self._saved_shards():
            with pq.ParquetFile(path) as file:
                yield file.read(columns)

    def _saved_shards(self) -> list[Path]:
        return sorted(self.shard(0).parent.glob("*.parquet"))

    def manifest(self, finished: bool = True) -> Manifest:
        try:
            manifest = json.loads(self._manifest.read_bytes())
            version = manifest["pubent_run"]
        except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
            raise PubentError(
                f"{self.folder} is no run: it has no manifest.json from `pubent annotate`."
            ) from None
        check_format(version, FORMAT_VERSION, str(self.folder))
        if finished and "counts" not in manifest:
            raise PubentError(f"{self.folder} is not finished. Run its command again to go on.")
        if finished and not (self.table("mentions").exists() and self.table("documents").exists()):
            raise PubentError(f"{self._inner} is missing. Copy it too, or annotate again.")
        return manifest

    def check_free(self) -> None:
        """Refuse a folder that holds anything but a run."""
        own = {"store", ".manifest.json.part", ".DS_Store"}
        names = {path.name for path in self.folder.iterdir()} if self.folder.exists() else set()
        is_foreign = names - own or any(self._inner.glob("[!.]*"))
        if is_foreign and not self._manifest.exists():
            raise PubentError(
                f"{self.folder} is not empty, and is no run. Choose another --output."
            )
        if is_foreign:
            self.manifest(finished=False)

    @contextmanager
    def claimed(self, manifest: Manifest) -> Iterator[Manifest]:
        """Begin the run or go on with it, and yield its manifest as it is stored."""
        manifest = json.loads(json.dumps({"pubent_run": FORMAT_VERSION} | manifest))
        self._inner.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._inner / ".lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise PubentError(f"Another command is writing to {self.folder}. Let it end.") from None
        try:
            stored = self.manifest(finished=False) if self._manifest.exists() else {}
            if "counts" in stored or self._saved_shards():
                self._check_same(stored, manifest)
            else:  # A run that failed before its first shard has nothing to be mixed with.
                write_json(self._manifest, stored := manifest)
            yield stored
        finally:
            lock.release()

    def _check_same(self, stored: Manifest, new: Manifest) -> None:
        def contents(manifest: Manifest) -> list[tuple[str, str]]:
            return [(entry["name"], entry["sha256"]) for entry in manifest["inputs"]]

        # Paths may differ where the hashes are the same.
        differences = {
            key: None
            for section in _MUST_MATCH
            for key, value in new[section].items()
            if stored[section].get(key) != value
            and not (section == "settings" and key in new["hashes"])
        } | ({"inputs": None} if contents(stored) != contents(new) else {})
        if differences:
            raise PubentError(
                f"{self.folder} holds another run, which differs in: {', '.join(differences)}. "
                "Choose another --output, or repeat the command that its manifest.json records."
            )

    def finish(self, manifest: Manifest) -> None:
        write_json(self._manifest, manifest)
        if self.shard(0).parent.exists():
            shutil.rmtree(self.shard(0).parent)
        remove_scratch(self.folder)
