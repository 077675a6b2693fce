"""Everything that the rules know, as one value that a pipeline can store."""

from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

import srsly

from spacy_pubent.errors import PubentError, check_format
from spacy_pubent.gazetteer import lists
from spacy_pubent.gazetteer.actors import STARTER, Actor, read_names_file, spelling, without
from spacy_pubent.sources.tables import Row, read_table

FORMAT_VERSION = 1
_NAME_FILES = ("parties.csv", "authorities.csv", "media.csv", "people.csv")
_WORD_LISTS = {"offices": "label", "institutions": "word", "places": "name", "modifiers": "word"}
_STORED = attrgetter("name", "label", "aliases", "ambiguous", "gender", "prominent")
_REMOVABLE_WORDS = {"offices": "masculine", "institutions": "word"}


@dataclass(frozen=True)
class Gazetteer:
    """Where two actors share a form, the earlier one has it."""

    actors: list[Actor]
    first_names: dict[str, str]
    word_lists: dict[str, list[Row]]

    @classmethod
    def starter(cls, with_facts: bool = False) -> "Gazetteer":
        """The gazetteer inside the package."""
        actors = [a for name in _NAME_FILES for a in read_names_file(STARTER / name, with_facts)[0]]
        word_lists = {
            name: [row for _, row in read_table(STARTER / f"{name}.csv", key)]
            for name, key in _WORD_LISTS.items()
        }
        return cls(actors, lists.first_names(actors), word_lists)

    def with_downloads(self, assets: Path) -> "Gazetteer":
        """Add the name lists that are present in `assets`."""
        listed = (lists.dboes, lists.bundestag, lists.federal_authorities)
        actors = list(dict.fromkeys(actor for read in listed for actor in read(assets)))
        first_names = lists.first_names(actors, assets) | self.first_names
        return replace(self, actors=self.actors + actors, first_names=first_names)

    def with_names_file(self, path: Path) -> "Gazetteer":
        """Add and remove the names of a user's CSV."""
        added, removed = read_names_file(path)
        kept = self.without(removed, path)
        return replace(kept, actors=added + kept.actors)

    def without(self, removed: dict[str, int], path: Path) -> "Gazetteer":
        """Remove the spellings that these rows of the file name."""
        if not removed:
            return self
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
        return Gazetteer(without(self.actors, removed), self.first_names, word_lists)

    def to_bytes(self) -> bytes:
        stored = {
            "format": FORMAT_VERSION,
            "actors": list(map(_STORED, self.actors)),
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
