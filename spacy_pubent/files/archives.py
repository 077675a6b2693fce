"""Reading a downloaded source: its pinned files, or its archive without unpacking it."""

import gzip
import hashlib
import re
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from spacy_pubent.errors import PubentError
from spacy_pubent.files.catalogue import Source, catalogue

Members = Iterator[tuple[str, bytes]]


class DamagedSource(PubentError):
    """The files are not those of the source. The message says how they differ."""


def read_members(name: str, assets: Path, pattern: str) -> Members:
    """Yield the source's files whose path in the repository matches `pattern`."""
    source = catalogue()[name]
    path = source.path(assets)
    if not path.exists():
        raise PubentError(f"{path} is missing. Download it with `{source.remedy}`.")
    read = _pinned_files if source.pinned and path.is_dir() else archive_members
    try:
        yield from read(source, path, pattern)
    except DamagedSource as error:
        raise PubentError(f"{path} {error}. Delete it and run `{source.remedy}`.") from error


def _pinned_files(source: Source, folder: Path, pattern: str) -> Members:
    for name, digest in source.pinned.items():
        if re.fullmatch(pattern, name):
            data = (folder / name).read_bytes() if (folder / name).is_file() else b""
            if hashlib.sha256(data).hexdigest() != digest:
                raise DamagedSource(f"is damaged or incomplete ({name} is missing or changed)")
            yield name, data


def archive_members(source: Source, path: Path, pattern: str) -> Members:
    """Yield the matching files of an archive, and check that it is whole and of its commit."""
    try:
        with gzip.open(path) as unzipped:
            with tarfile.open(fileobj=unzipped, mode="r:", encoding="utf-8") as archive:
                for member in archive:
                    top, _, name = member.name.partition("/")
                    if not top.endswith(source.commit):
                        raise DamagedSource(f"holds {top}, not commit {source.commit}")
                    if re.fullmatch(pattern, name) and member.isfile():
                        file = archive.extractfile(member)
                        assert file is not None
                        yield name, file.read()
            unzipped.read()  # gzip compares its checksum only at the very end.
    except (tarfile.TarError, EOFError, zlib.error, OSError) as error:
        raise DamagedSource(f"is damaged or incomplete ({error})") from error
