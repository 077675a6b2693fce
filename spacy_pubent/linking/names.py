"""Which actor of the knowledge base a named person is, if any."""

from math import exp, log, log1p
from statistics import mode

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.name_index import without_genitive
from spacy_pubent.actors.person_index import FULL, HANDLE, STRAY, SURNAME, NameMatch
from spacy_pubent.actors.spheres import OF_SPORT_OR_CULTURE, TOPIC, spheres
from spacy_pubent.linking.context import Context
from spacy_pubent.linking.coreference import Person, is_full
from spacy_pubent.linking.mention_parser import POLITICIAN_ROLE
from spacy_pubent.linking.places import UNION, plain_words
from spacy_pubent.linking.ranker import NAME, Features, Option, agreement, prefixed
from spacy_pubent.text.mentions import POLITICIAN
from spacy_pubent.text.spelling import loose

_MOST_CANDIDATES = 12
_YOUNGEST = 14
_FAMOUS = 3.0
_NEAR = 200
_COMMON, _OUTSTANDING = 5, 0.7
_ARTICLES = ("der", "die", "den", "des", "dem", "ein", "eine")
_NO_FIT = ("office fit 0", "no office listed")
_SUPPORT = ("office fit 2", "in that office", "party agrees", "contemporaries", "about")


def identify(person: Person, context: Context) -> None:
    """Set the person's actor and candidates. A full name that no list has is an actor too."""
    matches = [match for match in person.matches if _is_possible(match, person, context)]
    if any(m.actor.prominent and m.actor.forms[0].endswith(" " + person.name[-1]) for m in matches):
        # "Paus" is no genitive of "Pau".
        matches = [m for m in matches if not (m.actor.name + "s").endswith(" " + person.name[-1])]
    if len(matches) > _MOST_CANDIDATES:
        matches.sort(key=lambda match: _promise(match.actor, person, context), reverse=True)
    fames = [context.careers(match.actor).fame for match in matches]
    matches = matches[:_MOST_CANDIDATES]
    where = context.countries.shares(person.mentions, (m.actor.facts.country for m in matches))
    options, guesses = [], []
    for match in matches:
        features = _features(person, match, fames, context)
        if country := match.actor.facts.country:
            features |= where[country] | {"home": country == context.home}
        if match.kind == SURNAME and _is_a_guess(features, len(fames)):
            guesses.append(match.actor)
        kind = "full name" if match.kind in (FULL, HANDLE) else "part of a name"
        options.append(Option(match.actor, prefixed(kind, features)))
    person.candidates = context.rank(NAME, person.references[0].mention, options)
    best = context.accepted(person.candidates)
    if best and not any(best is guess for guess in guesses):
        person.actor = best
    elif name := _common_name(person, context):
        person.actor = Actor(name, person.label)


def is_of_another_sphere(person: Person, context: Context) -> bool:
    """Whether this is a namesake, after `Stürmer` or among the words of sport or culture."""
    if person.offices or person.parties or person.label != POLITICIAN or not person.matches:
        return False
    start = min(mention.start for mention in person.mentions)
    if spheres().get(context.words_before(start)[0].rpartition("-")[2]) == OF_SPORT_OR_CULTURE:
        return True
    near = plain_words(context.text[max(0, start - _NEAR) : start + _NEAR])
    listed = near & spheres().keys()
    topics = sum(spheres()[word] in (TOPIC, OF_SPORT_OR_CULTURE) for word in listed)
    is_known = any(
        match.kind == FULL
        and match.actor.prominent
        or match.kind != STRAY
        and context.careers(match.actor).fame > _FAMOUS
        for match in (person.matches if topics else ())
    )
    return topics >= (3 if is_known else 1) + min(context.anchored_actors, 3)


