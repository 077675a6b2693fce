"""A run's input files: listing them, recording where they lie, and finding them again."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from spacy_pubent.errors import PubentError
from spacy_pubent.files.hashes import file_hash
from spacy_pubent.files.opening import paths_in
from spacy_pubent.runs.redaction import public_name
from spacy_pubent.runs.store import Store


@dataclass(frozen=True)
class Inputs:
    given: Sequence[Path]
    files: list[tuple[str, Path]]
    """Each file in what was given, with its name from there."""
    hashes: list[str]

    @classmethod
    def of(cls, given: Sequence[Path]) -> "Inputs":
        """A file that is given twice is read once. Runs in a folder are no part of the corpus."""
        folders = [path for path in given if path.is_dir()]
        names: dict[Path, str] = {}
        for path in given:
            prefix = f"{path.resolve().name}/" if len(folders) > 1 and path in folders else ""
            for name, file in paths_in(path, lambda folder: Store(folder).is_begun):
                names[file.resolve()] = prefix + name
        return cls(given, [(name, file) for file, name in names.items()], [*map(file_hash, names)])

    @classmethod
    def of_run(cls, run: Store, moved: Sequence[Path] = ()) -> "Inputs":
        """The files that a run was made from: where it recorded them, or else at `moved`."""
        manifest = run.manifest()
        given = moved or [located(recorded, run.folder) for recorded in manifest["paths"]]
        if not moved and (lost := [path for path in given if not path.exists()]):
            raise PubentError(f"The run's input {lost[0]} is not there. Give it with --input.")
        inputs = cls.of(given)
        recorded = [entry | {"name": public_name(entry["name"])} for entry in manifest["inputs"]]
        if inputs.listing(text=False) != recorded:
            raise PubentError(
                f"The input is not the one that {run.folder} was made from. Give the files of its "
                "manifest.json with --input, in that order, or annotate anew."
            )
        return inputs

    def listing(self, text: bool) -> list[dict[str, str]]:
        """For the manifest of a run with or without text."""
        return [
            {"name": name if text else public_name(name), "sha256": digest}
            for (name, _), digest in zip(self.files, self.hashes, strict=True)
        ]


def public_path(path: Path, run: Path) -> str:
    """The way from the run to `path`; only the name if that would show where the user's home is."""
    path, run = path.parent.resolve() / path.name, run.resolve()
    shared = next((folder for folder in run.parents if path.is_relative_to(folder)), None)
    name = public_name(path.name)
    if shared is None or shared == shared.parent or shared in Path.home().parents:
        return name
    return PurePath(os.path.relpath(path.parent, run), name).as_posix()


def located(recorded: str, run: Path) -> Path:
    """What an absolute or public path in a manifest means, seen from the run or else from here."""
    for path in (run / recorded, Path(recorded)):
        neighbours = path.parent.iterdir() if path.parent.is_dir() else ()
        hashed = (other for other in neighbours if public_name(other.name) == path.name)
        if found := path if path.exists() else next(hashed, None):
            return found.parent.resolve() / found.name
    return Path(recorded)
