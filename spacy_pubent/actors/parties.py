"""Which known party a list means."""

from collections.abc import Iterable
from dataclasses import replace

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.body_index import BodyIndex
from spacy_pubent.text.mentions import PARTY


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

    def find(self, name: str, country: str, whole: bool = False) -> Actor | None:
        hits = sorted(self._index.find(name, PARTY, fuzzy=False), key=lambda hit: -hit.coverage)
        found = (
            hit.actor
            for hit in hits
            if country in ("", hit.actor.facts.country)
            and (hit.coverage == 1 or not (whole or hit.is_weak))
        )
        return next(found, None)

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
