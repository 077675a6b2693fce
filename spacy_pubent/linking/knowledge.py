"""The knowledge base: one actor for each person or body, and the words around their names."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from spacy_pubent.errors import PubentError, check_format
from spacy_pubent.gazetteer import lists
from spacy_pubent.gazetteer.actors import Actor, read_names_file
from spacy_pubent.gazetteer.facts import Facts, Term
from spacy_pubent.gazetteer.gazetteer import Gazetteer
from spacy_pubent.linking.merging import merged, overridden, with_ids
from spacy_pubent.sources.tables import Row, read_table

FORMAT_VERSION = 1
DATA = Path(__file__).parent / "data"
_OWN_WORD_LISTS = ("roles", "spheres", "determiners")


@dataclass(frozen=True)
class Knowledge:
    actors: list[Actor]
    first_names: dict[str, str]
    word_lists: dict[str, list[Row]]

    @classmethod
    def starter(cls) -> "Knowledge":
        gazetteer = Gazetteer.starter(with_facts=True)
        own = {
            n: [row for _, row in read_table(DATA / f"{n}.csv", "word")] for n in _OWN_WORD_LISTS
        }
        return cls(with_ids(gazetteer.actors), gazetteer.first_names, gazetteer.word_lists | own)

    def with_downloads(self, assets: Path) -> "Knowledge":
        """Add the name lists that are present in `assets`."""
        readers = (lists.bundestag, lists.dboes, lists.federal_authorities, lists.party_facts)
        listed = [actor for read in readers for actor in read(assets)]
        first_names = lists.first_names(listed, assets) | self.first_names
        return replace(self.with_actors(listed), first_names=first_names)

    def with_actors(self, actors: list[Actor]) -> "Knowledge":
        """Add a list, each of whose rows may or may not be someone who is already known."""
        return replace(self, actors=with_ids(merged(self.actors, actors)))

    def with_names_file(self, path: Path) -> "Knowledge":
        """Add, correct and remove actors by a user's CSV."""
        added, removed = read_names_file(path, with_facts=True)
        gazetteer = Gazetteer(self.actors, self.first_names, self.word_lists).without(removed, path)
        actors = with_ids(overridden(gazetteer.actors, added, path))
        return replace(self, actors=actors, word_lists=gazetteer.word_lists)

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
            Actor(own, label, tuple(aliases), tuple(ambiguous), gender, prominent, _facts(*facts))
            for own, label, aliases, ambiguous, gender, prominent, facts in stored["actors"]
        ]
        return cls(actors, stored["first_names"], stored["word_lists"])

    @classmethod
    def from_disk(cls, path: Path) -> "Knowledge":
        """A built knowledge base, or a table with all its actors."""
        if path.suffix.lower() != ".json":
            return replace(cls.starter(), actors=[]).with_names_file(path)
        if not path.is_file():
            raise PubentError(f"{path} does not exist. Build it with `pubent knowledge {path}`.")
        return cls.from_bytes(path.read_bytes(), str(path))


def _facts(*stored: list) -> Facts:
    *dates, parties, offices, successor, words, about, frequency, keys = stored
    terms = (tuple(map(Term._make, own)) for own in (parties, offices))
    return Facts._make(
        [*dates, *terms, successor, tuple(words), tuple(about), frequency, tuple(keys)]
    )
