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
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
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
_LONGEST_LINE = 50_000_000
# An archive may unpack to either. Text shrinks to a third, and tweets' JSON to a twentieth.
_UNPACKED_BYTES, _UNPACKED_RATIO = 1_000_000_000, 100
_DEEPEST_ARCHIVE = 4


@dataclass(frozen=True)
class File:
    """`stream` can seek, and is open until the next file is asked for."""

    name: str
    stream: IO[bytes]
    origin: Path | None = None
    """The file on disk: this one, or the archive that holds it."""

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """From the start, with its line ends untouched, in UTF-8, UTF-16 or Windows-1252."""
        encoding = self._encoding
        self.stream.seek(0)
        reader = io.TextIOWrapper(self.stream, encoding, newline="")
        try:
            yield reader
        except UnicodeError as error:
            raise PubentError(f"{self.name} mixes encodings. Save it as UTF-8.") from error
        finally:
            if not self.stream.closed:
                reader.detach()

    def lines(self) -> Generator[str, None, None]:
        """The lines of `text`. One that is too long is refused before it fills the memory."""
        with self.text() as text:
            for number, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE + 1), ""), 1):
                if len(line) > _LONGEST_LINE:
                    raise PubentError(
                        f"{self.name}, line {number} has over {_LONGEST_LINE:,} characters. Write "
                        "one document a line."
                    )
                yield line

    def _sample(self) -> bytes:
        """The first stretch that is not plain ASCII, ending between two characters."""
        self.stream.seek(0)
        while chunk := self.stream.read(_CHUNK) + self.stream.readline(_CHUNK):
            is_cut = len(chunk) == 2 * _CHUNK
            if is_cut or not chunk.isascii() or 0 in chunk:
                chunk = chunk[: chunk.rfind(b" ") + 1] if is_cut else chunk
                # In UTF-16, that last byte is half a character.
                return chunk[: len(chunk) // 2 * 2] if chunk.endswith((b"\n", b" ")) else chunk
        return b""

    @cached_property
    def _encoding(self) -> str:
        matches = from_bytes(
            self._sample(), 1, 32, inf, ["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False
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
        for entry in sorted(folder.iterdir()):
            name = unicodedata.normalize("NFC", entry.relative_to(path).as_posix())
            if _CLUTTER.search(f"{name}/" if entry.is_dir() else name):
                continue
            if not entry.is_dir():
                found.append((name, entry))
            elif not (entry.resolve() in seen or is_skipped(entry) or _belongs_to_page(entry)):
                walk(entry)

    walk(path)
    return found


def _belongs_to_page(folder: Path) -> bool:
    """Whether a browser made the folder, for the pictures and scripts of the page beside it."""
    page = re.fullmatch(r"(.+)(?:_files|-Dateien)", folder.name)
    return bool(page and any(folder.with_name(page[1] + s).exists() for s in (".html", ".htm")))


def open_files(name: str, path: Path) -> Iterator[File]:
    """The file itself, decompressed, or each member if it is an archive."""
    with path.open("rb") as stream:
        try:
            for file in _Unpacker(path).files(File(name, stream), depth=0):
                yield File(file.name, file.stream, path)
        except (*DAMAGED, tarfile.TarError, RuntimeError) as error:  # The last is a password.
            raise PubentError(f"{path} cannot be unpacked ({error}). Unpack it first.") from None


class _Unpacker:
    """Opens the archives in one file, as long as all that they hold stays within the limit."""

    def __init__(self, path: Path) -> None:
        self._path, self._unpacked = path, 0
        self._limit = max(_UNPACKED_BYTES, _UNPACKED_RATIO * path.stat().st_size)

    def files(self, file: File, depth: int) -> Iterator[File]:
        if depth > _DEEPEST_ARCHIVE:
            raise PubentError(f"{file.name} lies in {depth} nested archives. Unpack them first.")
        if _TAR.search(file.name):
            members = self._tar_members(file)
        elif file.suffix == ".zip":
            members = self._zip_members(file)
        elif file.suffix in _COMPRESSIONS:
            with _COMPRESSIONS[file.suffix].open(file.stream) as stream:
                counted = io.BufferedReader(_Counted(stream, self._count), _CHUNK)
                yield File(file.name[: -len(file.suffix)], counted)
            return
        else:
            yield file
            return
        for name, stream in members:
            if not _CLUTTER.search(name):
                name = unicodedata.normalize("NFC", name.removeprefix("./"))
                yield from self.files(File(f"{file.name}/{name}", stream), depth + 1)

    def _tar_members(self, file: File) -> Iterator[tuple[str, IO[bytes]]]:
        with tarfile.open(fileobj=file.stream, mode="r|*") as tar:
            for member in tar:
                self._count(member.size)
                if member.isfile() and (source := tar.extractfile(member)):
                    # Going back in a compressed archive would read it again from its start.
                    with SpooledTemporaryFile(16 * _CHUNK) as copy:
                        shutil.copyfileobj(source, copy)
                        copy.seek(0)
                        yield member.name, copy

    def _zip_members(self, file: File) -> Iterator[tuple[str, IO[bytes]]]:
        with zipfile.ZipFile(file.stream) as archive:
            self._count(sum(entry.file_size for entry in archive.infolist()))
            for entry in archive.infolist():
                if not entry.is_dir():
                    with archive.open(entry) as stream:
                        yield entry.filename, stream

    def _count(self, size: int) -> None:
        self._unpacked += size
        if self._unpacked > self._limit:
            raise PubentError(
                f"{self._path} unpacks to over {self._limit:,} bytes. If that is right, unpack it "
                "first."
            )


class _Counted(io.RawIOBase):
    """A stream that does not state its size. `count` is told of each byte when first read."""

    def __init__(self, stream: io.BufferedIOBase, count: Callable[[int], None]) -> None:
        self._stream, self._count, self._furthest = stream, count, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        size = self._stream.readinto(buffer)
        if (new := self._stream.tell() - self._furthest) > 0:
            self._furthest += new
            self._count(new)
        return size
