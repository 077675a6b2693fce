"""What decides a run's results, and the hashes that prove it to be the same."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from spacy_pubent.actors.default_base import THE_STARTER, default_base
from spacy_pubent.errors import unknown_pipeline
from spacy_pubent.files.hashes import file_hash
from spacy_pubent.locations import COMPACT, DEFAULT_RANKER, STARTER
from spacy_pubent.text.countries import iso_country
from spacy_pubent.text.dates import iso_date

BASES = {
    "given": "the file given with --knowledge",
    "model": "the one stored in the model",
    "default": "the one built by `pubent knowledge`",
    THE_STARTER: "the starter. `pubent knowledge` builds a larger one",
}
_BUILT_IN = {"compact": COMPACT, "ruler": STARTER}
_LARGE_MODEL = 150_000_000


def _files(*folders: Path) -> list[tuple[str, Path]]:
    return sorted(
        (path.relative_to(folder).as_posix(), path)
        for folder in folders
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    )


def _folder_hash(*folders: Path) -> str:
    listing = "".join(f"{file_hash(path)} {name}\n" for name, path in _files(*folders))
    return hashlib.sha256(listing.encode()).hexdigest()


@dataclass(frozen=True)
class Settings:
    """Workers load what is named here, so paths are absolute."""

    model: str = "compact"
    knowledge: str | None = None
    names: str | None = None
    country: str | None = None
    text: bool = True
    date: str | None = None
    """For documents that have none."""
    country_column: str | None = None
    kept_columns: tuple[str, ...] = ()
    """The user's columns that pass through as they are, even without text."""
    dropped: tuple[str, ...] = ()
    """The spellings of an earlier run's actors that the file of names removes."""

    def checked(self) -> "Settings":
        """With absolute paths and the country and date in ISO form. Faulty ones are refused."""
        return replace(
            self.with_paths(lambda path: str(Path(path).absolute())),
            country=iso_country(self.country) if self.country else None,
            date=iso_date(self.date) or None,
        )

    def with_paths(self, changed: Callable[[str], str]) -> "Settings":
        """Apply `changed` to each setting that is a path, and not a model's name."""
        is_name = (
            self.model in _BUILT_IN or self.model.isidentifier() and not Path(self.model).is_dir()
        )
        has_file = self.knowledge not in (None, "", THE_STARTER)
        return replace(
            self,
            model=self.model if is_name else changed(self.model),
            knowledge=changed(str(self.knowledge)) if has_file else self.knowledge,
            names=self.names and changed(self.names),
        )

    @property
    def _folder(self) -> Path:
        if self.model in _BUILT_IN or Path(self.model).is_dir():
            return _BUILT_IN.get(self.model, Path(self.model))
        package = find_spec(self.model) if self.model.isidentifier() else None
        if not (package and package.submodule_search_locations):
            raise unknown_pipeline(self.model)
        return Path(package.submodule_search_locations[0])

    @property
    def is_large(self) -> bool:
        return sum(path.stat().st_size for _, path in _files(self._folder)) > _LARGE_MODEL

    def knowledge_base(self) -> tuple[str, Path | None]:
        """Which base the linker takes, as a key of `BASES`, with its file if it has one."""
        if self.knowledge == THE_STARTER:
            return THE_STARTER, None
        if self.knowledge:
            return "given", Path(self.knowledge)
        for name, path in _files(self._folder):
            if name.endswith("/knowledge.json"):
                return "model", path
        return ("default", default_base()) if default_base().is_file() else (THE_STARTER, None)

    def hashes(self) -> dict[str, str | None]:
        _, knowledge = self.knowledge_base()
        starter = STARTER, DEFAULT_RANKER.parent
        return {
            "model": _folder_hash(self._folder),
            "knowledge": file_hash(knowledge) if knowledge else _folder_hash(*starter),
            "names": file_hash(Path(self.names)) if self.names else None,
        }
