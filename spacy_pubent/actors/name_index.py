"""The actors' written forms, indexed for lookup."""

from collections.abc import Iterator
from dataclasses import dataclass

from spacy_pubent.actors.actor import Actor
from spacy_pubent.text.mentions import AUTHORITY, PEOPLE
from spacy_pubent.text.words import split_words

_SHORTEST_SHOUTED = 4


@dataclass(frozen=True, slots=True)
class Name:
    """One written form of an actor."""

    form: str
    actor: Actor
    is_ambiguous: bool


def _names(actor: Actor) -> Iterator[Name]:
    for form in actor.forms:
        yield Name(form, actor, form in actor.ambiguous)


def without_genitive(form: str) -> str:
    return form.removesuffix("s").removesuffix("'")


class NameIndex:
    def __init__(self, actors: list[Actor]) -> None:
        self.names: dict[tuple[str, ...], Name] = {}
        self.surnames: dict[str, Actor] = {}
        self.tags: dict[str, Name] = {}
        """Handles and what hashtags are made of, in lower case and without spaces."""
        self._longest: dict[str, int] = {}
        self._first_pairs: set[tuple[str, ...]] = set()
        for actor in actors:
            if actor.label in PEOPLE:
                self.surnames.setdefault(actor.forms[0].split()[-1], actor)
            for name in _names(actor):
                self._add(name)

    def _add(self, name: Name) -> None:
        form = name.form
        words = (
            form.split()
            if form.istitle() and form.replace(" ", "").isalpha()
            else split_words(form).forms
        )
        if form.startswith("@"):
            self.tags.setdefault(form[1:].lower(), name)
        elif words:
            spellings = [tuple(words)]
            if name.actor.prominent:
                self.tags.setdefault("".join(words).lower(), name)
                if name.actor.label not in PEOPLE and len(form) >= _SHORTEST_SHOUTED:
                    spellings.append(tuple(word.upper() for word in words))
            for key in spellings:
                self.names.setdefault(key, name)
                self._first_pairs.add(key[:2])
                self._longest[key[0]] = max(self._longest.get(key[0], 0), len(key))

    def opens_a_name(self, form: str) -> bool:
        return form in self._longest

    def longest_at(self, forms: list[str], start: int) -> tuple[int, Name] | None:
        """The longest name that begins at `start`, plain or in the genitive, and where it ends."""
        longest = self._longest.get(forms[start], 1)
        if longest > 1 and tuple(forms[start : start + 2]) not in self._first_pairs:
            longest = 2  # The second word may still be a genitive.
        for end in range(min(start + longest, len(forms)), start, -1):
            key = tuple(forms[start:end])
            name = self.names.get(key)
            if name is None and key[-1].endswith("s"):
                name = self.names.get((*key[:-1], without_genitive(key[-1])))
            if name is None and key[-1].endswith("es"):
                name = self.names.get((*key[:-1], key[-1][:-2]))
                name = name if name and name.actor.label == AUTHORITY else None
            if name:
                return end, name
        return None
