"""Linking the mentions of one text, after Labusch and Neudecker (2022).

The steps, each in a module of its own:

1. `mention_parser`, `neighbours` and `body_parser` read each mention.
2. `coreference` gathers the named people, and `names` finds them in the knowledge base.
3. `descriptions` gives `die Ministerin` to one of them, or to the holder of the office.
4. `bodies` finds the parties, authorities and outlets.
5. `inference` adds the country, gender and party that no list gives.

Each choice among several answers is made by the `ranker`.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.body_index import BodyIndex
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.person_index import PersonIndex
from spacy_pubent.linking import inference, names
from spacy_pubent.linking.bodies import Body, link_body
from spacy_pubent.linking.body_parser import BodyParser
from spacy_pubent.linking.careers import Careers
from spacy_pubent.linking.clues import Clue, Clues
from spacy_pubent.linking.context import Context, PairScorer
from spacy_pubent.linking.coreference import Cast, Person
from spacy_pubent.linking.descriptions import Descriptions
from spacy_pubent.linking.lexicon import Lexicon
from spacy_pubent.linking.mention_parser import MentionParser
from spacy_pubent.linking.neighbours import BRACKET, Reference, read_reference
from spacy_pubent.linking.ranker import Ranker, Ranking
from spacy_pubent.text.mentions import MEDIA, PARTY, PEOPLE, Mention, Passage

_REMEMBERED = 50_000
_VISIBLE_CANDIDATES = 5
_LONGEST_MENTION = 300
_UNTIDY = re.compile("[\u00a0\u00ad\u0300-\u036f\u200b-\u200f\u202f\u2060\ufeff\r]")
_TIDIED = str.maketrans("\u00a0\u202f", "  ", "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")
_SOFT_HYPHEN = re.compile(r"\u00ad(?!\s)")
_ABBREVIATED = re.compile(r"[\"“«»]? \(")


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
        self._body_parser = BodyParser(knowledge.actors, bodies, self.lexicon)
        remember = lru_cache(_REMEMBERED)
        self.split, self._parties_named = remember(parser), remember(parser.parties)
        self._find_person, self._read_body = remember(people.find), remember(self._body_parser)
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
        text, mentions = _tidied(text, mentions)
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
        bodies: dict[Mention, Body] = {}
        for wording, same in wordings.items():
            body = link_body(self._read_body(*wording), same, self._body_parser, context)
            bodies |= dict.fromkeys(same, body)
        _join_short_forms(bodies, wordings, text)
        links = {mention: _body_link(body, context) for mention, body in bodies.items()}
        links |= _link_people(references, cast, links, context)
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
            return [hit.actor for hit in self._read_body(written, label).hits]
        parts = self.split(written)
        return [match.actor for match in self._find_person(parts.name, parts.tag)]

    def _read(
        self, mentions: Sequence[Mention], context: Context
    ) -> tuple[list[Reference], dict[tuple[str, str], list[Mention]]]:
        """The references to people, and the mentions of bodies by their wording and class."""
        references, wordings = [], defaultdict(list)
        context.party_names = {context.text[m.start : m.end] for m in mentions if m.label == PARTY}
        for mention in mentions:
            written = context.text[mention.start : mention.end][:_LONGEST_MENTION]
            if mention.label in PEOPLE:
                parts = self.split(written)
                references.append(read_reference(mention, parts, context, self._parties_named))
                start = mention.end - len(" ".join(parts.name))
                context.placeless.append(mention._replace(start=start))
            else:
                wordings[written, mention.label].append(mention)
                if mention.label == MEDIA:
                    context.placeless.append(mention)
        return references, wordings

    def _anchor(
        self, cast: Cast, wordings: dict[tuple[str, str], list[Mention]], context: Context
    ) -> None:
        for person in cast.persons:
            context.anchor(person.mentions, (m.actor for m in person.matches if m.is_verbatim))
        for wording, mentions in wordings.items():
            hits = self._read_body(*wording).hits
            if not all(hit.is_weak for hit in hits):
                context.anchor(mentions, (hit.actor for hit in hits if hit.similarity == 1))


def _tidied(text: str, mentions: Sequence[Mention]) -> tuple[str, Sequence[Mention]]:
    """The text with composed accents and without invisible characters, and its mentions."""
    if not _UNTIDY.search(text):
        return text, mentions
    edges = sorted({0, len(text), *(edge for m in mentions for edge in (m.start, m.end))})
    pieces = [
        unicodedata.normalize("NFC", _SOFT_HYPHEN.sub("", piece).translate(_TIDIED))
        for piece in (text[start:end].replace("\r\n", "\n") for start, end in pairwise(edges))
    ]
    pieces = [piece or " " for piece in pieces]
    moved = dict(zip(edges, accumulate(map(len, pieces), initial=0), strict=True))
    return "".join(pieces), [m._replace(start=moved[m.start], end=moved[m.end]) for m in mentions]


def _join_short_forms(
    bodies: dict[Mention, Body], wordings: dict[tuple[str, str], list[Mention]], text: str
) -> None:
    """Give an unlisted `Südwest Presse (SWP)` and `SWP-Bericht` one body."""

    def join(wording: tuple[str, str], body: Body) -> None:
        actor = bodies[wordings[wording][0]].actor
        if body.actor and not (actor and actor.facts.id):
            bodies.update(dict.fromkeys(wordings[wording], body))

    for first, second in pairwise(sorted(bodies)):
        short = text[second.start : second.end], second.label
        is_bracketed = _ABBREVIATED.fullmatch(text, first.end, second.start)
        is_acronym = sum(map(str.isupper, short[0])) > 1 and " " not in short[0]
        if is_bracketed and is_acronym and first.label == second.label and short in wordings:
            join(short, bodies[first])
    for written, label in wordings:
        if whole := wordings.get((written.rpartition("-")[0], label)):
            join((written, label), bodies[whole[0]])


def _body_link(body: Body, context: Context) -> Link:
    actor = body.actor
    if not actor:
        return Link(candidates=_visible(body.candidates))
    party = context.careers.became(actor.name, context.date) if actor.label == PARTY else ""
    return Link(actor, True, party, "", actor.facts.country, _visible(body.candidates))


def _link_people(
    references: list[Reference], cast: Cast, bodies: dict[Mention, Link], context: Context
) -> dict[Mention, Link]:
    others = {person for person in cast.persons if names.is_of_another_sphere(person, context)}
    public = [person for person in cast.persons if person not in others]
    for person in public:
        names.identify(person, context)
        _settle(person, context)
    known = {person: len(person.references) for person in public}
    rankings = Descriptions(references, cast, context).rankings
    parties = _party_clues(references, bodies, context)
    of_person = dict.fromkeys(others, Link())
    for person in public:
        if len(person.references) > known[person]:
            _settle(person, context)
        of_person[person] = _person_link(person, parties, context)
    links = {}
    for reference in references:
        if named := cast.person_of.get(reference):
            link = of_person[named]
        else:
            link = _unnamed_link(reference, rankings.get(reference, []), context)
        links[reference.mention] = link
    return links


def _settle(person: Person, context: Context) -> None:
    inference.settle_gender(person, context)
    inference.settle_country(person, context)


def _party_clues(
    references: list[Reference], bodies: dict[Mention, Link], context: Context
) -> Clues:
    """Where the text names a party: as someone's own, or by itself."""
    clues, brackets = [], set()
    for reference in references:
        mention = reference.mention
        if reference.parties:
            bracket = BRACKET.match(context.text, mention.end)
            brackets.add(bracket.start(1) if bracket else -1)
            clues += [Clue(mention.start, mention.end, p.name, "person") for p in reference.parties]
    for mention, link in bodies.items():
        if mention.start not in brackets:
            clues.append(Clue(mention.start, mention.end, link.party, "party"))
    return Clues(context.text, clues)


