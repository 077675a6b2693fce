"""Whom a description means: `die Ministerin`, `der CDU-Politiker`, `der Republikaner`.

It is one of the people whom the document names, or whoever held the office at the date.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import log1p

from spacy_pubent.actors.actor import Actor
from spacy_pubent.linking.careers import Post, best_fit
from spacy_pubent.linking.clues import in_one_sentence, joint
from spacy_pubent.linking.context import Context
from spacy_pubent.linking.coreference import Cast, Person
from spacy_pubent.linking.lexicon import EITHER
from spacy_pubent.linking.mention_parser import POLITICIAN_ROLE
from spacy_pubent.linking.neighbours import Reference
from spacy_pubent.linking.places import NATION, UNION
from spacy_pubent.linking.ranker import DESCRIPTION, Features, Option, Ranking, agreement, prefixed

_MENTIONS_BEHIND, _MENTIONS_AHEAD = 12, 3
_MOST_HOLDERS = 6


class Descriptions:
    """Resolves a document's descriptions in text order, so that each can build on the last."""

    def __init__(self, references: Sequence[Reference], cast: Cast, context: Context) -> None:
        self._cast, self._context = cast, context
        self._named = [reference for reference in references if reference in cast.person_of]
        self._starts = [reference.mention.start for reference in self._named]
        self._counts = {person: len(person.references) for person in cast.persons}
        self._main = max(self._counts, key=self._counts.__getitem__, default=None)
        self._resolved: list[Reference] = []
        self._last_with_role: dict[str, Reference] = {}
        self.rankings: dict[Reference, Ranking[Person | Actor]] = {}
        for reference in references:
            if reference not in cast.person_of and not reference.is_plural:
                self._resolve(reference)
            if reference in cast.person_of:
                self._resolved.append(reference)
                self._last_with_role |= {o.role: reference for o in reference.parts.offices}

    def _resolve(self, description: Reference) -> None:
        context = self._context
        shared = _of_description(description)
        people = dict(self._antecedents(description))
        options: list[Option[Person | Actor]] = [Option(p, shared | f) for p, f in people.items()]
        present = {id(person.actor) for person in people}
        posts = [post for post in _holders(description, context) if id(post.actor) not in present]
        for post in posts[:_MOST_HOLDERS]:
            features = shared | _of_holder(description, post, len(posts), context)
            options.append(Option(post.actor, prefixed("holder", features)))
        ranking = context.rank(DESCRIPTION, description.mention, options)
        self.rankings[description] = ranking
        if isinstance(best := context.accepted(ranking), Person):
            self._cast.join(description, best)

    def _antecedents(self, description: Reference) -> Iterator[tuple[Person, Features]]:
        """Each person near by who may be meant, with the features of their nearest mentions."""
        person_of = self._cast.person_of
        roles = (office.role for office in description.parts.offices)
        behind = self._resolved[: -_MENTIONS_BEHIND - 1 : -1]
        behind += filter(None, map(self._last_with_role.get, roles))
        position = bisect_left(self._starts, description.mention.start)
        found: dict[Person, Features] = {}
        for side, others in (
            ("before", behind),
            ("after", self._named[position : position + _MENTIONS_AHEAD]),
        ):
            nearest: dict[Person, Reference] = {}
            for other in others:
                nearest.setdefault(person_of[other], other)
            possible = (pair for pair in nearest.items() if self._may_be(pair[0], description))
            for steps, (person, other) in enumerate(possible):
                if person not in found:
                    found[person] = self._of_person(description, person)
                    found[person]["only ahead"] = side == "after"
                nearness = self._of_nearness(description, other, steps, other is others[0])
                found[person] |= prefixed(side, nearness)
        for person, features in found.items():
            yield person, features | {"rivals": log1p(len(found) - 1)}

    def _may_be(self, person: Person, description: Reference) -> bool:
        if (description.gender, person.gender) == ("f", "m"):
            return False
        country = description.place.country if description.place else ""
        if country not in ("", UNION, person.country) and person.country:
            return False
        # "Der Republikaner" is no Democrat, but says nothing about a party in another country.
        likely = [p for p in description.likely_parties if p.facts.country == person.country]
        stated = [party for party in description.parties or likely if party.facts.country != UNION]
        return "party differs" not in self._party_agreement(stated, person, self._context.date)

    def _party_agreement(self, stated: list[Actor], person: Person, date: str) -> Features:
        careers = self._context.careers
        names = [party.name for party in person.parties]
        if stated and person.actor:
            names += careers.parties_of(person.actor, date)
        return careers.party_agreement(stated, names)

    def _of_person(self, description: Reference, person: Person) -> Features:
        parts, context = description.parts, self._context
        features = {
            "share of mentions": self._counts[person] / len(self._named),
            "main person": person is self._main,
            "first person": person is self._cast.person_of[self._named[0]],
            "other class": person.label != description.mention.label,
        }
        if _kind(description) != "general":
            if offices := {o for o in person.offices if o.role != POLITICIAN_ROLE}:
                features[f"stated office fit {best_fit(parts.offices, offices)}"] = 1.0
            if person.actor and person.actor.facts.offices:
                date = "" if parts.is_former else context.date
                features |= context.careers.holding(person.actor, parts.offices, date)
        features |= agreement("gender", description.gender, person.gender)
        if description.place and description.place.country != UNION:
            features |= agreement("country", description.place.country, person.country)
        if description.usual_countries and person.country:
            features["office of another country"] = (
                person.country not in description.usual_countries
            )
        stated = description.parties or [p for p in description.likely_parties if p.facts.id]
        features |= self._party_agreement(stated, person, "")
        return features | prefixed(_kind(description), features)

    def _of_nearness(
        self, description: Reference, other: Reference, steps: int, is_next: bool
    ) -> Features:
        """`steps` other possible people stand between the two, and with `is_next` nobody."""
        text = self._context.text
        first, second = sorted((description.mention, other.mention))
        gap = first.end, max(second.start, first.end)
        features = {
            f"{min(steps, 2)} between": 1.0,
            "next": is_next,
            "nearness": 1 - log1p(gap[1] - gap[0]) / 8,
            "same sentence": in_one_sentence(text, *gap),
            "same paragraph": gap[1] - gap[0] < 1000 and text.find("\n", *gap) < 0,
            "genitive": bool(other.parts.name) and text[other.mention.end - 1] == "s",
            "described": not other.parts.name,
        }
        features |= prefixed(_kind(description), features)
        if is_next and (pattern := joint(text, *gap)) is not None:
            features[f"joined by '{pattern}'"] = 1.0
        return features


