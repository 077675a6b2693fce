"""A run's folder: its manifest, its shards while it lasts, and its own copy of the tables."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from spacy_pubent.errors import PubentError, check_format
from spacy_pubent.files.exports import write_table
from spacy_pubent.files.writing import remove_scratch, write_json
from spacy_pubent.runs.redaction import public_name
from spacy_pubent.runs.upgrading import upgraded_documents, upgraded_mentions, upgraded_settings

FORMAT_VERSION = 2
TABLES = ("mentions", "documents")
Manifest = dict[str, Any]

_MUST_MATCH = ("versions", "settings", "hashes")


@dataclass(frozen=True)
class Store:
    """Its methods give a run of format 1 the settings and columns of the current format."""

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
        """Where `mentions` or `documents` is stored, in the format that the run was written in."""
        return self._inner / f"{name}.parquet"

    def parts(
        self, name: str, columns: list[str] | None = None, encoded: Sequence[str] = ()
    ) -> Iterator[pa.Table]:
        """A table in at least one part. No document's mentions are split between two.

        The `encoded` columns of text may come as dictionaries, which are quicker to read and group.
        """
        upgrade = self._upgrade(name)
        with pq.ParquetFile(self.table(name), read_dictionary=None if upgrade else encoded) as file:
            for groups in [[number] for number in range(file.num_row_groups)] or [[]]:
                part = file.read_row_groups(groups, None if upgrade else columns)
                part = upgrade(part) if upgrade else part
                yield part.select(columns) if columns else part

    def whole(self, name: str, columns: list[str] | None = None) -> pa.Table:
        return pa.concat_tables(self.parts(name, columns))

    def schema(self, name: str) -> pa.Schema:
        stored, upgrade = pq.read_schema(self.table(name)), self._upgrade(name)
        return upgrade(stored.empty_table()).schema if upgrade else stored

    def _upgrade(self, name: str) -> Callable[[pa.Table], pa.Table] | None:
        manifest = self.manifest(finished=False)
        if manifest["pubent_run"] == FORMAT_VERSION:
            return None
        if name == "documents":
            return partial(upgraded_documents, country=manifest["settings"]["country"])
        with pq.ParquetFile(self.table(name), read_dictionary=["field"]) as file:
            fields = file.read(["field"])["field"].unique().to_pylist()
        return partial(upgraded_mentions, fields=fields)

    def shard(self, number: int) -> Path:
        return self._inner / "shards" / f"{number:06}.parquet"

    def has_shard(self, number: int) -> bool:
        """Whether the shard is saved, and was not cut short since, as by a copy that broke off."""
        return _is_whole(self.shard(number))

    def save_shard(self, number: int, table: pa.Table) -> None:
        self.shard(number).parent.mkdir(exist_ok=True)
        write_table(self.shard(number), table.schema, [table])

    def shards(self, columns: list[str]) -> Iterator[pa.Table]:
        for path in self._saved_shards():
            with pq.ParquetFile(path) as file:
                yield file.read(columns)

    def _saved_shards(self) -> list[Path]:
        return sorted(self.shard(0).parent.glob("[0-9]*.parquet"))

    def _remove_shards(self) -> None:
        if self.shard(0).parent.exists():
            shutil.rmtree(self.shard(0).parent)

    def manifest(self, finished: bool = True) -> Manifest:
        try:
            manifest = json.loads(self._manifest.read_bytes())
            version = manifest["pubent_run"]
        except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
            raise PubentError(
                f"{self.folder} is no run: it has no manifest.json from `pubent annotate`."
            ) from None
        check_format(version, FORMAT_VERSION, str(self.folder))
        if version == 1:
            manifest["settings"] = upgraded_settings(manifest["settings"])
        if finished and "counts" not in manifest:
            raise PubentError(f"{self.folder} is not finished. Run its command again to go on.")
        if finished and not all(_is_whole(self.table(name)) for name in TABLES):
            raise PubentError(
                f"{self._inner} is missing or incomplete. Copy it too, or annotate again."
            )
        return manifest

    def check_free(self) -> None:
        """Refuse a folder that holds anything but a run."""
        if self._manifest.exists():
            self.manifest(finished=False)
        elif self.folder.is_file() or any(self._inner.glob("[!.]*")) or self._has_other_files():
            raise PubentError(
                f"{self.folder} is not empty, and is no run. Choose another --output."
            )

    def _has_other_files(self) -> bool:
        return any(path != self._inner for path in self.folder.glob("[!.]*"))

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
            yield self._begin(manifest)
            self._remove_shards()
            remove_scratch(self.folder)
        finally:
            lock.release()

    def _begin(self, manifest: Manifest) -> Manifest:
        stored = self.manifest(finished=False) if self._manifest.exists() else {}
        is_finished = "counts" in stored
        if self._saved_shards() and not is_finished and stored["pubent_run"] < FORMAT_VERSION:
            self._check_same(stored, manifest, ["settings"])
            print(f"An earlier release began {self.folder}. It starts again, so as not to mix two.")
            self._remove_shards()
        elif is_finished or self._saved_shards():
            self._check_same(stored, manifest, _MUST_MATCH)
            return self.manifest(is_finished)
        self.save_manifest(manifest)
        return manifest

    def _check_same(self, stored: Manifest, new: Manifest, sections: Iterable[str]) -> None:
        def contents(manifest: Manifest) -> list[tuple[str, str]]:
            return [(public_name(entry["name"]), entry["sha256"]) for entry in manifest["inputs"]]

        # Paths may differ where the hashes are the same.
        differences = [
            key
            for section in sections
            for key, value in new[section].items()
            if stored[section].get(key) != value
            and not (section == "settings" and key in new["hashes"])
        ]
        if contents(stored) != contents(new):
            differences.append("inputs")
        if differences:
            raise PubentError(
                f"{self.folder} holds another run, which differs in: {', '.join(differences)}. "
                "Choose another --output, or repeat the command that its manifest.json records."
            )

    def save_manifest(self, manifest: Manifest) -> None:
        write_json(self._manifest, manifest)


def _is_whole(parquet: Path) -> bool:
    """A Parquet file ends with its index, so one that was cut short cannot be opened."""
    try:
        pq.read_metadata(parquet)
    except (OSError, pa.ArrowException):
        return False
    return True
