"""A mention of a party, authority or outlet, read by itself: its candidates, kind and place."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.body_index import BodyIndex, Hit
from spacy_pubent.linking.inflection import ADJECTIVE, has_common_noun, uninflected
from spacy_pubent.linking.lexicon import Lexicon, Scope
from spacy_pubent.linking.places import NATION, STATE, TOWN, Place
from spacy_pubent.text.mentions import AUTHORITY, MEDIA, PARTY
from spacy_pubent.text.spelling import stems
from spacy_pubent.text.words import canonical_text

_BEFORE_A_PLACE = ("von", "in", "der", "des", "Landes", "Kantons", "Stadt")
_OF = (" der ", " des ", " von ")
_BRANCH = re.compile(
    r"(?<=\w)[- ](?:(?:Orts|Kreis|Stadt|Landes|Bezirks|Gemeinde)\w*?(?:verb[aä]nd|verein|gruppe)"
    r"|\w*[Ff]raktion).*"
)
_KIND_OF_PARTY = re.compile(r"(?:front|bündnis(?:ses)?|blocks?|allianz|liste)$", re.I)
_DOMAIN = re.compile(r"^www\.|\.(?:de|at|ch|com)$")
_REMEMBERED = 50_000
_FEDERAL = "bundes"


class BodyName(NamedTuple):
    name: str
    """What the body is called if no list has it."""
    hits: list[Hit]
    place: Place | None
    kind: str
    """Of a body that many places have, the name without the place: `Landtag`, `Polizei`."""
    scope: Scope
    is_proper: bool
    """Without a common noun, so that bodies in other countries hardly share the name."""


class BodyParser:
    def __init__(self, actors: Iterable[Actor], index: BodyIndex, lexicon: Lexicon) -> None:
        self._authorities = [a for a in actors if a.label == AUTHORITY and a.prominent]
        self._index, self._lexicon = index, lexicon
        self.read = lru_cache(_REMEMBERED)(self._read)

    def _read(self, written: str, label: str) -> BodyName:
        text = canonical_text(written).replace('"', "").lstrip("#")
        is_shouted = label == AUTHORITY and text.isupper() and self._kind(text.title())
        text = text.title() if is_shouted else text
        place, rest = self._without_place(text)
        kind = self._kind(rest) if label == AUTHORITY else ""
        name = uninflected(_BRANCH.sub("", text) if label == PARTY else text)
        # A word of the language is no misspelling of another.
        hits = self._index.find(text, label, fuzzy=not kind)
        if label == PARTY and _KIND_OF_PARTY.search(text):  # A "Linksfront" is not the Linke's.
            hits = [hit for hit in hits if hit.coverage == 1 or hit.is_verbatim and not hit.is_weak]
        elif not any(hit.coverage == 1 for hit in hits):
            cores = (self._index.find_whole(core, label) for core in self._cores(text, name, label))
            hits = next(filter(None, cores), hits)
        names = (hit.actor.name for hit in self._index.find_whole(rest, label))
        if label == AUTHORITY and (of_states := next(filter(self._is_of_states, names), "")):
            kind = rest = of_states  # "LKA"
        if place and label in (AUTHORITY, PARTY):
            whole = [hit for hit in hits if hit.coverage == 1]
            if label == PARTY and not whole:  # A branch is its party.
                hits = self._index.find(rest, label) or hits
            hits = whole or [hit for hit in hits if hit.actor.facts.country == place.country]
        scope = self._lexicon.scope(rest)
        if label == MEDIA:  # "WDR Fernsehen" is where the WDR is.
            outlets = self._index.find_whole(text.partition(" ")[0], label)
            scope = Scope(tuple(hit.actor.facts.country for hit in outlets) or scope.countries)
        return BodyName(name, hits, place, kind, scope, not has_common_noun(text))

    def with_place(self, written: str, after: str) -> str:
        """The wording of an authority with the place that follows it: `Polizei in Graz`."""
        name = self.read(written, AUTHORITY)
        if name.kind and not name.place:
            for start, end, place in self._lexicon.places.find(after, is_name=True):
                joint, form = after[:start], after[start:end]
                # The "Armee in Gaza" and the "Innenministerium in Berlin" are not of that place.
                is_seat = joint == " in " and name.scope.level in (STATE, TOWN)
                is_genitive = joint in _OF or joint == " " and form == place.name + "s"
                is_adjective = form[0].islower() or form.endswith("er") and form != place.name
                if (is_seat or is_genitive) and not (is_adjective or after.startswith("-", end)):
                    return written + after[:end]
        return written

    def _cores(self, text: str, name: str, label: str) -> Iterator[str]:
        """What may be a listed name in `Grünen-Spitze`, `ZDF.de` or `US-Notenbank Fed`."""
        first, _, rest = text.partition(" ")
        if label == PARTY:
            yield text.rpartition("-")[0]
        elif label == MEDIA:
            yield _DOMAIN.sub("", text)
        elif label == AUTHORITY:
            yield from (name, rest) if "-" in first and has_common_noun(first) else (name,)

    def _is_of_states(self, name: str) -> bool:
        return self._lexicon.scope(name).level == STATE and self._kind(name) == name

    def _without_place(self, text: str) -> tuple[Place | None, str]:
        for start, end, place in self._lexicon.places.find(text, is_name=True):
            before = text[:start].split()
            while before and before[-1] in _BEFORE_A_PLACE:
                before.pop()
            return place, " ".join([*before, *text[end:].lstrip("-").split()])
        return None, text

    def _kind(self, text: str) -> str:
        """The name of an institution without inflection, or nothing if it is a particular one."""
        lexicon, words = self._lexicon, text.split()
        if len(words) == 1:  # In "Polizei-Sprecher", the first part is the body.
            pieces = text.split("-")
            if not lexicon.vocabulary.noun(text) or lexicon.office(pieces[-1]) and pieces[1:]:
                words = ["-".join(pieces[:-1])]
        *before, last = uninflected(" ".join(words)).split() or [""]
        noun = lexicon.vocabulary.noun(last) if last else None
        is_institution = (
            noun
            and noun.label == AUTHORITY
            or lexicon.scope(last).level
            and (last.istitle() and not before)
        )
        # "Oberster Gerichtshof" and "Landesamt für Umwelt" are kinds; "Amtsgericht Aue" is not.
        is_kind = is_institution and all(map(ADJECTIVE.fullmatch, before))
        is_kind = is_kind or before[1:2] == ["für"] and lexicon.scope(before[0]).level == STATE
        return " ".join([*before, last]) if is_kind else ""

    @cached_property
    def _by_place(self) -> dict[tuple[tuple[str, ...], str], Actor]:
        found: dict[tuple[tuple[str, ...], str], Actor] = {}
        for actor in self._authorities:
            for form in actor.forms:
                place, rest = self._without_place(form)
                where = place.name if place and place.kind != NATION else actor.facts.country
                if place or self._lexicon.scope(rest).level not in (STATE, TOWN):
                    for kind in (rest, rest.lower().removeprefix(_FEDERAL)):
                        found.setdefault((stems(kind), where), actor)
        return found

    def known(self, kind: str, where: str) -> Actor | None:
        """The listed authority of this kind in a country, given as its code, or in a region."""
        return self._by_place.get((stems(kind), where))
