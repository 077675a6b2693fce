"""Which party, authority or outlet is meant: a listed one, or the one of the story's place."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import log1p
from typing import NamedTuple

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.body_index import WORD, Hit
from spacy_pubent.actors.facts import Facts
from spacy_pubent.linking.body_parser import BodyName, BodyParser
from spacy_pubent.linking.context import Context
from spacy_pubent.linking.inference import infer_country
from spacy_pubent.linking.lexicon import NATION_OR_STATE
from spacy_pubent.linking.places import NATION, STATE, TOWN
from spacy_pubent.linking.ranker import BODY, REGION, Features, Option, Ranking, prefixed
from spacy_pubent.text.dates import not_after
from spacy_pubent.text.mentions import LABELS, MEDIA, PARTY, Mention

Wordings = dict[tuple[str, str], list[Mention]]
"""The mentions of bodies, by their wording and class."""

_MOST_CANDIDATES = 12
_LEAST_FOR_A_TOWN = 0.65
_CAPITALS = ("Berlin", "Wien", "Bern")
_ABBREVIATED = re.compile(r"[\"“«»]? \(")


class Body(NamedTuple):
    actor: Actor | None
    candidates: Ranking[Actor]


def link_bodies(wordings: Wordings, parser: BodyParser, context: Context) -> dict[Mention, Body]:
    bodies: dict[Mention, Body] = {}
    for wording, mentions in wordings.items():
        bodies |= dict.fromkeys(mentions, _link(parser.read(*wording), mentions, parser, context))
    _join_short_forms(bodies, wordings, context.text)
    return bodies


def _join_short_forms(bodies: dict[Mention, Body], wordings: Wordings, text: str) -> None:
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


def _link(
    written: BodyName, mentions: Sequence[Mention], parser: BodyParser, context: Context
) -> Body:
    """The actor of all the mentions with this wording. An unlisted one has only a country."""
    hits = [hit for hit in written.hits if not_after(hit.actor.facts.born, context.date)]
    # A nickname such as "Union" for the CSU yields to a name in the same country.
    named = {
        h.actor.facts.country
        for h in hits
        if h.kind != WORD and h.coverage == 1 and h.actor.prominent
    }
    hits = [hit for hit in hits if hit.kind != WORD or hit.actor.facts.country not in named]
    hits = sorted(hits, key=lambda hit: not hit.actor.prominent)[:_MOST_CANDIDATES]
    if written.kind:
        is_of_states = written.scope.level == STATE and not written.place
        hits = [h for h in hits if h.coverage == 1 and not (h.is_weak or is_of_states)]
    ranking = context.rank(BODY, mentions[0], _options(hits, written, mentions, context))
    if actor := context.accepted(ranking):
        return Body(actor, ranking)
    label = mentions[0].label
    country = _country(written, mentions, context) if label in LABELS else ""
    if written.kind and country:
        return Body(_of_the_place(written, country, mentions, parser, context), ranking)
    namesakes = [h.actor for h in hits if h.coverage == h.similarity == 1 and h.actor.prominent]
    there = [actor for actor in namesakes if actor.facts.country == country]
    if not there and label == PARTY and country == context.home and written.name.isupper():
        there = namesakes  # The parties at home are listed, so "ÖVP" is no unknown German one.
    if country and len(there) == 1:
        return Body(there[0], ranking)
    # Under the name of a listed body, an unlisted one would be counted with it.
    name = written.name if not namesakes else f"{written.name} ({country})" if country else ""
    return Body(Actor(name, label, facts=Facts(country=country)) if name else None, ranking)


def _options(
    hits: list[Hit], written: BodyName, mentions: Sequence[Mention], context: Context
) -> list[Option[Actor]]:
    countries = {hit.actor.facts.country for hit in hits}
    is_doubtful = countries != {context.home} or written.kind or any(hit.is_weak for hit in hits)
    where = context.countries.around(mentions, countries) if is_doubtful and any(countries) else {}
    options = []
    for hit in hits:
        features = _of_hit(hit, hits, context)
        features["in a compound"] = hit.coverage < 1 and hit.is_first and " " not in written.name
        country = hit.actor.facts.country
        peers = {
            h.actor.facts.country for h in hits if h.coverage == hit.coverage and h.actor.prominent
        }
        if written.place and hit.coverage < 1 or written.place and len(peers) == 1:
            features["country agrees"] = written.place.country == country
        elif where and country:
            place = where[country] | {"bias": 1.0}
            place |= prefixed("home", place) if country == context.home else {}
            if hit.actor.label == PARTY:  # "Union" and "Republikaner" mostly mean one of theirs.
                features[f"party {hit.actor.name}"] = hit.coverage == 1
            if len(peers) > 1:  # Between the German and the Austrian Grüne, the country decides.
                del features[f"by {hit.kind}"]
                features |= prefixed("shared", place | {"by word": hit.kind == WORD})
            elif hit.is_weak or written.kind and written.scope.level != NATION:
                features |= prefixed(f"common word, {hit.actor.label}", place)
            elif country != context.home:
                features |= prefixed(f"abroad, {hit.actor.label}", place)
        options.append(Option(hit.actor, features))
    return options


def _of_hit(hit: Hit, rivals: list[Hit], context: Context) -> Features:
    actor, facts = hit.actor, hit.actor.facts
    return {
        "bias": 1.0,
        actor.label: 1.0,
        f"by {hit.kind}": 1.0,
        "verbatim": hit.is_verbatim,
        "uncovered": 1 - hit.coverage,
        "partial": hit.coverage < 1,
        f"part of {actor.label}": hit.coverage < 1,
        "weak part": hit.is_weak and hit.coverage < 1,
        "inexact": hit.similarity < 1,
        "misspelt": 5 * (1 - hit.similarity),
        "short": hit.similarity < 1 and 5 / max(len(actor.name), 5),
        "later part": not hit.is_first,
        "prominent": actor.prominent,
        "fame": log1p(facts.frequency) / 4,
        "members": log1p(context.careers.members[actor.name]) / 3,
        "share": facts.frequency / max(sum(rival.actor.facts.frequency for rival in rivals), 1),
        "dissolved": bool(context.date) and "" < facts.died[:4] < context.date[:4],
        "about": log1p(context.shared_words(actor)) / 3 if facts.about else 0.0,
    }


def _country(written: BodyName, mentions: Sequence[Mention], context: Context) -> str:
    place, label = written.place, mentions[0].label
    if place and place.country and label != MEDIA:
        return place.country
    is_usual_at_home = context.home in (written.scope.countries or [context.home])
    if written.kind and is_usual_at_home and not context.countries.frequent:
        return context.home
    hints = {
        "word": written.scope.countries,
        "place in the name": (place.country,) if place else (),
        "namesake": tuple(hit.actor.facts.country for hit in written.hits if hit.actor.prominent),
    }
    traits = {f"level {written.scope.level}": 1.0, "common word": bool(written.kind)}
    return infer_country(mentions, context, dict(hints), traits)


def _of_the_place(
    written: BodyName,
    country: str,
    mentions: Sequence[Mention],
    parser: BodyParser,
    context: Context,
) -> Actor:
    """The body of this kind in the mention's or the story's place: `Landtag Bayern`."""
    place, level = written.place, written.scope.level
    region, may_be_national = "", level not in (STATE, TOWN)
    if place and place.kind != NATION and level != NATION:
        region = place.state if level in (STATE, NATION_OR_STATE) else place.name
    elif not place and level and level != NATION:
        ranking = _rank_regions(level, written.kind, country, mentions, context)
        region = context.accepted(ranking, _LEAST_FOR_A_TOWN if level == TOWN else 0) or ""
        may_be_national &= sum(chance for _, chance in ranking) < context.threshold
    known = parser.known(written.kind, region or country) if region or may_be_national else None
    name = f"{written.kind} {region}" if region else f"{written.kind} ({country})"
    return known or Actor(name, mentions[0].label, facts=Facts(country=country))


def _rank_regions(
    level: str, kind: str, country: str, mentions: Sequence[Mention], context: Context
) -> Ranking[str]:
    options = []
    for name, features in context.regions(country).around(mentions).items():
        region = context.lexicon.places.get(name)
        if region and (region.kind == STATE or level == TOWN):
            features |= {
                "bias": 1.0,
                region.kind: 1.0,
                "capital": name in _CAPITALS,
            }
            features |= {"abroad": country != context.home} | context.levels
            options.append(Option(name, features | prefixed(level, features) | {kind: 1.0}))
    return context.rank(REGION, mentions[0], options)
