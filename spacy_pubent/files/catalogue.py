"""The downloads. Their one list is the `assets` section of project.yml."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import srsly

from spacy_pubent.errors import PubentError


@dataclass(frozen=True)
class Source:
    """A GitHub repository at one commit."""

    name: str
    url: str
    group: str
    licence: str
    description: str
    extra: bool

    @property
    def commit(self) -> str:
        return self.url.rsplit("/", 1)[1]

    @property
    def remedy(self) -> str:
        """The command that downloads this source."""
        return f"pubent fetch {self.group}" if self.extra else "spacy project assets"

    def path(self, assets: Path) -> Path:
        return assets / f"{self.name}.tar.gz"


def shipped(name: str) -> Path:
    """A wheel carries a copy of this file (see setup.py); an editable install has the checkout."""
    here = Path(__file__).parent
    built = here / Path(name).name
    return built if built.exists() else here.parents[1] / name


@cache
def catalogue() -> dict[str, Source]:
    sources = [
        Source(
            name=Path(asset["dest"]).name.removesuffix(".tar.gz"),
            url=asset["url"],
            group=asset["group"],
            licence=asset["licence"],
            description=asset["description"],
            extra=asset.get("extra", False),
        )
        for asset in srsly.read_yaml(shipped("project.yml"))["assets"]
    ]
    return {source.name: source for source in sources}


def sources_of(group: str) -> list[Source]:
    found = [source for source in catalogue().values() if source.group == group]
    if not found:
        groups = ", ".join(dict.fromkeys(source.group for source in catalogue().values()))
        raise PubentError(f"There is no group of sources called '{group}'. Choose from: {groups}.")
    return found


def is_present(name: str, assets: Path) -> bool:
    return catalogue()[name].path(assets).exists()
