"""A user's files, whether they lie in folders, in archives or compressed."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from pathlib import Path, PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from charset_normalizer import from_bytes

from spacy_pubent.errors import PubentError

# What Mac Roman umlauts, or UTF-8 ones that were opened wrongly, look like in Windows-1252.
MISDECODED = re.compile(r"[a-zA-Z]Ÿ|[a-z][Š§][a-z]|Ã[¤¶¼]")
DAMAGED = (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile)

_COMPRESSIONS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
_TAR = re.compile(r"\.(tar(\.\w+)?|tgz)$", re.IGNORECASE)
_CLUTTER = re.compile(r"(^|/)(\.[^./]|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$)")
_CHUNK = 1 << 20


@dataclass(frozen=True)
class File:
    """`stream` can seek, and is open until the next file is asked for."""

    name: str
    stream: IO[bytes]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """From the start, with its line ends untouched, in UTF-8, UTF-16 or Windows-1252."""
        reader = io.TextIOWrapper(self.stream, self._encoding(), newline="")
        try:
            yield reader
        except UnicodeError as error:
            raise PubentError(f"{self.name} mixes encodings. Save it as UTF-8.") from error
        finally:
            if not self.stream.closed:
                reader.detach()

    def _encoding(self) -> str:
        self.stream.seek(0)
        chunks = iter(lambda: self.stream.read(_CHUNK) + self.stream.readline(), b"")
        sample = next((chunk for chunk in chunks if not chunk.isascii() or 0 in chunk), b"")
        self.stream.seek(0)
        sample = sample[: len(sample) // 2 * 2] if sample.endswith(b"\n") else sample
        matches = from_bytes(
            sample, 1, 32, inf, ["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False
        )
        match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
        if match is None or match.encoding == "cp1252" and MISDECODED.search(str(match)):
            raise PubentError(f"{self.name} has broken umlauts, or is no text. Save it as UTF-8.")
        if "\0" in str(match)[:4]:
            raise PubentError(f"{self.name} is in an unknown encoding. Save it as UTF-8.")
        return match.encoding.replace("utf_8", "utf_8_sig")


def paths_in(
    path: Path, is_skipped: Callable[[Path], bool] = lambda _: False
) -> list[tuple[str, Path]]:
    """The file, or the files below the folder, each with its name from there."""
    if not path.exists():
        raise PubentError(f"{path} does not exist. Check the path.")
    if not path.is_dir():
        return [(unicodedata.normalize("NFC", path.name), path)]
    seen, found = set(), []

    def walk(folder: Path) -> None:
        seen.add(folder.resolve())  # Links may lead in a circle.
        for own in sorted(folder.iterdir()):
            name = unicodedata.normalize("NFC", own.relative_to(path).as_posix())
            if _CLUTTER.search(name + "/" * own.is_dir()):
                continue
            if not own.is_dir():
                found.append((name, own))
            elif own.resolve() not in seen and not is_skipped(own):
                walk(own)

    walk(path)
    return found


def open_files(name: str, path: Path) -> Iterator[File]:
    """The file itself, decompressed, or each member if it is an archive."""
    with path.open("rb") as stream:
        try:
            yield from _unpacked(File(name, stream))
        except (*DAMAGED, tarfile.TarError, RuntimeError) as error:  # The last is a password.
            raise PubentError(f"{path} cannot be unpacked ({error}). Unpack it first.") from None


def _unpacked(file: File) -> Iterator[File]:
    if _TAR.search(file.name):
        with tarfile.open(fileobj=file.stream, mode="r|*") as tar:
            for member in tar:
                if member.isfile() and (source := tar.extractfile(member)):
                    # Going back in a compressed archive would read it again from its start.
                    with SpooledTemporaryFile(16 * _CHUNK) as copy:
                        shutil.copyfileobj(source, copy)
                        copy.seek(0)
                        yield from _member(file, member.name, copy)
    elif file.suffix == ".zip":
        with zipfile.ZipFile(file.stream) as archive:
            for entry in archive.infolist():
                if not entry.is_dir():
                    with archive.open(entry) as stream:
                        yield from _member(file, entry.filename, stream)
    elif file.suffix in _COMPRESSIONS:
        with _COMPRESSIONS[file.suffix].open(file.stream) as stream:
            yield File(file.name[: -len(file.suffix)], stream)
    else:
        yield file


def _member(archive: File, name: str, stream: IO[bytes]) -> Iterator[File]:
    if not _CLUTTER.search(name):
        name = unicodedata.normalize("NFC", name.removeprefix("./"))
        yield from _unpacked(File(f"{archive.name}/{name}", stream))