def _person_link(person: Person, parties: Clues, context: Context) -> Link:
    party = inference.party_of(person, parties, context)
    candidates = _visible(person.candidates)
    return Link(person.actor, True, party, person.gender, person.country, candidates)


def _unnamed_link(reference: Reference, ranking: Ranking[Person | Actor], context: Context) -> Link:
    """The holder of the office, or only the facts that the description gives."""
    candidates = _visible([(a, chance) for a, chance in ranking if isinstance(a, Actor)])
    if isinstance(holder := context.accepted(ranking), Actor):
        party = context.careers.party_at(holder, context.date)
        return Link(holder, True, party, holder.gender, holder.facts.country, candidates)
    nobody = Person((), reference.mention.label)
    nobody.add(reference)
    inference.settle_country(nobody, context)
    party = inference.stated_party(nobody.parties or nobody.likely_parties, nobody.country, context)
    is_one = not reference.is_plural and reference.determiner in (
        "der",
        "die",
        "dem",
        "des",
        "address",
    )
    gender = reference.gender if is_one or reference.parts.gender == "f" else ""
    return Link(None, False, party, gender, nobody.country, candidates)


def _visible(ranking: Ranking[Actor]) -> tuple[tuple[Actor, float], ...]:
    return tuple(ranking[:_VISIBLE_CANDIDATES])
