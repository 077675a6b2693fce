"""The people of one document: which of its mentions name the same person."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.name_index import without_genitive
from spacy_pubent.actors.person_index import FULL, HANDLE, NameMatch, similarity, surname_keys
from spacy_pubent.linking.context import Setting
from spacy_pubent.linking.mention_parser import Office, Parts
from spacy_pubent.text.mentions import Mention
from spacy_pubent.text.spelling import fold, loose

_SURNAME_FIRST = re.compile(r"(?:^|\n)\s*([A-ZÄÖÜ][\w-]+), (?:Dr\. )?$")
_SHORTEST_MISSPELT = 6
_MOST_COMPARED = 50


@dataclass(slots=True)
class Reference:
    """A mention of one or more people, with what it and its neighbours say."""

    mention: Mention
    parts: Parts
    gender: str
    parties: list[Actor]
    has_no_party: bool = False
    is_plural: bool = False
    person: "Person | None" = None


@dataclass(slots=True, eq=False)
class Person:
    name: tuple[str, ...]
    label: str
    matches: list[NameMatch]
    references: list[Reference] = field(default_factory=list)
    offices: set[Office] = field(default_factory=set)
    gender: str = ""
    parties: list[Actor] = field(default_factory=list)
    country: str = ""
    actor: Actor | None = None
    ranking: tuple[tuple[Actor, float], ...] = ()

    def add(self, reference: Reference) -> None:
        reference.person = self
        self.references.append(reference)
        parts = reference.parts
        self.offices.update(parts.offices)
        # The masculine is also used for women; the feminine is never used for men.
        self.gender = "f" if reference.gender == "f" else self.gender or reference.gender
        if not parts.is_former:
            self.parties = self.parties or reference.parties
        self.country = self.country or (parts.place.country if parts.place else "")


Finder = Callable[[tuple[str, ...], str], list[NameMatch]]


class Persons:
    """Gathers the references that have a name. Full names come first; other forms join them."""

    def __init__(self, references: Sequence[Reference], setting: Setting, find: Finder) -> None:
        self.all: list[Person] = []
        self._setting, self._find = setting, find
        self._by_word: dict[str, list[Person]] = defaultdict(list)
        self._by_name: dict[tuple[str, ...], Person] = {}
        short = []
        for reference in references:
            parts = reference.parts
            if parts.tag and (whole := self._named_by_tag(parts)):
                self._person(whole, reference, parts.tag).add(reference)
            elif _is_full(parts.name) and not parts.tag:
                self._person(parts.name, reference).add(reference)
            elif parts.name:
                short.append(reference)
        for reference in short:
            if person := self._named_before(reference):
                person.add(reference)
            elif not self._is_unlisted_office(reference):
                self._person(self._completed(reference), reference).add(reference)

    def _is_unlisted_office(self, reference: Reference) -> bool:
        """One unknown word after an article or an adjective: `der scheidende Landesfürst`."""
        parts, setting, mention = reference.parts, self._setting, reference.mention
        if parts.offices or parts.tag or parts.name[1:] or parts.name[0] in setting.given_names:
            return False
        before = setting.lexicon.determiners.get(setting.word_before(mention.start).lower())
        is_noun = (
            before not in (None, "address", "und", "als") or setting.text[mention.start].islower()
        )
        return is_noun and not any(match.is_verbatim for match in self._find(parts.name, ""))

    def _named_by_tag(self, parts: Parts) -> tuple[str, ...]:
        for match in self._find(parts.name, parts.tag):
            if match.kind in (HANDLE, FULL):
                return tuple(match.actor.forms[0].split())
        is_name = _is_full(parts.name) and self._setting.lexicon.is_first_name(parts.name[0])
        return parts.name[:2] if is_name else ()

    def _person(self, name: tuple[str, ...], reference: Reference, tag: str = "") -> Person:
        label, surname = reference.mention.label, loose(without_genitive(name[-1]) or name[-1])
        key = (label, *map(fold, name[:1] if name[1:] else ()), surname)
        if person := self._by_name.get(key):
            if len(name[-1]) < len(person.name[-1]):  # The other one was the genitive.
                person.name = (*person.name[:-1], name[-1])
            return person
        matches = self._find(reference.parts.name, tag) if tag else self._find(name, "")
        person = self._by_name[key] = Person(name, label, matches)
        self.all.append(person)
        if _is_full(name):
            words = {key for word in name if word[0].isupper() for key in surname_keys(word)}
            for word in words | set(surname_keys(name[-1])):
                self._by_word[word].append(person)
        return person

    def _named_before(self, reference: Reference) -> Person | None:
        *given, surname = reference.parts.name
        keys = [*surname_keys(surname), *map(loose, surname.split("-"))]
        found = next(filter(None, map(self._by_word.get, keys)), None) or self._misspelt(keys[0])
        initials = [fold(word)[0] for word in given if word[0].isupper()]
        start, label = reference.mention.start, reference.mention.label
        first_names = self._setting.lexicon.first_names

        def rank(person: Person) -> tuple[bool, bool, bool, bool, int]:
            distances = [
                start - other.mention.start for other in person.references[-_MOST_COMPARED:]
            ]
            nearest = min(distances, key=lambda distance: (distance < 0, abs(distance)), default=0)
            gender = person.gender or first_names.get(person.name[0], "")
            return (
                not set(surname_keys(person.name[-1])) & set(keys),
                bool(gender and reference.gender and gender != reference.gender),
                person.label != label,
                nearest < 0,
                abs(nearest),
            )

        fitting = [p for p in found[-_MOST_COMPARED:] if initials[:1] in ([], [fold(p.name[0])[0]])]
        person = min(fitting, key=rank, default=None)
        if person and reference.gender == "f" and first_names.get(person.name[0]) == "m":
            return person if person.gender == "f" else None
        return person

    def _misspelt(self, key: str) -> list[Person]:
        if len(key) < _SHORTEST_MISSPELT:
            return []
        people = self.all[:_MOST_COMPARED]
        return [p for p in people if p.name[1:] and similarity(key, loose(p.name[-1])) > 0.83]

    def _completed(self, reference: Reference) -> tuple[str, ...]:
        """The rest of the name may stand outside any mention, or before a comma as in an index."""
        name, setting = reference.parts.name, self._setting
        if name[1:]:
            return name
        start = reference.mention.start
        if setting.lexicon.is_first_name(name[0]) and (
            match := _SURNAME_FIRST.search(
                "." * (start > 60) + setting.text[max(0, start - 60) : start]
            )
        ):
            return name[0], match[1]
        for surname in (name[0], without_genitive(name[0])):
            if given := setting.given_names.get(surname):
                return given, surname
        return name


def _is_full(name: tuple[str, ...]) -> bool:
    """Not `Merkel`, `A. Merkel` or `von der Leyen`."""
    return any(len(word) > 1 and word[0].isupper() and not word.isupper() for word in name[:-1])


def common_name(person: Person, setting: Setting, is_surname: Callable[[str], bool]) -> str:
    """The one name of someone outside the knowledge base, or none if only a surname is known."""
    *given, surname = person.name
    if not _is_full(person.name):
        return ""
    is_sure = setting.lexicon.is_first_name(given[0]) or person.offices
    before = setting.word_before(person.references[0].mention.start).lower()
    if not is_sure and before in (
        "der",
        "die",
        "den",
        "des",
        "dem",
        "ein",
        "eine",
    ):  # An office that no list has.
        return ""
    stem = without_genitive(surname)
    if stem != surname and (stem in setting.words or is_surname(stem) and "'" in surname):
        surname = stem
    # Middle initials come and go from one text to the next.
    return " ".join([*(word for word in given if len(word) > 1), surname])
