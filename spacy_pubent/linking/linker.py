"""Linking the mentions of one text, after Labusch and Neudecker (2022).

The steps, each in a module of its own:

1. `mention_parser`, `neighbours` and `body_parser` read each mention.
2. `bodies` finds the parties, authorities and outlets.
3. `coreference` gathers the named people, and `names` finds them in the knowledge base.
4. `descriptions` gives `die Ministerin` to one of them, or to the holder of the office.
5. `inference` adds the country and gender that no list gives, and `memberships` the party.

The `ranker` makes each choice among several answers. Its evidence is the `context`, with the
`clues` to countries, regions and parties.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.body_index import BodyIndex
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.person_index import PersonIndex
from spacy_pubent.linking import inference, names
from spacy_pubent.linking.bodies import Body, Wordings, link_bodies
from spacy_pubent.linking.body_parser import BodyParser
from spacy_pubent.linking.careers import Careers
from spacy_pubent.linking.context import Context, PairScorer
from spacy_pubent.linking.coreference import Cast, Person
from spacy_pubent.linking.descriptions import Descriptions
from spacy_pubent.linking.lexicon import Lexicon
from spacy_pubent.linking.memberships import Memberships
from spacy_pubent.linking.mention_parser import MentionParser
from spacy_pubent.linking.neighbours import Reference, read_reference
from spacy_pubent.linking.ranker import Ranker, Ranking
from spacy_pubent.linking.tidying import tidied
from spacy_pubent.text.mentions import AUTHORITY, MEDIA, PARTY, PEOPLE, Mention, Passage

_REMEMBERED = 50_000
_VISIBLE_CANDIDATES = 5
_LONGEST_MENTION, _LONGEST_PLACE = 300, 30


@dataclass(frozen=True, slots=True)
class Link:
    actor: Actor | None = None
    """It has no id if it is outside the knowledge base."""
    is_named: bool = True
    """False for a generic mention, such as `Abgeordnete`."""
    party: str = ""
    gender: str = ""
    country: str = ""
    candidates: tuple[tuple[Actor, float], ...] = ()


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
        self.lexicon = Lexicon(knowledge)
        people = PersonIndex(actor for actor in knowledge.actors if actor.label in PEOPLE)
        bodies = BodyIndex(actor for actor in knowledge.actors if actor.label not in PEOPLE)
        parser = MentionParser(self.lexicon, bodies, people.is_surname)
        self._bodies = BodyParser(knowledge.actors, bodies, self.lexicon)
        remember = lru_cache(_REMEMBERED)
        self.split, self._parties_named = remember(parser), remember(parser.parties)
        self._find_person = remember(people.find)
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
        text, mentions = tidied(text, mentions)
        context = Context(
            text,
            date,
            country or self.home,
            self.lexicon,
            self.careers,
            self.ranker,
            self.threshold,
            self.pairs,
        )
        references, wordings = self._read(sorted(set(mentions)), context)
        cast = Cast(references, context, self._find_person)
        self._anchor(cast, wordings, context)
        bodies = link_bodies(wordings, self._bodies, context)
        parties = {w: b.actor for (w, label), b in bodies.items() if label == PARTY and b.actor}
        links = _link_people(references, cast, Memberships(references, parties, context), context)
        for wording, body in bodies.items():
            links |= dict.fromkeys(wordings[wording], _body_link(body, context))
        return [links[mention] for mention in mentions]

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
            return [hit.actor for hit in self._bodies.read(written, label).hits]
        parts = self.split(written)
        return [match.actor for match in self._find_person(parts.name, parts.tag)]

    def _read(
        self, mentions: Sequence[Mention], context: Context
    ) -> tuple[list[Reference], Wordings]:
        """The references to people, and the mentions of bodies by their wording and class."""
        references, wordings = [], defaultdict(list)
        context.parties = {
            m.start: context.text[m.start : m.end] for m in mentions if m.label == PARTY
        }
        for mention in mentions:
            written = context.text[mention.start : mention.end][:_LONGEST_MENTION]
            if mention.label in PEOPLE:
                parts = self.split(written)
                references.append(read_reference(mention, parts, context, self._parties_named))
                start = mention.end - len(" ".join(parts.name))
                context.placeless.append(mention._replace(start=start))
            else:
                if mention.label == AUTHORITY:
                    after = context.text[mention.end : mention.end + _LONGEST_PLACE]
                    written = self._bodies.with_place(written, after)
                wordings[written, mention.label].append(mention)
                if mention.label == MEDIA:
                    context.placeless.append(mention)
        return references, wordings

    def _anchor(self, cast: Cast, wordings: Wordings, context: Context) -> None:
        """Note the mentions that are known beyond much doubt, as evidence for the others."""
        for person in cast.persons:
            context.anchor(person.mentions, (m.actor for m in person.matches if m.is_verbatim))
            listed = context.anchors.get(person.references[0].mention)
            if country := listed.facts.country if listed else person.country:
                for reference in person.references:
                    context.countries_of_members[reference.party_wording].append(country)
        for wording, mentions in wordings.items():
            hits = self._bodies.read(*wording).hits
            if not all(hit.is_weak for hit in hits):
                context.anchor(mentions, (hit.actor for hit in hits if hit.similarity == 1))


def _body_link(body: Body, context: Context) -> Link:
    actor = body.actor
    if not actor:
        return Link(candidates=_visible(body.candidates))
    party = context.careers.became(actor.name, context.date) if actor.label == PARTY else ""
    return Link(actor, True, party, "", actor.facts.country, _visible(body.candidates))


def _link_people(
    references: list[Reference], cast: Cast, memberships: Memberships, context: Context
) -> dict[Mention, Link]:
    others = {person for person in cast.persons if names.is_of_another_sphere(person, context)}
    public = [person for person in cast.persons if person not in others]
    for person in public:
        names.identify(person, context)
        _settle(person, context)
    known = {person: len(person.references) for person in public}
    rankings = Descriptions(references, cast, context).rankings
    of_person = dict.fromkeys(others, Link())
    for person in public:
        if len(person.references) > known[person]:
            _settle(person, context)
        facts = memberships.party_of(person), person.gender, person.country
        of_person[person] = Link(person.actor, True, *facts, _visible(person.candidates))
    links = {}
    for reference in references:
        if named := cast.person_of.get(reference):
            link = of_person[named]
        else:
            link = _unnamed_link(reference, rankings.get(reference, []), memberships, context)
        links[reference.mention] = link
    return links


def _settle(person: Person, context: Context) -> None:
    inference.settle_gender(person, context)
    inference.settle_country(person, context)


def _unnamed_link(
    reference: Reference,
    ranking: Ranking[Person | Actor],
    memberships: Memberships,
    context: Context,
) -> Link:
    """The holder of the office, or only the facts that the description gives."""
    candidates = _visible([(a, chance) for a, chance in ranking if isinstance(a, Actor)])
    if isinstance(holder := context.accepted(ranking), Actor):
        party = context.careers.party_at(holder, context.date)
        return Link(holder, True, party, holder.gender, holder.facts.country, candidates)
    nobody = Person((), reference.mention.label)
    nobody.add(reference)
    inference.settle_country(nobody, context)
    # The masculine of several may include women, so the feminine alone would bias their share.
    gender = reference.gender if reference.is_singular else ""
    return Link(None, False, memberships.party_of(nobody), gender, nobody.country, candidates)


def _visible(ranking: Ranking[Actor]) -> tuple[tuple[Actor, float], ...]:
    return tuple(ranking[:_VISIBLE_CANDIDATES])
