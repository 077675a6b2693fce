"""The evidence for and against each candidate, as named numbers for the ranker."""

import re
from math import exp, log, log1p

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.body_index import WORD, Hit
from spacy_pubent.actors.person_index import NameMatch
from spacy_pubent.linking.careers import Post
from spacy_pubent.linking.context import Setting
from spacy_pubent.linking.coreference import Person, Reference
from spacy_pubent.linking.lexicon import EITHER, Place
from spacy_pubent.linking.mention_parser import Office

Features = dict[str, float]

_GENERAL_ROLES = ("politiker", "abgeordneter", "präsident", "minister", "kanzler", "kandidat")
_PRESENT = 2015
_APPOSED_AFTER = re.compile(r"(?:\s+(?:der|des|von|für|im|zum|in|of|de)\b[^.,;:!?]{0,70})?,?\s+")
_APPOSED_BEFORE = re.compile(r"(?:\s*\([^()]{1,30}\))?,\s+(?:\w+\s+){0,2}")
_SENTENCE_END = re.compile(r"[a-zäöüß)“\"]{2}[.!?]\s|\n\n")
_FAR = 400
_COMMON, _OUTSTANDING = 5, 0.7
_SUPPORT = ("office fit 2", "in that office", "party agrees", "contemporaries", "about")


def _agreement(name: str, own: object, other: object, agrees: bool | None = None) -> Features:
    if not (own and other):
        return {}
    return {
        f"{name} {'agrees' if (own == other if agrees is None else agrees) else 'differs'}": 1.0
    }


def _where(actor: Actor, setting: Setting, home: str) -> Features:
    if not actor.facts.country:
        return {}
    share, is_home = setting.country_share(actor), actor.facts.country == home
    if share is None:
        return {"no country, home": is_home}
    return {"country share": share, "country absent": not share, "home": is_home}


def _when(actor: Actor, years: tuple[int, int] | None, setting: Setting) -> Features:
    if not years:
        return {}
    if not setting.year:
        return {
            "long ago": min(max(_PRESENT - years[1], 0), 30) / 30,
            "contemporaries": setting.contemporaries(actor, *years),
        }
    return {
        "active": years[0] <= setting.year <= years[1],
        "not yet active": min(max(years[0] - setting.year, 0), 10) / 10,
        "no longer active": min(max(setting.year - years[1], 0), 20) / 20,
    }


def _fit(offices: list[Office] | set[Office], others: list[Office] | set[Office]) -> int:
    return max((office.fit(other) for office in offices for other in others), default=0)


def _held(offices: list[Office], posts: list[Post], date: str) -> Features:
    fits = [(_fit(offices, post.parts.offices), post.term) for post in posts]
    best = max((fit for fit, _ in fits), default=0)
    features = {f"office fit {best}": 1.0}
    if date and best:
        is_held = any(fit and term.covers(date) for fit, term in fits)
        features["in that office" if is_held else "out of that office"] = 1.0
    return features


def _parties(stated: list[Actor], names: set[str]) -> Features:
    own = {part for party in stated for part in (party.name, *party.name.split("/"))}
    return _agreement("party", own, names, not own.isdisjoint(names))


def of_name(
    person: Person, match: NameMatch, rivals: list[float], setting: Setting, home: str
) -> Features:
    """`rivals` is the fame of all the candidates."""
    actor = match.actor
    posts, years, fame = setting.careers(actor)
    features = {
        "bias": 1.0,
        f"by {match.kind}": 1.0,
        "verbatim": match.is_verbatim,
        "alias": match.is_alias and not actor.prominent,
        "misspelt": 5 * (1 - match.similarity),
        "prominent": actor.prominent,
        "fame": fame / 4,
        "share of fame": (fame - log(sum(map(exp, rivals)))) / 2,
        "rivals": log1p(len(rivals) - 1) / 3,
        "other class": actor.label != person.label,
        "about": min(setting.shared_words(actor), 2) / 2 if actor.facts.about else 0.0,
    }
    if offices := [office for office in person.offices if office.role != "politiker"]:
        is_former = any(reference.parts.is_former for reference in person.references[:5])
        features |= _held(offices, posts, "" if is_former else setting.date)
    features |= _agreement("gender", person.gender, actor.gender)
    features |= _agreement("country", person.country, actor.facts.country)
    features |= _parties(person.parties, {term.name for term in actor.facts.parties})
    return features | _where(actor, setting, home) | _when(actor, years, setting)


def is_a_guess(features: Features, rivals: int) -> bool:
    """A common surname, with nothing in the text that speaks for this bearer of it."""
    is_outstanding = features["share of fame"] > log(_OUTSTANDING) / 2
    has_support = any(features.get(name, 0) > 0 for name in _SUPPORT)
    has_support |= bool(features.get("active")) and "office fit 0" not in features
    return "by surname" in features and rivals >= _COMMON and not (is_outstanding or has_support)


