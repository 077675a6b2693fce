"""What follows from an actor's terms: party at a date, active years, and fame."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from math import log1p
from typing import NamedTuple

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.facts import Term
from spacy_pubent.actors.parties import is_part_of
from spacy_pubent.linking.mention_parser import Office, Parts
from spacy_pubent.linking.places import NATION, TOWN, Place
from spacy_pubent.linking.ranker import Features
from spacy_pubent.text.dates import not_after
from spacy_pubent.text.mentions import PARTY, PEOPLE

_RANKS = {"kanzler": 4.0, "präsident": 4.0, "premier": 3.0, "abgeordneter": 0.1}
_WORKING_LIFE = (35, 70)
_LONGEST_LINEAGE = 10
_REMEMBERED_OFFICES = 5000


class Post(NamedTuple):
    actor: Actor
    parts: Parts
    term: Term


class Career(NamedTuple):
    posts: list[Post]
    years: tuple[int, int] | None
    fame: float


def best_fit(offices: Collection[Office], others: Collection[Office]) -> int:
    return max((office.fit(other) for office in offices for other in others), default=0)


class Careers:
    def __init__(self, actors: Sequence[Actor], split: Callable[[str], Parts]) -> None:
        self._actors, self._split = actors, split
        self._careers: dict[int, Career] = {}
        self.holders = lru_cache(_REMEMBERED_OFFICES)(self._holders)
        self.parties = {actor.name: actor for actor in actors if actor.label == PARTY}

    def __call__(self, actor: Actor) -> Career:
        if not actor.facts.id:
            return self._career(actor)
        if id(actor) not in self._careers:
            self._careers[id(actor)] = self._career(actor)
        return self._careers[id(actor)]

    def _office(self, title: str) -> Parts:
        """What reads as a name in `Bürgermeister Leipzig` is the place."""
        parts = self._split(title)
        region = " ".join(parts.name)
        return replace(parts, place=Place(region, "", TOWN)) if region else parts

    def _career(self, actor: Actor) -> Career:
        posts = [Post(actor, self._office(term.name), term) for term in actor.facts.offices]
        years = [int(date[:4]) for post in posts for date in post.term[1:] if date]
        if not years and actor.facts.born and actor.label in PEOPLE:
            years = [int(actor.facts.born[:4]) + age for age in _WORKING_LIFE]
        weight = float(actor.facts.frequency)
        for _, parts, term in posts:
            rank = max((_RANKS.get(office.role, 1.0) for office in parts.offices), default=1.0)
            length = int(term.end[:4]) - int(term.start[:4]) if term.start and term.end else 0
            weight += (
                rank
                * (1 + min(length, 12))
                * (0.4 if parts.place and parts.place.kind != NATION else 1)
            )
        return Career(posts, (min(years), max(years)) if years else None, log1p(weight))

    @cached_property
    def _posts(self) -> dict[str, list[Post]]:
        posts = defaultdict(list)
        for actor in self._actors:
            for post in self(actor).posts if actor.prominent and actor.facts.offices else ():
                for office in post.parts.offices[:1]:
                    posts[office.role].append(post)
        for of_role in posts.values():
            of_role.sort(key=lambda post: post.term.end, reverse=True)
        return posts

    def _holders(self, office: Office, year: str) -> dict[str, list[Post]]:
        """The well-known holders of exactly this office that year, by country, the latest first."""
        found = defaultdict(list)
        for post in self._posts[office.role]:
            if post.term.covers(year) and office.fit(post.parts.offices[0]) == 2:
                place = post.parts.place
                found[place and place.country or post.actor.facts.country].append(post)
        return found

    @cached_property
    def members(self) -> Counter[str]:
        """How many well-known people each party has had, which shows how much is said of it."""
        people = (actor for actor in self._actors if actor.prominent)
        return Counter(term.name for actor in people for term in actor.facts.parties)

    def state_at(self, actor: Actor, date: str) -> str:
        """The state in which the actor holds an office at the date, if in any."""
        posts = (post for post in self(actor).posts if post.term.covers(date))
        return next((post.parts.place.state for post in posts if post.parts.place), "")

    def holding(self, actor: Actor, offices: Collection[Office], date: str) -> Features:
        """How well the offices fit those that the actor held, and held at the date."""
        fits = [(best_fit(offices, post.parts.offices), post.term) for post in self(actor).posts]
        if not fits:
            return {"no office listed": 1.0}
        best = max((fit for fit, _ in fits), default=0)
        features = {f"office fit {best}": 1.0}
        if date and best:
            is_held = any(fit and term.covers(date) for fit, term in fits)
            features["in that office" if is_held else "out of that office"] = 1.0
        return features

    def parties_of(self, actor: Actor, date: str) -> list[str]:
        """The actor's parties at the date, or all of them without one."""
        return [term.name for term in actor.facts.parties if term.covers(date)]

    def are_akin(self, party: str, other: str) -> bool:
        """Whether both are one party, one became the other, or one is part of `CDU/CSU`."""
        party, other = self.became(party), self.became(other)
        return is_part_of(party, other) or is_part_of(other, party)

    def party_agreement(self, stated: Collection[Actor], names: Collection[str]) -> Features:
        if not (stated and names):
            return {}
        # Someone of the CDU who is also said to be of the CDU/CSU is not of the CSU.
        names = [n for n in names if not any(part != n and is_part_of(part, n) for part in names)]
        agrees = any(self.are_akin(party.name, name) for party in stated for name in names)
        return {"party agrees" if agrees else "party differs": 1.0}

    def became(self, party: str, date: str = "") -> str:
        """Follow the party's lineage as far as the date, or to its end without one."""
        for _ in range(_LONGEST_LINEAGE):
            facts = self.parties[party].facts if party in self.parties else None
            if not facts or not facts.successor or date and not_after(date, facts.died):
                break
            party = facts.successor
        return party

    def party_at(self, actor: Actor, date: str) -> str:
        """Empty unless the lists give exactly one party for the date, or for the whole life."""
        facts = actor.facts
        if not date:
            # Someone who held an office outside any party has no one party.
            if not all(any(map(office.overlaps, facts.parties)) for office in facts.offices):
                return ""
            names = {term.name for term in facts.parties}
        else:
            terms = [term for term in facts.parties if term.covers(date)]
            if len(date) == len("2021-03-31") and len({term.name for term in terms}) > 1:
                finest = max(len(term.start) for term in terms)
                terms = [term for term in terms if len(term.start) == finest]
            names = {self.became(term.name, date) for term in terms}
        if len(names) > 1:
            names = {self.became(name) for name in names}
        return names.pop() if len(names) == 1 else ""
