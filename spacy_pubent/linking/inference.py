"""Facts that no list gives, inferred from the text: country, gender and party."""

import re
from collections.abc import Collection, Sequence

from spacy_pubent.actors.actor import Actor
from spacy_pubent.linking.clues import Clues
from spacy_pubent.linking.context import Context
from spacy_pubent.linking.coreference import Person
from spacy_pubent.linking.mention_parser import FEMININE_NOUN
from spacy_pubent.linking.places import UNION
from spacy_pubent.linking.ranker import COUNTRY, GENDER, PARTY_OF, Features, Option, prefixed
from spacy_pubent.text.dates import not_after
from spacy_pubent.text.mentions import PEOPLE, POLITICIAN, Mention

WITH_INFERRED_PARTIES = ("DE", "AT", "CH", "US")
"""The countries for which the training labels give parties."""
# A wrong fact does more harm than a missing one.
_LEAST_FOR_COUNTRY, _LEAST_FOR_PARTY, _LEAST_FOR_GENDER = 0.65, 0.7, 0.85
_PRONOUN = re.compile(r"\b(?:([Ee]r|[Ss]ein\w{0,2}|ih[mn])|[Ss]ie|[Ii]hr\w{0,2})\b")
_MASCULINE_NOUN = re.compile(r"[A-ZÄÖÜ].+(?:er|or|nt|at|ist|är|eur|oge|ef|mann)")
_PRONOUN_REACH = 160
_MOST_READ = 4


def infer_country(
    mentions: Sequence[Mention],
    context: Context,
    hints: dict[str, Collection[str]],
    traits: Features,
) -> str:
    """The country of an actor with these mentions, or none.

    Each of the `hints` is a reason for some countries, such as those that have a stated party.
    `traits` say what kind of actor it is, and so how likely to be from where the text appeared.
    """
    label = mentions[0].label
    hinted = (country for countries in hints.values() for country in countries if country)
    options = []
    for country, features in context.countries.around(mentions, [context.home, *hinted]).items():
        if country == UNION and label in PEOPLE:
            continue
        for hint, countries in hints.items():
            if countries:
                features[f"{hint} {'there' if country in countries else 'elsewhere'}"] = 1.0
        features |= {"bias": 1.0, "the Union": country == UNION}
        if country == context.home:
            features |= prefixed("home", features | traits)
        options.append(Option(country, features | prefixed(label, features)))
    return context.accepted(context.rank(COUNTRY, mentions[0], options), _LEAST_FOR_COUNTRY) or ""


def settle_country(person: Person, context: Context) -> None:
    listed = person.actor.facts.country if person.actor else ""
    by_party = set(_countries_of(person.parties))
    person.country = listed or person.country or (by_party.pop() if len(by_party) == 1 else "")
    if person.country:
        return
    references = person.references[:_MOST_READ]
    hints: dict[str, Collection[str]] = {
        "party": _countries_of(person.parties),
        "likely party": _countries_of(person.likely_parties),
        "place": [r.place.country for r in references if r.place and r.place.country != UNION],
        "office": [country for r in references for country in r.usual_countries],
    }
    start = references[0].mention.start
    traits = {f"role {office.role}": 1.0 for office in sorted(person.offices)} | {
        "listed first name": context.lexicon.is_first_name(person.first_name),
        "byline": context.words_before(start)[0].rstrip(":") in ("Von", "von", "VON", ""),
    }
    person.country = infer_country(person.mentions, context, hints, traits)


def _countries_of(parties: list[Actor]) -> list[str]:
    return [party.facts.country for party in parties if party.facts.country != UNION]


def settle_gender(person: Person, context: Context) -> None:
    listed = person.actor.gender if person.actor else ""
    person.gender = person.gender or listed
    if person.gender:
        return
    votes = _votes_for_feminine(person, context)
    options = [
        Option("f", votes | {"bias": 1.0}),
        Option("m", {name: -vote for name, vote in votes.items()} | {"bias": 1.0}),
    ]
    ranking = context.rank(GENDER, person.references[0].mention, options)
    person.gender = context.accepted(ranking, _LEAST_FOR_GENDER) or ""


def _votes_for_feminine(person: Person, context: Context) -> Features:
    """Each is 1 for a woman and -1 for a man, so that neither is the default."""
    lexicon, sign = context.lexicon, {"f": 1.0, "m": -1.0}
    votes = {"listed name": sign.get(lexicon.gender_of(person.first_name), 0.0)}
    if person.first_name and not lexicon.is_first_name(person.first_name):
        votes["ending of the name"] = lexicon.femininity(person.first_name)
    pronouns = []
    for reference in person.references[:_MOST_READ]:
        mention = reference.mention
        if reference.gender:
            votes["office" if reference.parts.name else "description"] = sign[reference.gender]
        before = context.words_before(mention.start)[0]
        if FEMININE_NOUN.fullmatch(before):
            votes["noun before"] = 1.0
        elif _MASCULINE_NOUN.fullmatch(before):
            votes["noun before"] = -1.0
        if match := _PRONOUN.search(context.text, mention.end, mention.end + _PRONOUN_REACH):
            pronouns.append(-1.0 if match[1] else 1.0)
    return votes | {"pronouns": sum(pronouns) / (len(pronouns) + 1)}


def stated_party(parties: list[Actor], country: str, context: Context) -> str:
    """Which of the parties that the text's words may mean is the one of someone in this country."""
    possible = [party for party in parties if not_after(party.facts.born, context.date)]
    if country:
        possible = [party for party in possible if party.facts.country in ("", country)]
    if len({party.facts.country for party in possible}) > 1 and not country:
        return ""
    # Of "CDU/CSU" and "CSU", the second says more.
    best = min(possible, key=lambda party: "/" in party.name, default=None)
    return context.careers.became(best.name, context.date) if best else ""


def party_of(person: Person, parties: Clues, context: Context) -> str:
    """By the text's own words, else by the lists, else by the `parties` named near the person."""
    if any(reference.has_no_party for reference in person.references[:_MOST_READ]):
        return ""
    listed = context.careers.party_at(person.actor, context.date) if person.actor else ""
    if stated := stated_party(person.parties, person.country, context):
        return listed if listed in stated.split("/") else stated
    if listed or person.label != POLITICIAN:
        return listed
    likely = stated_party(person.likely_parties, person.country, context)
    return likely or _infer_party(person, parties, context)


def _infer_party(person: Person, parties: Clues, context: Context) -> str:
    actor, careers = person.actor, context.careers
    # The lists know the party of the well-known, so one without any is independent.
    is_well_known = actor and actor.facts.id and actor.prominent
    if is_well_known or person.country not in WITH_INFERRED_PARTIES:
        return ""
    traits = {f"role {office.role}": 1.0 for office in sorted(person.offices)}
    traits["listed"] = bool(actor and actor.facts.id)
    earlier = careers.parties_of(actor, "") if actor else []
    near = {
        name: features
        for name, features in parties.around(person.mentions, earlier).items()
        if name in careers.parties and careers.parties[name].facts.country == person.country
    }
    options = []
    for name, features in near.items():
        features |= {"bias": 1.0, "only party": len(near) == 1, "once a member": name in earlier}
        kind = "in office" if person.offices else "without office"
        options.append(Option(name, features | prefixed(kind, features) | traits))
    ranking = context.rank(PARTY_OF, person.references[0].mention, options)
    return context.accepted(ranking, _LEAST_FOR_PARTY) or ""
