"""Writing files without losing any.

The rule for every command: it destroys only a file that it wrote itself and that is unchanged.
A command that may be repeated writes through `Output`, which keeps the hashes that show this.
Any other calls `check_empty` first, and so destroys nothing.
"""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_pubent.errors import PubentError
from spacy_pubent.files.hashes import file_hash

_SCRATCH = ".pubent-part-"
_SET_ASIDE = "before-upgrade"


@dataclass(frozen=True)
class Output:
    """A folder that `command` writes files to, with a hidden record of their hashes."""

    folder: Path
    command: str

    @property
    def _record(self) -> Path:
        return self.folder / f".pubent-{self.command}.json"

    def _hashes(self) -> dict[str, str]:
        try:
            stored = json.loads(self._record.read_bytes())["sha256"].items()
        except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
            return {}
        return {name: digest for name, digest in stored if name == Path(name).name}

    def _is_replaceable(self, name: str) -> bool:
        path = self.folder / name
        return path.is_file() and self._hashes().get(name) == file_hash(path)

    def check(self, *names: str) -> None:
        """Refuse if a file of one of these names may hold somebody's work."""
        if self.folder.is_file():
            raise PubentError(f"{self.folder} is a file, not a folder. Choose another output.")
        for name in names:
            if os.path.lexists(self.folder / name) and not self._is_replaceable(name):
                fault = "has been changed" if name in self._hashes() else "exists already"
                raise PubentError(
                    f"{self.folder / name} {fault}, and `pubent {self.command}` replaces only its "
                    "own unchanged files. Move or delete it, or choose another output."
                )

    @contextmanager
    def writing(self, whole: bool = False) -> Iterator[Path]:
        """Yield an empty folder to write to. Its files then move here: all, or none if refused.

        With `whole`, the command's other unchanged files are removed, as they are out of date.
        """
        self.check()
        self.folder.mkdir(parents=True, exist_ok=True)
        with scratch_folder(self.folder) as scratch:
            yield scratch
            written = {path.name: file_hash(path) for path in sorted(scratch.iterdir())}
            self.check(*written)
            outdated = [*filter(self._is_replaceable, self._hashes())] if whole else written
            # In this order, the record is true of every file whenever the command is killed.
            for name in outdated:
                (self.folder / name).unlink(missing_ok=True)
            kept = {n: h for n, h in self._hashes().items() if (self.folder / n).exists()}
            write_json(self._record, {"sha256": dict(sorted((kept | written).items()))})
            for name in written:
                _move_whole(scratch / name, self.folder / name)

    def set_aside(self, names: Iterable[str]) -> None:
        """Move files of release 0.1.0 into a subfolder: it kept no hashes to show them unedited."""
        paths = [path for name in names if (path := self.folder / name).is_file()]
        if self._record.exists() or not paths:
            return
        folders = (self.folder / (f"{_SET_ASIDE}-{n}" if n > 1 else _SET_ASIDE) for n in count(1))
        aside = next(folder for folder in folders if not folder.exists())
        aside.mkdir()
        for path in paths:
            path.rename(aside / path.name)
        print(f"What an earlier release wrote is now in {aside}.")


@contextmanager
def replacing(path: Path, command: str) -> Iterator[Path]:
    """`Output.writing` for one file. It refuses before the work begins."""
    output = Output(path.parent, command)
    output.check(path.name)
    with output.writing() as scratch:
        yield scratch / path.name


def begins_with(path: Path, start: bytes) -> bool:
    """Whether there is a file that opens like this, whatever its white space."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b"".join(file.read(1000).split()).startswith(start)


def check_empty(path: Path, remedy: str = "Choose another --output, or delete it.") -> None:
    """Refuse a file that exists, and a folder with anything in it."""
    if path.is_dir() and any(path.iterdir()):
        raise PubentError(f"{path} is not empty. {remedy}")
    if os.path.lexists(path) and not path.is_dir():
        raise PubentError(f"{path} exists already. {remedy}")


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A hidden temporary folder on the disk where its files will end up."""
    with TemporaryDirectory(prefix=_SCRATCH, dir=parent) as scratch:
        yield Path(scratch)


def remove_scratch(folder: Path) -> None:
    """Remove the scratch folders that a killed command left in `folder`."""
    for scratch in list(folder.glob(f"{_SCRATCH}*")):
        shutil.rmtree(scratch)


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yield the path to write to. After a kill or a power cut, `path` is whole or absent."""
    partial = path.with_name(f".{path.name}.part")
    try:
        yield partial
        _move_whole(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def _move_whole(source: Path, target: Path) -> None:
    with source.open("r+b") as file:
        os.fsync(file.fileno())
    source.replace(target)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Like `atomically`, for a folder that does not exist yet or is empty."""
    path = path.absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(path.parent) as scratch:
        yield scratch / path.name
        if path.exists():
            path.rmdir()
        (scratch / path.name).replace(path)


def write_text(path: Path, text: str) -> None:
    with atomically(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n")
