"""Facts that no list gives, inferred from the text: country and gender."""

import re
from collections.abc import Collection, Sequence

from spacy_pubent.actors.actor import Actor
from spacy_pubent.linking.context import Context
from spacy_pubent.linking.coreference import Person
from spacy_pubent.linking.mention_parser import FEMININE_NOUN
from spacy_pubent.linking.places import UNION
from spacy_pubent.linking.ranker import COUNTRY, GENDER, Features, Option, prefixed
from spacy_pubent.text.mentions import PEOPLE, Mention

# A wrong fact does more harm than a missing one.
_LEAST_FOR_COUNTRY, _LEAST_FOR_GENDER = 0.75, 0.85
_PRONOUN = re.compile(r"\b(?:([Ee]r|[Ss]ein\w{0,2}|ih[mn])|[Ss]ie|[Ii]hr\w{0,2})\b")
_MASCULINE_NOUN = re.compile(r"[A-ZÄÖÜ].+(?:er|or|nt|at|ist|är|eur|oge|ef|mann)")
_FOREIGN_LETTER = re.compile(r"[^ -~äöüÄÖÜßé]|\b[ae]l-")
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
    person.country = listed or person.country or _country_of_party(person, context)
    if person.country:
        return
    references = person.references[:_MOST_READ]
    hints: dict[str, Collection[str]] = {
        "party": _countries_of(person.parties),
        "likely party": _countries_of(person.likely_parties),
        "office": [country for r in references for country in r.usual_countries],
    }
    start = references[0].mention.start
    traits = {f"role {office.role}": 1.0 for office in sorted(person.offices)} | {
        "office of the Union": any(r.place and r.place.country == UNION for r in references),
        "foreign letters": bool(_FOREIGN_LETTER.search(" ".join(person.name))),
        "listed first name": context.lexicon.is_first_name(person.first_name),
        "byline": context.words_before(start)[0].rstrip(":") in ("Von", "von", "VON", ""),
    }
    person.country = infer_country(person.mentions, context, hints, traits)


def _country_of_party(person: Person, context: Context) -> str:
    """The country of the stated party, unless a `Demokratische Partei` may be another one's."""
    countries = set(_countries_of(person.parties))
    country = countries.pop() if len(countries) == 1 else ""
    named = context.countries_of_places.keys()
    return country if country == context.home or country in named or named <= {context.home} else ""


def _countries_of(parties: list[Actor]) -> list[str]:
    return [party.facts.country for party in parties if party.facts.country != UNION]


def settle_gender(person: Person, context: Context) -> None:
    # Only words that agree overrule a list. In "die Mehrheit der Abgeordneten Scholz das
    # Vertrauen verweigert", the article is no such word.
    stated = {r.gender for r in person.references if r.is_addressed or not r.parts.ending}
    if person.actor and person.actor.gender and stated - {""} != {person.gender}:
        person.gender = person.actor.gender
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
        if reference.gender and reference.parts.name:
            votes["office"] = sign[reference.gender]
        elif reference.gender and not votes["listed name"]:  # "Bürgermeister: Eva Quast"
            votes["description"] = sign[reference.gender]
        before = context.words_before(mention.start)[0]
        if FEMININE_NOUN.fullmatch(before):
            votes["noun before"] = 1.0
        elif _MASCULINE_NOUN.fullmatch(before):
            votes["noun before"] = -1.0
        if match := _PRONOUN.search(context.text, mention.end, mention.end + _PRONOUN_REACH):
            pronouns.append(-1.0 if match[1] else 1.0)
    return votes | {"pronouns": sum(pronouns) / (len(pronouns) + 1)}
