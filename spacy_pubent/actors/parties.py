"""Which known party a list means."""

import re
from collections.abc import Iterable
from dataclasses import replace

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.body_index import BodyIndex
from spacy_pubent.text.mentions import INDEPENDENT, PARTY

_NO_PARTY = (INDEPENDENT, "independent", "parteilos", "parteifrei", "keine")
_WITH_COUNTRY = re.compile(r"(.+?) ?\(([A-Za-z]{2})\)")


def is_part_of(party: str, union: str) -> bool:
    """Whether the party is the other one, or belongs to it as the `CSU` does to the `CDU/CSU`."""
    return party == union or party in union.split("/")


class KnownParties:
    """Tells which known party a list means by `B90/GRÜNE` or `Fraktion der Freien ...`."""

    def __init__(self, actors: Iterable[Actor]) -> None:
        parties = [actor for actor in actors if actor.label == PARTY and actor.prominent]
        self._index = BodyIndex(parties)
        self._successors = {party.name: party.facts.successor for party in parties}
        # What each written name means in each country. The others are looked up when they occur.
        self._meant: dict[tuple[str, str], Actor | None] = {
            (party.name, party.facts.country): party for party in reversed(parties)
        }

    def __contains__(self, name: str) -> bool:
        return name in self._successors

    def find(self, name: str, country: str, whole: bool = False) -> Actor | None:
        hits = sorted(self._index.find(name, PARTY, fuzzy=False), key=lambda hit: -hit.coverage)
        found = (
            hit.actor
            for hit in hits
            if country in ("", hit.actor.facts.country)
            and (hit.coverage == 1 or not (whole or hit.is_weak))
        )
        return next(found, None)

    def name_of(self, written: str, country: str) -> str:
        """The known name of a party that a user wrote, by preference one of `country`.

        In Austria `Grüne` is `Grüne (AT)`, and `Grüne (DE)` is the German party. A party that is
        not known stays as it was written.
        """
        if written.casefold() in _NO_PARTY:
            return INDEPENDENT
        qualified = _WITH_COUNTRY.fullmatch(written)
        name, country = (qualified[1], qualified[2].upper()) if qualified else (written, country)
        hits = [
            hit.actor for hit in self._index.find(name, PARTY, fuzzy=False) if hit.coverage == 1
        ]
        hits.sort(
            key=lambda party: (
                party.facts.country != country,
                party.name != written,
                name.casefold() not in map(str.casefold, party.forms),
            )
        )
        if qualified and hits and hits[0].facts.country != country:
            return written
        return hits[0].name if hits else written

    def renamed(self, actor: Actor, keep_unknown: bool) -> Actor:
        """The actor with its memberships under the known parties' names."""
        terms = []
        for term in actor.facts.parties:
            key = term.name, actor.facts.country
            if key not in self._meant:
                self._meant[key] = self.find(*key, whole=keep_unknown)
            if (party := self._meant[key]) or keep_unknown:
                terms.append(term._replace(name=party.name) if party else term)
        return replace(actor, facts=actor.facts._replace(parties=tuple(terms)))

    def latest(self, party: str) -> str:
        """The party's successor, if it has one."""
        return self._successors.get(party) or party

    def of(self, actor: Actor) -> set[str]:
        """The actor's parties, each under the name of its successor if it has one."""
        return {self.latest(term.name) for term in actor.facts.parties}

    def as_national(self, branch: Actor) -> Actor:
        """A branch, group or youth wing only adds its names and handles to its party."""
        facts = branch.facts._replace(parties=())
        names = (branch.name, *(term.name for term in branch.facts.parties))
        party = next(filter(None, (self.find(name, facts.country) for name in names)), None)
        if party is None:
            return replace(branch, facts=facts)
        forms = tuple(form for form in branch.forms if form not in branch.ambiguous)
        return Actor(party.name, PARTY, forms, facts=facts)
