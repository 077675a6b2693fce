"""The knowledge base: one actor for each person or body, and the words around their names."""

import json
from collections.abc import Collection
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

from spacy_pubent.actors.actor import Actor, first_names_of, read_names_file, spelling, without
from spacy_pubent.actors.default_base import THE_STARTER, default_base
from spacy_pubent.actors.facts import Facts, Term
from spacy_pubent.actors.merging import merged, overridden, with_ids
from spacy_pubent.errors import PubentError, check_format, refuse
from spacy_pubent.files.tables import Row, read_table
from spacy_pubent.locations import STARTER

FORMAT_VERSION = 1
_NAME_FILES = ("parties.csv", "authorities.csv", "media.csv", "people.csv")
# Each word list, with a column that its header must have.
_WORD_LISTS = {"offices": "label", "institutions": "word", "places": "name", "modifiers": "word"}
_REMOVABLE_WORDS = {"offices": "masculine", "institutions": "word"}
_WITHOUT_FACTS = attrgetter("name", "label", "aliases", "ambiguous", "gender", "prominent")


@dataclass(frozen=True)
class Knowledge:
    """What the rules and the linker know. Where two actors share a form, the earlier has it.

    It is stored whole as a knowledge base, or as a gazetteer: only what the rules read.
    """

    actors: list[Actor]
    first_names: dict[str, str]
    word_lists: dict[str, list[Row]]

    @classmethod
    def starter(cls) -> "Knowledge":
        """The actors and words inside the package."""
        actors = [actor for name in _NAME_FILES for actor in read_names_file(STARTER / name)[0]]
        word_lists = {
            name: [row for _, row in read_table(STARTER / f"{name}.csv", key)]
            for name, key in _WORD_LISTS.items()
        }
        listed = read_table(STARTER / "first_names.csv", "name")
        first_names = first_names_of(actors) | {r["name"]: r["gender"] for _, r in listed}
        return cls(with_ids(actors), first_names, word_lists)

    @classmethod
    def default(cls) -> "Knowledge":
        """The base that the user built with `pubent knowledge`, or else the starter."""
        return cls.from_disk(default_base()) if default_base().is_file() else cls.starter()

    def with_actors(self, actors: list[Actor], doubtful: bool = False) -> "Knowledge":
        """Add a list whose rows may be known actors. A `doubtful` one never contradicts those."""
        return replace(self, actors=with_ids(merged(self.actors, actors, doubtful)))

    def with_names_file(
        self, path: Path, home: str = "", unlisted: Collection[str] = ()
    ) -> "Knowledge":
        """Add, correct and remove actors by a user's CSV.

        A party's bare name means that of the country `home`. The spellings in `unlisted` may be
        removed although no list has them.
        """
        faults: list[str] = []
        added, removed = read_names_file(path, faults)
        kept = self._without(removed, path, faults, unlisted)
        actors = overridden(kept.actors, added, path, home, faults)
        refuse(faults)
        return replace(kept, actors=with_ids(actors))

    def with_names_first(self, path: Path) -> "Knowledge":
        """Put the names of a user's CSV before all others, or remove them, for the rules.

        Unlike `with_names_file`, this merges nothing: a gazetteer has no ids, and a user's row
        must be able to make an ambiguous name match freely.
        """
        faults: list[str] = []
        added, removed = read_names_file(path, faults)
        kept = self._without(removed, path, faults)
        refuse(faults)
        return replace(kept, actors=added + kept.actors)

    def _without(
        self, removed: dict[str, int], path: Path, faults: list[str], unlisted: Collection[str] = ()
    ) -> "Knowledge":
        """Remove the spellings that these rows of the file name."""
        if not removed:
            return self
        word_lists = dict(self.word_lists)
        known = {form for a in self.actors for form in (a.name, *a.aliases, *a.ambiguous)}
        for name, key in _REMOVABLE_WORDS.items():
            known.update(row[key] for row in word_lists[name])
            word_lists[name] = [row for row in word_lists[name] if row[key] not in removed]
        spellings = {*map(spelling, known), *unlisted}
        faults += [
            f"{path}, row {number}: '{form}' is not in the gazetteer, so it cannot be removed. "
            "Check its spelling. `pubent relink` also removes any actor that its run has."
            for form, number in removed.items()
            if form not in spellings
        ]
        return Knowledge(without(self.actors, removed), self.first_names, word_lists)

    def to_gazetteer(self) -> bytes:
        stored = {
            "format": FORMAT_VERSION,
            "actors": list(map(_WITHOUT_FACTS, self.actors)),
            "first_names": self.first_names,
            "word_lists": {name: self.word_lists[name] for name in _WORD_LISTS},
        }
        return json.dumps(stored, ensure_ascii=False, separators=(",", ":")).encode()

    @classmethod
    def from_gazetteer(cls, source: bytes | Path) -> "Knowledge":
        if isinstance(source, Path) and not source.is_file():
            raise PubentError(
                f"{source} does not exist. Build it with `spacy project run gazetteer`."
            )
        stored = json.loads(source.read_bytes() if isinstance(source, Path) else source)
        check_format(stored.get("format"), FORMAT_VERSION, "The gazetteer")
        actors = [
            Actor(name, label, tuple(aliases), tuple(ambiguous), *rest)
            for name, label, aliases, ambiguous, *rest in stored["actors"]
        ]
        return cls(actors, stored["first_names"], stored["word_lists"])

    def to_bytes(self) -> bytes:
        stored = {
            "format": FORMAT_VERSION,
            "actors": [[getattr(actor, name) for name in Actor.__slots__] for actor in self.actors],
            "first_names": self.first_names,
            "word_lists": self.word_lists,
        }
        return json.dumps({"knowledge": stored}, ensure_ascii=False, separators=(",", ":")).encode()

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "The file") -> "Knowledge":
        try:
            stored = json.loads(data)["knowledge"]
        except (ValueError, KeyError, TypeError):
            raise PubentError(
                f"{name} is no knowledge base. Build one with `pubent knowledge`."
            ) from None
        check_format(stored.get("format"), FORMAT_VERSION, "The knowledge base")
        actors = [
            Actor(name, label, tuple(aliases), tuple(ambiguous), gender, prominent, _facts(*facts))
            for name, label, aliases, ambiguous, gender, prominent, facts in stored["actors"]
        ]
        return cls(actors, stored["first_names"], stored["word_lists"])

    @classmethod
    def from_disk(cls, path: Path) -> "Knowledge":
        """A built knowledge base, a table with all its actors, or the word `starter`."""
        if str(path) == THE_STARTER:
            return cls.starter()
        if path.suffix.lower() != ".json":
            return replace(cls.starter(), actors=[]).with_names_file(path)
        if not path.is_file():
            raise PubentError(f"{path} does not exist. Build it with `pubent knowledge {path}`.")
        return cls.from_bytes(path.read_bytes(), str(path))


def _facts(*stored: list) -> Facts:
    *dates, parties, offices, successor, words, about, frequency, keys = stored
    terms = (tuple(map(Term._make, rows)) for rows in (parties, offices))
    return Facts._make(
        [*dates, *terms, successor, tuple(words), tuple(about), frequency, tuple(keys)]
    )
