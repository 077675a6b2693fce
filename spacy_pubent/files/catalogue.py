"""The sources that can be downloaded: the `assets` section of project.yml, and their checksums."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote

import srsly

from spacy_pubent.errors import PubentError

_PINNED = Path(__file__).parent / "data" / "pinned.sha256"


@dataclass(frozen=True)
class Source:
    """A GitHub repository at one commit."""

    name: str
    url: str
    """The address of the whole repository as an archive."""
    group: str
    licence: str
    description: str
    pinned: dict[str, str]
    """The SHA-256 of each file that is needed, if these are few. Otherwise the archive is."""

    @property
    def commit(self) -> str:
        return self.url.rsplit("/", 1)[1]

    @property
    def remedy(self) -> str:
        """The command that downloads this source."""
        return f"pubent fetch {self.group}"

    def file_url(self, name: str) -> str:
        top = self.url.replace("codeload.github.com", "raw.githubusercontent.com")
        return f"{top.replace('/tar.gz/', '/')}/{quote(name)}"

    def archive(self, assets: Path) -> Path:
        return assets / f"{self.name}.tar.gz"

    def path(self, assets: Path) -> Path:
        """The folder of the pinned files, or the archive, which may also stand in for them."""
        archive = self.archive(assets)
        return assets / self.name if self.pinned and not archive.exists() else archive


def shipped(name: str) -> Path:
    """A wheel carries a copy of this file (see setup.py); an editable install has the checkout."""
    here = Path(__file__).parent
    built = here / Path(name).name
    return built if built.exists() else here.parents[1] / name


@cache
def catalogue() -> dict[str, Source]:
    pinned: dict[str, dict[str, str]] = defaultdict(dict)
    for line in _PINNED.read_text(encoding="utf-8").splitlines():
        digest, path = line.split(maxsplit=1)
        name, _, member = path.partition("/")
        pinned[name][member] = digest
    sources = {}
    for asset in srsly.read_yaml(shipped("project.yml"))["assets"]:
        name = Path(asset["dest"]).name.removesuffix(".tar.gz")
        sources[name] = Source(
            name, asset["url"], asset["group"], asset["licence"], asset["description"], pinned[name]
        )
    return sources


def sources_of(group: str) -> list[Source]:
    """The sources in a group, or else the one of that name."""
    found = [source for source in catalogue().values() if source.group == group]
    if not found and group in catalogue():
        return [catalogue()[group]]
    if not found:
        groups = ", ".join(dict.fromkeys(source.group for source in catalogue().values()))
        raise PubentError(f"There is no group of sources called '{group}'. Choose from: {groups}.")
    return found


def is_present(name: str, assets: Path) -> bool:
    return catalogue()[name].path(assets).exists()