def _is_possible(match: NameMatch, person: Person, context: Context) -> bool:
    """Another first name, gender, country or party rules a candidate out, and so does the date."""
    actor, lexicon = match.actor, context.lexicon
    born = actor.facts.born
    if born and context.year and context.year < int(born[:4]) + _YOUNGEST:
        return False
    # With an office word the class is the text's own; without one, the recogniser's guess.
    is_exact = match.kind in (FULL, HANDLE) and match.similarity == 1
    is_doubtful = not actor.prominent or match.kind == FULL and not is_exact
    if actor.label != person.label and (person.offices or is_doubtful):
        return False
    if match.kind == STRAY and (person.offices or lexicon.is_first_name(person.name[0])):
        return False
    gender = person.gender or ("" if is_exact else lexicon.gender_of(person.first_name))
    if {gender, actor.gender} == {"f", "m"} and not is_exact:
        return False
    # In "als der US-Präsident Merz empfing", the office and its country are someone else's.
    is_stated = not is_exact or any(r.place and r.parts.name[1:] for r in person.references)
    if is_stated and person.country and actor.facts.country not in ("", UNION, person.country):
        return False
    stated = [party for party in person.parties if party.facts.country != UNION]
    if is_exact and actor.prominent:  # Abroad, "Linken-Chef" need not mean the listed party.
        stated = [party for party in stated if party.facts.country == actor.facts.country]
    listed = [
        p for p in context.careers.parties_of(actor, context.date) if p in context.careers.parties
    ]
    return "party differs" not in context.careers.party_agreement(stated, listed)


def _promise(actor: Actor, person: Person, context: Context) -> tuple[bool, bool, float]:
    """A quick order of many namesakes, of whom only the first are ranked."""
    _, years, fame = context.careers(actor)
    names = {party.name for party in person.parties}
    is_active = bool(years and years[0] <= (context.year or years[1]) <= years[1])
    return any(term.name in names for term in actor.facts.parties), is_active, fame


def _features(person: Person, match: NameMatch, fames: list[float], context: Context) -> Features:
    """`fames` is the fame of each of the candidates."""
    actor, careers, lexicon = match.actor, context.careers, context.lexicon
    _, years, fame = careers(actor)
    first_name = actor.forms[0].split()[0]
    features = {
        "bias": 1.0,
        f"by {match.kind}": 1.0,
        "verbatim": match.is_verbatim,
        "alias": match.is_alias and not actor.prominent,
        "same words": person.name == tuple(actor.forms[0].replace(".", "").split()),
        "misspelt": 5 * (1 - match.similarity),
        "another listed first name": not match.is_alias
        and lexicon.is_first_name(person.first_name)
        and loose(person.first_name) != loose(first_name),
        "prominent": actor.prominent,
        "fame": fame / 4,
        "share of fame": (fame - log(sum(map(exp, fames)))) / 2,
        "rivals": log1p(len(fames) - 1) / 3,
        "other class": actor.label != person.label,
        "about": min(context.shared_words(actor), 2) / 2 if actor.facts.about else 0.0,
    }
    if offices := [office for office in person.offices if office.role != POLITICIAN_ROLE]:
        is_former = any(reference.parts.is_former for reference in person.references[:5])
        features |= careers.holding(actor, offices, "" if is_former else context.date)
    gender = person.gender or next((r.gender for r in person.references if r.gender), "")
    features |= agreement("gender", gender, actor.gender)
    features |= agreement("country", person.country, actor.facts.country)
    stated = person.parties or [party for party in person.likely_parties if party.facts.id]
    features |= careers.party_agreement(stated, careers.parties_of(actor, ""))
    return features | (context.timeliness(actor, *years) if years else {})


def _is_a_guess(features: Features, rivals: int) -> bool:
    """Whether the surname is common, and nothing in the text speaks for this bearer of it."""
    is_outstanding = features["share of fame"] > log(_OUTSTANDING) / 2
    has_support = any(features.get(name, 0) > 0 for name in _SUPPORT)
    has_support |= bool(features.get("active")) and features.keys().isdisjoint(_NO_FIT)
    return rivals >= _COMMON and not (is_outstanding or has_support)


def _common_name(person: Person, context: Context) -> str:
    """The one name of someone outside the knowledge base, or none if only a surname is known."""
    *given, surname = person.name
    if not is_full(person.name):
        return ""
    start = person.references[0].mention.start
    is_sure = context.lexicon.is_first_name(given[0]) or person.offices
    follows_article = context.words_before(start)[0].lower() in _ARTICLES
    if not is_sure and follows_article and context.text.startswith(given[0], start):
        given = given[1:]  # The first word is an office that no list has.
        if not is_full((*given, surname)):
            return ""
    # Of `Kloeppel` and `klöppel`, the spelling that the text uses most.
    written = (r.parts.name[-1] for r in person.references if r.parts.name)
    surname = mode([word for word in written if loose(word) == loose(surname)] or [surname])
    stem = without_genitive(surname)
    if "'" in surname[-2:] or any(stem in r.parts.name for r in person.references):
        surname = stem
    # Middle initials come and go from one text to the next.
    return " ".join([*(word for word in given if len(word) > 1), surname])