def of_body(
    hit: Hit, place: Place | None, rivals: list[Hit], setting: Setting, home: str
) -> Features:
    actor = hit.actor
    features = {
        "bias": 1.0,
        f"by {hit.kind}": 1.0,
        "verbatim": hit.is_verbatim,
        "uncovered": 1 - hit.coverage,
        "partial": hit.coverage < 1,
        "weak part": hit.is_weak and hit.coverage < 1,
        "inexact": hit.similarity < 1,
        "misspelt": 5 * (1 - hit.similarity),
        "short": hit.similarity < 1 and 5 / max(len(actor.name), 5),
        "later part": not hit.is_first,
        "prominent": actor.prominent,
        "fame": log1p(actor.facts.frequency) / 4,
        "share": actor.facts.frequency / max(sum(own.actor.facts.frequency for own in rivals), 1),
        "dissolved": bool(setting.date) and "" < actor.facts.died[:4] < setting.date[:4],
        "about": log1p(setting.shared_words(actor)) / 3 if actor.facts.about else 0.0,
    }
    peers = [own.actor for own in rivals if own.coverage == hit.coverage and own.actor.prominent]
    if len({peer.facts.country for peer in peers}) > 1:
        # Between the German and the Austrian Grüne, only the country may decide.
        del features[f"by {hit.kind}"]
        features["shared name"] = 1.0
        features["nickname"] = hit.kind == WORD
        features["country among rivals"] = log(setting.odds(actor, peers, home))
        features["shared, country absent"] = setting.country_share(actor) == 0
    elif hit.is_weak or not actor.prominent:
        features |= _where(actor, setting, home)
    return features | _agreement("country", place and place.country, actor.facts.country)


def of_office(reference: Reference, setting: Setting) -> Features:
    """What makes a bare office mean one person, whoever that is."""
    parts = reference.parts
    before = setting.word_before(reference.mention.start).lower()
    before = setting.lexicon.determiners.get(before, "other")
    role = parts.offices[-1].role if parts.offices else "unknown"
    features = {"bias": 1.0, f"after {before}": 1.0, "former": parts.is_former}
    if parts.number == EITHER:
        features |= {"maybe plural": 1.0, f"maybe plural {parts.gender} after {before}": 1.0}
    if role in _GENERAL_ROLES:
        features[role] = 1.0
    features["chair of the house"] = role == "präsident" and before == "address"
    features["specific"] = bool(
        parts.place or parts.parties or any(o.portfolio for o in parts.offices)
    )
    return features


def of_antecedent(
    reference: Reference, other: Reference, steps: int, share: float, setting: Setting
) -> Features:
    """`other` is the person's nearest mention, `steps` people back or, if negative, ahead."""
    person, parts = other.person, reference.parts
    assert person is not None
    first, second = sorted((reference.mention, other.mention))
    gap = setting.text[first.end : min(second.start, first.end + _FAR)]
    apposed = _APPOSED_AFTER if steps < 0 else _APPOSED_BEFORE
    features = {
        "apposed": abs(steps) == 1 and bool(apposed.fullmatch(gap)),
        "same sentence": len(gap) < _FAR and not _SENTENCE_END.search(gap),
        "nearest before": steps == 1,
        "ahead": steps < 0,
        "distance": log1p(second.start - first.end) / 6,
        "share of mentions": share,
    }
    if person.offices:
        features[f"stated office fit {_fit(parts.offices, person.offices)}"] = 1.0
    actor = person.actor or Actor("", "")
    if posts := setting.careers(actor).posts:
        features |= _held(parts.offices, posts, "" if parts.is_former else setting.date)
    gender = person.gender or actor.gender or setting.lexicon.first_names.get(person.name[0], "")
    features |= _agreement("gender", reference.gender, gender)
    features |= _agreement(
        "country", parts.place and parts.place.country, person.country or actor.facts.country
    )
    names = {party.name for party in person.parties} or {t.name for t in actor.facts.parties}
    return features | _parties(reference.parties, names)


def of_holder(
    reference: Reference, post: Post, rivals: int, setting: Setting, home: str
) -> Features:
    """For someone whom the document does not name."""
    actor, parts = post.actor, reference.parts
    features = {
        "dated": bool(setting.date),
        "sole holder": rivals == 1,
        "rivals": log1p(rivals) / 2,
    }
    features |= _agreement("country", parts.place and parts.place.country, actor.facts.country)
    features["party agrees"] = bool(reference.parties)
    if not setting.date and post.term.start and post.term.end:
        features |= _when(actor, (int(post.term.start[:4]), int(post.term.end[:4])), setting)
    return features | _where(actor, setting, home)
