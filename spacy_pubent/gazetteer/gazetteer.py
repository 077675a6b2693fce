"""Everything that the rules know, as one value that a pipeline can store."""

from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

import srsly

from spacy_pubent.errors import PubentError, check_format
from spacy_pubent.gazetteer.actors import Actor, read_names_file, spelling, without
from spacy_pubent.gazetteer.lists import listed_actors, listed_first_names
from spacy_pubent.gazetteer.tables import Row, read_table
from spacy_pubent.text.mentions import PEOPLE

FORMAT_VERSION = 1
STARTER = Path(__file__).parent / "data"
_NAME_FILES = ("parties.csv", "authorities.csv", "media.csv", "people.csv")
_WORD_LISTS = {"offices": "label", "institutions": "word", "places": "name", "modifiers": "word"}
_REMOVABLE_WORDS = {"offices": "masculine", "institutions": "word"}


@dataclass(frozen=True)
class Gazetteer:
    """Where two actors share a form, the earlier one has it."""

    actors: list[Actor]
    first_names: dict[str, str]
    word_lists: dict[str, list[Row]]

    @classmethod
    def starter(cls) -> "Gazetteer":
        """The gazetteer inside the package."""
        actors = [actor for name in _NAME_FILES for actor in read_names_file(STARTER / name)[0]]
        word_lists = {
            name: [row for _, row in read_table(STARTER / f"{name}.csv", key)]
            for name, key in _WORD_LISTS.items()
        }
        return cls(actors, _first_names(actors), word_lists)

    def with_downloads(self, assets: Path) -> "Gazetteer":
        """Add the name lists that are present in `assets`."""
        outlet_words = [row["word"] for _, row in read_table(STARTER / "outlet_words.csv", "word")]
        actors = listed_actors(assets, outlet_words)
        first_names = _first_names(actors) | listed_first_names(assets) | self.first_names
        return replace(self, actors=self.actors + actors, first_names=first_names)

    def with_names_file(self, path: Path) -> "Gazetteer":
        """Add and remove the names of a user's CSV."""
        added, removed = read_names_file(path)
        if not removed:
            return replace(self, actors=added + self.actors)
        word_lists = dict(self.word_lists)
        known = {form for a in self.actors for form in (a.name, *a.aliases, *a.ambiguous)}
        for name, key in _REMOVABLE_WORDS.items():
            known.update(row[key] for row in word_lists[name])
            word_lists[name] = [row for row in word_lists[name] if row[key] not in removed]
        if unknown := sorted(removed.keys() - map(spelling, known)):
            raise PubentError(
                f"{path}, row {removed[unknown[0]]}: '{unknown[0]}' is not in the gazetteer, so it "
                "cannot be removed. Check its spelling, or delete the row."
            )
        return Gazetteer(added + without(self.actors, removed), self.first_names, word_lists)

    def to_bytes(self) -> bytes:
        stored = {
            "format": FORMAT_VERSION,
            "actors": list(map(attrgetter(*Actor.__slots__), self.actors)),
            "first_names": self.first_names,
            "word_lists": self.word_lists,
        }
        return srsly.json_dumps(stored).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Gazetteer":
        stored = srsly.json_loads(data)
        check_format(stored.get("format"), FORMAT_VERSION, "The gazetteer")
        actors = [
            Actor(name, label, tuple(aliases), tuple(ambiguous), *rest)
            for name, label, aliases, ambiguous, *rest in stored["actors"]
        ]
        return cls(actors, stored["first_names"], stored["word_lists"])

    @classmethod
    def from_disk(cls, path: Path) -> "Gazetteer":
        if not path.is_file():
            raise PubentError(
                f"{path} does not exist. Build it with `spacy project run gazetteer`."
            )
        return cls.from_bytes(path.read_bytes())


def _first_names(actors: list[Actor]) -> dict[str, str]:
    return {
        actor.name.split()[0]: actor.gender
        for actor in reversed(actors)
        if actor.label in PEOPLE and " " in actor.name and actor.name.split()[0].isalpha()
    }
