"""Linking the mentions of one text, after Labusch and Neudecker (2022)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.body_index import BodyIndex, Hit
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.person_index import FULL, HANDLE, STRAY, PersonIndex
from spacy_pubent.linking import features
from spacy_pubent.linking.careers import Careers
from spacy_pubent.linking.context import Setting
from spacy_pubent.linking.coreference import Person, Persons, Reference, common_name
from spacy_pubent.linking.lexicon import SINGULAR, Lexicon, Place
from spacy_pubent.linking.mention_parser import Splitter
from spacy_pubent.linking.neighbours import in_context
from spacy_pubent.linking.offices import office_options
from spacy_pubent.linking.ranker import Option, Ranker
from spacy_pubent.text.dates import not_after
from spacy_pubent.text.mentions import PARTY, PEOPLE, Mention, Passage
from spacy_pubent.text.words import canonical_text

Ranking = tuple[tuple[Actor, float], ...]
PairScorer = Callable[[str, Mention, Sequence[Actor]], list[float]]
"""For each actor, the probability that the mention in this text means that actor."""

_REMEMBERED = 50_000
_MOST_CANDIDATES = 12
_VISIBLE_CANDIDATES = 5
_YOUNGEST = 14
_FAMOUS = 3.0
_LONGEST_MENTION = 300


@dataclass(frozen=True, slots=True)
class Link:
    actor: Actor | None = None
    """It has no id if it is outside the knowledge base."""
    is_named: bool = True
    """False for a generic mention, such as `Abgeordnete`."""
    party: str = ""
    gender: str = ""
    country: str = ""
    candidates: Ranking = ()


class Linker:
    """`home` is the country that a text is taken to be from until it shows otherwise."""

    def __init__(
        self,
        knowledge: Knowledge,
        ranker: Ranker,
        threshold: float = 0.5,
        home: str = "DE",
        pairs: PairScorer | None = None,
    ) -> None:
        self.knowledge, self.ranker, self.threshold, self.home = knowledge, ranker, threshold, home
        self.pairs = pairs
        self.lexicon = Lexicon(knowledge.word_lists, knowledge.first_names)
        self.people = PersonIndex(actor for actor in knowledge.actors if actor.label in PEOPLE)
        self.bodies = BodyIndex(actor for actor in knowledge.actors if actor.label not in PEOPLE)
        splitter = Splitter(self.lexicon, self.bodies, self.people.is_surname)
        remember = lru_cache(_REMEMBERED)
        self.split, self._parties_in = remember(splitter), remember(splitter.parties)
        self._find_person, self._find_body = remember(self.people.find), remember(self._body)
        self.careers = Careers(knowledge.actors, self.split)

    def __reduce__(self) -> tuple[type, tuple]:
        return Linker, (self.knowledge, self.ranker, self.threshold, self.home, self.pairs)

    def __call__(
        self, text: str, mentions: Sequence[Mention], date: str = "", country: str = ""
    ) -> list[Link]:
        """One link for each mention.

        `date` is an ISO date, or its beginning. `country` is where the text was published, if
        that is not `home`.
        """
        setting = Setting(text, date, country or self.home, self.lexicon, self.careers)
        references: dict[Mention, Reference] = {}
        bodies: dict[tuple[str, str], Mention] = {}
        written = {m: text[m.start : min(m.end, m.start + _LONGEST_MENTION)] for m in mentions}
        for mention in sorted(written):
            if mention.label in PEOPLE:
                parts = self.split(written[mention])
                references[mention] = in_context(mention, parts, setting, self._parties_in)
            else:
                bodies.setdefault((written[mention], mention.label), mention)
        persons = Persons(list(references.values()), setting, self._find_person).all
        for person in persons:
            setting.anchor(match.actor for match in person.matches if match.is_verbatim)
        for key in bodies:
            setting.anchor(hit.actor for hit in self._find_body(*key)[0] if hit.similarity == 1)
        for person in persons:
            self._identify(person, setting)
        holders = dict(self._resolve_offices(list(references.values()), setting))
        links = {key: self._link_body(key[0], mention, setting) for key, mention in bodies.items()}
        return [
            self._link_person(references[m], holders.get(m, ()), setting)
            if m in references
            else links[written[m], m.label]
            for m in mentions
        ]

    def rows(self, passage: Passage, mentions: Sequence[Mention]) -> list[Mention]:
        """These mentions of the passage, each with the actor and the facts of its link."""
        links = self(passage.text, mentions, passage.date, passage.country)
        return [
            mention._replace(
                actor=link.actor.name if link.actor else "",
                party=link.party,
                gender=link.gender,
                country=link.country,
            )
            for mention, link in zip(mentions, links, strict=True)
        ]

    def look_up(self, written: str, label: str) -> list[Actor]:
        """The candidates for a mention by itself, without its document."""
        if label not in PEOPLE:
            return [hit.actor for hit in self._find_body(written, label)[0]]
        parts = self.split(written)
        return [match.actor for match in self._find_person(parts.name, parts.tag)]

    def _ranking(self, mention: Mention, options: list[Option], setting: Setting) -> Ranking:
        if not options:
            return ()
        if self.pairs:
            scores = self.pairs(setting.text, mention, [o.actor for o in options if o.actor])
            for option, score in zip(options, scores, strict=True):
                option.features["sentence pairs"] = score
        return _ranked(options, self.ranker(mention, options))

    def _accepted(self, ranking: Ranking) -> Actor | None:
        return ranking[0][0] if ranking and ranking[0][1] >= self.threshold else None

    def _body(self, text: str, label: str) -> tuple[list[Hit], Place | None, str]:
        """The candidates, the place in the mention, and the name for want of a candidate."""
        tidy = canonical_text(text).replace('"', "")
        places = (
            self.lexicon.places.get(p) for w in tidy.split() for p in (w, w.partition("-")[0])
        )
        name = self.lexicon.uninflected(tidy.lstrip("#"))
        hits = self.bodies.find(tidy, label)
        if label == PARTY and not any(hit.coverage == 1 for hit in hits):
            national = " ".join(word for word in tidy.split() if word not in self.lexicon.places)
            hits = self.bodies.find(national, label) or hits
        return hits, next(filter(None, places), None), name

    def _link_body(self, text: str, mention: Mention, setting: Setting) -> Link:
        found, place, name = self._find_body(text, mention.label)
        hits = [hit for hit in found if not_after(hit.actor.facts.born, setting.date)]
        hits = [hit for hit in hits if place and hit.actor.facts.country == place.country] or hits
        hits = sorted(hits, key=lambda hit: not hit.actor.prominent)[:_MOST_CANDIDATES]
        options = [
            Option(h.actor, "body", features.of_body(h, place, hits, setting, setting.home))
            for h in hits
        ]
        ranking = self._ranking(mention, options, setting)
        actor = self._accepted(ranking)
        # Under the name of a known body, an unknown one would be counted with it.
        is_taken = any(h.coverage == h.similarity == 1 and h.actor.prominent for h in found)
        if not actor and name and (place or not is_taken):
            actor = Actor(name, mention.label)
        party = (
            self.careers.became(actor.name, setting.date) if actor and actor.label == PARTY else ""
        )
        country = actor and actor.facts.country or (place.country if place else "")
        return Link(actor, True, party, "", country, ranking)

    def _identify(self, person: Person, setting: Setting) -> None:
        first = person.references[0]
        if self._is_of_another_sphere(person, setting):
            return
        matches = [m for m in person.matches if self._is_possible(m.actor, person, setting)]
        if setting.lexicon.is_first_name(person.name[0]):
            matches = [match for match in matches if match.kind != STRAY]
        if len(matches) > _MOST_CANDIDATES:
            matches.sort(
                key=lambda match: self._promise(match.actor, person, setting), reverse=True
            )
        rivals = [self.careers(match.actor).fame for match in matches]
        options = [
            Option(
                match.actor,
                "full name" if match.kind in (FULL, HANDLE) else "part of a name",
                features.of_name(person, match, rivals, setting, setting.home),
            )
            for match in matches[:_MOST_CANDIDATES]
        ]
        person.ranking = self._ranking(first.mention, options, setting)
        best = self._accepted(person.ranking)
        guesses = (o.actor for o in options if features.is_a_guess(o.features, len(matches)))
        person.actor = None if any(best is guess for guess in guesses) else best
        is_taken = any(
            m.kind == FULL and m.is_verbatim and m.similarity == 1 and m.actor.prominent
            for m in person.matches
        )
        if not person.actor and not is_taken:
            name = common_name(person, setting, self.people.is_surname)
            person.actor = Actor(name, person.label) if name else None

    def _is_of_another_sphere(self, person: Person, setting: Setting) -> bool:
        """A bare name after `Stürmer`, or among the words of sport or culture."""
        if person.offices or person.parties:
            return False
        start = min(reference.mention.start for reference in person.references)
        if setting.word_before(start).rpartition("-")[2] in setting.lexicon.professions:
            return True
        is_known = any(m.kind == FULL and m.actor.prominent for m in person.matches)
        is_famous = any(
            m.kind != STRAY and self.careers(m.actor).fame > _FAMOUS for m in person.matches
        )
        needed = (3 if is_known or is_famous else 1) + min(len(setting.anchors), 3)
        return setting.other_topics(start) >= needed

    def _is_possible(self, actor: Actor, person: Person, setting: Setting) -> bool:
        born = actor.facts.born
        if born and setting.year and setting.year < int(born[:4]) + _YOUNGEST:
            return False
        if person.gender == "f" and actor.gender == "m" and len(person.name) == 1:
            return False
        # With an office word the class is the text's own; without one, the recogniser's guess.
        return actor.label == person.label or actor.prominent and not person.offices

    def _promise(self, actor: Actor, person: Person, setting: Setting) -> tuple[bool, bool, float]:
        _, years, fame = self.careers(actor)
        names = {party.name for party in person.parties}
        is_active = bool(years and years[0] <= (setting.year or years[1]) <= years[1])
        return any(term.name in names for term in actor.facts.parties), is_active, fame

    def _resolve_offices(
        self, references: list[Reference], setting: Setting
    ) -> Iterator[tuple[Mention, Ranking]]:
        """Tie each bare office to a person of the document if it can, and yield its candidates."""
        for reference, people, options in office_options(references, setting, setting.home):
            scores = self.ranker(reference.mention, options) if options else []
            for person, score in zip(people, scores, strict=False):
                if score >= self.threshold and score == max(scores):
                    reference.person = person
            yield reference.mention, _ranked(options, scores)

    def _link_person(self, reference: Reference, holders: Ranking, setting: Setting) -> Link:
        person, parts = reference.person, reference.parts
        actor = person.actor if person else self._accepted(holders)
        gender = "f" if reference.gender == "f" else actor.gender if actor else ""
        is_one = parts.number == SINGULAR
        gender = gender or (person.gender if person else reference.gender * is_one)
        if person and not gender and person.name[1:]:
            gender = self.lexicon.first_names.get(person.name[0], "")
        party = self._party(reference, actor, setting)
        country = actor.facts.country if actor else ""
        country = country or (
            person.country if person else parts.place.country if parts.place else ""
        )
        if not country and party in self.careers.parties:
            country = self.careers.parties[party].facts.country
        candidates = holders or (person.ranking if person else ())
        return Link(actor, bool(person or actor), party, gender, country, candidates)

    def _party(self, reference: Reference, actor: Actor | None, setting: Setting) -> str:
        """What the text says wins, unless it says it of the past."""
        person = reference.person
        if any(own.has_no_party for own in (person.references[:3] if person else [reference])):
            return ""
        listed = self.careers.party_at(actor, setting.date) if actor else ""
        stated = [] if reference.parts.is_former else reference.parties
        stated = stated or (person.parties if person else [])
        if not stated and not (actor and actor.facts.parties) and not person:
            stated = reference.parties
        if not stated or any(listed in (party.name, *party.name.split("/")) for party in stated):
            return listed
        country = actor and actor.facts.country or (person.country if person else "")
        stated = [p for p in stated if not_after(p.facts.born, setting.date)]
        if len(stated) > 1 and country:
            stated = [party for party in stated if party.facts.country == country]
        if len(stated) <= 1:
            return stated[0].name if stated else ""
        return max(stated, key=lambda party: setting.odds(party, stated, setting.home)).name


def _ranked(options: list[Option], scores: list[float]) -> Ranking:
    ranked = sorted(zip(options, scores, strict=True), key=lambda pair: -pair[1])
    return tuple((option.actor, p) for option, p in ranked[:_VISIBLE_CANDIDATES] if option.actor)