def _kind(description: Reference) -> str:
    """Whether it says what someone is or becomes, names an office, or could be any politician."""
    if description.is_predicate:
        return "predicate"
    roles = {office.role for office in description.parts.offices}
    return "general" if roles <= {POLITICIAN_ROLE} else "office"


def _of_description(description: Reference) -> Features:
    """What makes a description mean one person, whoever that is."""
    parts, determiner = description.parts, description.determiner
    role = parts.offices[-1].role if parts.offices else "unknown"
    features = {
        "bias": 1.0,
        _kind(description): 1.0,
        f"after {determiner}": 1.0,
        f"role {role}": 1.0,
        "former": parts.is_former,
        "feminine": description.gender == "f",
        "chair of the house": role == "präsident" and description.is_addressed,
        "with a place": bool(description.place),
        "with a party": bool(description.parties or description.likely_parties),
        "with a complement": description.has_complement,
        "with a portfolio": any(office.portfolio for office in parts.offices),
    }
    if parts.number == EITHER:
        features["maybe plural"] = features[f"maybe plural -{parts.ending} after {determiner}"] = 1
    return features


def _of_holder(description: Reference, post: Post, rivals: int, context: Context) -> Features:
    actor, term, country = post.actor, post.term, post.actor.facts.country
    features = {
        "dated": bool(context.date),
        "sole holder": rivals == 1,
        "rivals": log1p(rivals) / 2,
        "home": country == context.home,
    }
    features |= agreement("country", description.place and description.place.country, country)
    features["of a region"] = bool(
        post.parts.place and post.parts.place.kind != NATION and not description.place
    )
    if not description.place:
        features |= context.countries.shares([description.mention], [country])[country]
    if not context.date and term.start and term.end:
        features |= context.timeliness(actor, int(term.start[:4]), int(term.end[:4]))
    return features


def _holders(description: Reference, context: Context) -> list[Post]:
    """Those who held the office at the date, in a place that may be meant."""
    parts, place = description.parts, description.place
    if parts.is_former or not parts.offices or parts.offices[0].role == "abgeordneter":
        return []
    region = place.name if place and place.kind != NATION else ""

    def fits(post: Post) -> bool:
        held = post.parts
        if not post.term.covers(context.date):
            return False
        held_in = held.place.name if held.place and held.place.kind != NATION else ""
        if held_in != region and (region or held_in not in context.place_names):
            return False
        return (
            description.gender in ("", post.actor.gender)
            and (not held.parties or any(party in description.parties for party in held.parties))
            and (bool(held.parties) or not description.parties or _is_member(post.actor))
        )

    def _is_member(actor: Actor) -> bool:
        names = context.careers.parties_of(actor, context.date)
        return "party agrees" in context.careers.party_agreement(description.parties, names)

    by_country = context.careers.holders(parts.offices[0], context.date[:4])
    countries = [place.country] if place else [*context.countries.frequent, context.home]
    posts = (post for country in countries for post in by_country.get(country, ()))
    return list({id(post.actor): post for post in posts if fits(post)}.values())
