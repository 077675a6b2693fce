"""The people of one document: which of its mentions name the same person."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from spacy.lang.de.stop_words import STOP_WORDS

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.name_index import without_genitive
from spacy_pubent.actors.person_index import FULL, HANDLE, NameMatch, similarity, surname_keys
from spacy_pubent.actors.spheres import RELATIVE, spheres
from spacy_pubent.linking.context import Context
from spacy_pubent.linking.mention_parser import FEMININE_NOUN, Office, Parts
from spacy_pubent.linking.neighbours import Reference, is_apposed
from spacy_pubent.linking.places import UNION
from spacy_pubent.linking.ranker import Ranking
from spacy_pubent.text.mentions import Mention
from spacy_pubent.text.spelling import fold, loose

Finder = Callable[[tuple[str, ...], str], list[NameMatch]]

_SURNAME_FIRST = re.compile(r"(?:^|\n)\s*([A-ZÄÖÜ][\w-]+), (?:Dr\. )?$")
_CAPITALISED_PAIR = re.compile(r"([A-ZÄÖÜ][\w-]+)(?=\s+([A-ZÄÖÜ][\w-]+))")
_KINDS_OF_ARTICLE = ("der", "die", "den", "des", "dem", "indefinite")
_SHORTEST_MISSPELT = 6
_NEAR = 200
"""Further from a full name than this, a shared surname means its well-known bearer."""
_MOST_COMPARED = 50


@dataclass(slots=True, eq=False)
class Person:
    """Someone whom the document names. The facts are at first those that its words state."""

    name: tuple[str, ...]
    label: str
    matches: list[NameMatch] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    offices: set[Office] = field(default_factory=set)
    gender: str = ""
    country: str = ""
    parties: list[Actor] = field(default_factory=list)
    likely_parties: list[Actor] = field(default_factory=list)
    actor: Actor | None = None
    candidates: Ranking[Actor] = field(default_factory=list)

    @property
    def mentions(self) -> list[Mention]:
        return [reference.mention for reference in self.references]

    @property
    def first_name(self) -> str:
        return self.name[0] if is_full(self.name) else ""

    def add(self, reference: Reference) -> None:
        self.references.append(reference)
        self.offices.update(reference.parts.offices)
        # The masculine is also used for women; the feminine is never used for men.
        if reference.gender == "f" or reference.is_addressed:
            self.gender = self.gender or reference.gender
        self.parties += [party for party in reference.parties if party not in self.parties]
        self.likely_parties = self.likely_parties or reference.likely_parties
        if reference.place and reference.place.country != UNION:
            self.country = self.country or reference.place.country


def is_full(name: tuple[str, ...]) -> bool:
    """Whether a name has a first name, unlike `Merkel`, `A. Merkel` or `von der Leyen`."""
    return any(len(word) > 1 and word[0].isupper() and not word.isupper() for word in name[:-1])


class Cast:
    """Gathers the references into persons. Full names come first, and the other forms join them."""

    def __init__(self, references: Sequence[Reference], context: Context, find: Finder) -> None:
        self.persons: list[Person] = []
        self.person_of: dict[Reference, Person] = {}
        self._context, self._find = context, find
        self._by_word: dict[str, list[Person]] = defaultdict(list)
        self._by_name: dict[tuple[str, ...], Person] = {}
        self._given_names: dict[str, str] | None = None
        short = []
        surnames = {r.parts.name[-1] for r in references if is_full(r.parts.name)}
        for reference in references:
            if self._has_two_surnames(reference.parts.name, surnames):
                reference.parts = replace(reference.parts, name=reference.parts.name[1:])
            parts = reference.parts
            if parts.tag and (whole := self._named_by_tag(parts)):
                self.join(reference, self._person(whole, reference, parts.tag))
            elif is_full(parts.name) and not parts.tag:
                self.join(reference, self._person(parts.name, reference))
            elif parts.name:
                short.append(reference)
        for reference in short:
            if person := self._named_before(reference):
                self.join(reference, person)
            elif not self._is_unlisted_office(reference):
                self.join(reference, self._person(self._completed(reference), reference))
            elif FEMININE_NOUN.fullmatch(reference.parts.name[0]):
                reference.gender = "f"
        for first, second in pairwise(references):
            self._join_apposition(first, second)

    def join(self, reference: Reference, person: Person) -> None:
        self.person_of[reference] = person
        person.add(reference)

    def _has_two_surnames(self, name: tuple[str, ...], surnames: set[str]) -> bool:
        """Whether subject and object were found as one name: `weil Scholz Lindner entließ`."""
        return (
            len(name) == 2
            and name[0] in surnames
            and not self._context.lexicon.is_first_name(name[0])
            and not any(match.kind == FULL for match in self._find(name, ""))
        )

    def _join_apposition(self, first: Reference, second: Reference) -> None:
        named, office = (first, second) if first.parts.name else (second, first)
        if not named.parts.name or office.parts.name or office in self.person_of:
            return
        person = self.person_of.get(named)
        if person and not office.is_addressed and is_apposed(named, office, self._context.text):
            gender = person.gender or self._context.lexicon.gender_of(person.first_name)
            if (office.gender, gender) != ("f", "m"):
                self.join(office, person)

    def _is_unlisted_office(self, reference: Reference) -> bool:
        """One unknown word after an article or an adjective: `der scheidende Landesfürst`."""
        parts = reference.parts
        if parts.offices or parts.tag or parts.name[1:] or self._given_name(parts.name[0]):
            return False
        before = self._context.words_before(reference.mention.start)[0].lower()
        is_noun = (
            before in self._context.lexicon.determiners
            and reference.determiner in _KINDS_OF_ARTICLE
        )
        is_noun = is_noun or self._context.text[reference.mention.start].islower()
        return is_noun and not any(match.is_verbatim for match in self._find(parts.name, ""))

    def _named_by_tag(self, parts: Parts) -> tuple[str, ...]:
        for match in self._find(parts.name, parts.tag):
            if match.kind in (HANDLE, FULL):
                return tuple(match.actor.forms[0].split())
        is_name = is_full(parts.name) and self._context.lexicon.is_first_name(parts.name[0])
        return parts.name[:2] if is_name else ()

    def _person(self, name: tuple[str, ...], reference: Reference, tag: str = "") -> Person:
        label, surname = reference.mention.label, surname_keys(name[-1])[-1]
        key = (label, loose(name[0]) if name[1:] else "", surname)
        namesakes = self._by_word.get(surname, []) if name[1:] else []
        longer = (person for person in namesakes if person.name[-len(name) :] == name)
        if person := self._by_name.get(key) or next(longer, None):
            if name[-1] == without_genitive(person.name[-1]):
                person.name = (*person.name[:-1], name[-1])
            return person
        matches = self._find(reference.parts.name, tag) if tag else self._find(name, "")
        person = self._by_name[key] = Person(name, label, matches)
        self.persons.append(person)
        if is_full(name):
            words = {key for word in name if word[0].isupper() for key in surname_keys(word)}
            for word in words | {*surname_keys(name[-1]), *map(loose, name[-1].split("-"))}:
                self._by_word[word].append(person)
        return person

    def _named_before(self, reference: Reference) -> Person | None:
        *given, surname = reference.parts.name
        keys = [*surname_keys(surname), *map(loose, surname.split("-"))]
        found = next(filter(None, map(self._by_word.get, keys)), None) or self._misspelt(surname)
        initials = [fold(word)[0] for word in given if word[0].isupper()]
        start, lexicon = reference.mention.start, self._context.lexicon

        def gender_of(person: Person) -> str:
            return person.gender or lexicon.gender_of(person.first_name)

        def rank(person: Person) -> tuple[int, ...]:
            distances = [start - r.mention.start for r in person.references[-_MOST_COMPARED:]]
            nearest = min(distances, key=lambda distance: (distance < 0, abs(distance)), default=0)
            return (
                not set(surname_keys(person.name[-1])) & set(keys),
                {gender_of(person), reference.gender} == {"f", "m"},
                person.name[-1] != surname,
                person.label != reference.mention.label,
                not 0 <= nearest < _NEAR,
                not any(match.kind == FULL and match.actor.prominent for match in person.matches),
                nearest < 0,
                abs(nearest),
            )

        fitting = [p for p in found[-_MOST_COMPARED:] if initials[:1] in ([], [fold(p.name[0])[0]])]
        # After "Biden begnadigte seinen Bruder Francis Biden", the surname is still the first's.
        is_known = (reference.mention.label, "", surname_keys(surname)[-1]) in self._by_name
        fitting = [
            person
            for person in fitting
            if not self._is_relative(position := person.references[0].mention.start)
            or (position < start and not is_known)
        ]
        if reference.gender == "f" or reference.is_addressed:
            fitting = [p for p in fitting if {gender_of(p), reference.gender} != {"f", "m"}]
        return fitting[0] if len(fitting) == 1 else min(fitting, key=rank, default=None)

    def _is_relative(self, position: int) -> bool:
        before = self._context.words_before(position)[0].rstrip(",")
        return spheres().get(before) == RELATIVE

    def _misspelt(self, surname: str) -> list[Person]:
        """Those whose surname this may be with a slip. A well-known person's own is none."""
        if len(surname) < _SHORTEST_MISSPELT:
            return []
        named = (person for person in self.persons[:_MOST_COMPARED] if person.name[1:])
        spellings = {surname, without_genitive(surname)}
        alike = [p for p in named if any(similarity(word, p.name[-1]) for word in spellings)]
        listed = self._find((surname,), "") if alike else []
        return [] if any(m.is_verbatim and m.actor.prominent for m in listed) else alike

    def _completed(self, reference: Reference) -> tuple[str, ...]:
        """The rest of the name may stand outside any mention, or before a comma as in an index."""
        name, context = reference.parts.name, self._context
        if name[1:]:
            return name
        start = reference.mention.start
        if context.lexicon.is_first_name(name[0]):
            before = context.text[:start] if start <= 60 else "." + context.text[start - 60 : start]
            if match := _SURNAME_FIRST.search(before):
                return name[0], match[1]
        for surname in (name[0], without_genitive(name[0])):
            if given := self._given_name(surname):
                return given, surname
        return name

    def _given_name(self, surname: str) -> str:
        """The first name that stands before this surname somewhere, unless it is a relative's."""
        if self._given_names is None:
            lexicon, self._given_names = self._context.lexicon, {}
            for match in _CAPITALISED_PAIR.finditer(self._context.text):
                if lexicon.is_first_name(match[1]) and match[1].lower() not in STOP_WORDS:
                    before = self._context.words_before(match.start())[0].rstrip(",")
                    if before not in spheres():
                        self._given_names.setdefault(match[2], match[1])
        return self._given_names.get(surname, "")
