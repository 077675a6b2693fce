"""Which party, authority or outlet is meant: a listed one, or the one of the story's place."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import log1p
from statistics import mode
from typing import NamedTuple

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.body_index import WORD, Hit
from spacy_pubent.actors.facts import Facts
from spacy_pubent.linking.body_parser import BodyName, BodyParser
from spacy_pubent.linking.clues import ABSENT
from spacy_pubent.linking.context import Context
from spacy_pubent.linking.inference import infer_country
from spacy_pubent.linking.lexicon import NATION_OR_STATE
from spacy_pubent.linking.places import NATION, STATE, TOWN, UNION
from spacy_pubent.linking.ranker import BODY, REGION, Features, Option, Ranking, prefixed
from spacy_pubent.text.dates import not_after
from spacy_pubent.text.mentions import LABELS, MEDIA, PARTY, Mention

Wording = tuple[str, str]
"""The words and the class that some mentions of a body share."""
Wordings = dict[Wording, list[Mention]]

_MOST_CANDIDATES = 12
_LEAST_FOR_A_TOWN = 0.8
_CAPITALS = ("Berlin", "Wien", "Bern")
_ACRONYM = re.compile(r"[A-ZÄÖÜ]\w?[A-ZÄÖÜ]")
_ABBREVIATED = re.compile(r"[\"“«»]? \(")


class Body(NamedTuple):
    actor: Actor | None
    candidates: Ranking[Actor]


def link_bodies(wordings: Wordings, parser: BodyParser, context: Context) -> dict[Wording, Body]:
    names = {wording: parser.read(*wording) for wording in wordings}
    bodies = {key: _link(names[key], wordings[key], parser, context) for key in wordings}
    for short, long in _short_forms(wordings, context.text):
        actor, full = bodies[short].actor, bodies[long].actor
        if group := _european_group(names[short], full):
            bodies[short] = bodies[short]._replace(actor=group)
        # The "SPD" after a Czech party's long name is not the German one.
        elif full and not (
            actor
            and actor.facts.id
            and full.facts.country in ("", context.home, actor.facts.country)
        ):
            bodies[short] = bodies[long]
    for wording, written in names.items():
        if written.kind and not written.place:
            bodies[wording] = _named_in_full(wording, names, bodies)
    return bodies


def _short_forms(wordings: Wordings, text: str) -> Iterator[tuple[Wording, Wording]]:
    """`SWP` with its long form in `Südwest Presse (SWP)`, and `SWP-Bericht` with `SWP`."""
    placed = sorted((mention, key) for key, mentions in wordings.items() for mention in mentions)
    for (first, long), (second, short) in pairwise(placed):
        is_bracketed = _ABBREVIATED.fullmatch(text, first.end, second.start)
        if is_bracketed and _has_acronym(short[0]) and " " not in short[0] and long[1] == short[1]:
            yield short, long
    for written, label in wordings:
        if (whole := (written.rpartition("-")[0], label)) in wordings:
            yield (written, label), whole


def _european_group(short: BodyName, full: Actor | None) -> Actor | None:
    """The `EKR` of `PiS (EKR)`, unless the party has these letters as a name of its own."""
    named = [hit.actor for hit in short.hits if hit.is_exact]
    groups = (actor for actor in named if actor.label == PARTY and actor.facts.country == UNION)
    return None if full in named else next(groups, None)


def _has_acronym(name: str) -> bool:
    return bool(_ACRONYM.search(name))


def _named_in_full(
    bare: Wording, names: dict[Wording, BodyName], bodies: dict[Wording, Body]
) -> Body:
    """A bare `Polizei` is the `Kölner Polizei`, if the text names no other police."""
    kind, found = names[bare].kind, {}
    for wording, written in names.items():
        actor = bodies[wording].actor
        if written.kind == kind and not written.place or not actor:
            continue
        if written.kind == kind or written.name.startswith(kind + " "):
            found[actor.name] = bodies[wording]
        elif actor == bodies[bare].actor:
            return bodies[bare]
    if len(found) == 1:
        [full], guess = found.values(), bodies[bare].actor
        if not guess or full.actor and guess.facts.country in ("", full.actor.facts.country):
            return full
    return bodies[bare]


def _link(
    written: BodyName, mentions: Sequence[Mention], parser: BodyParser, context: Context
) -> Body:
    """The actor of all the mentions with this wording. An unlisted one has only a country."""
    label = mentions[0].label
    hits = _possible(written, mentions, context)
    namesakes = [h for h in hits if h.coverage == h.similarity == 1 and h.actor.prominent]
    stated = context.nation_before(mentions[0].start) if label in LABELS else ""
    if stated and stated != UNION:
        hits = [hit for hit in hits if hit.actor.facts.country in ("", stated)]
    elif label == PARTY and (stated := _country_of_foreign_party(written, mentions, context)):
        hits = [hit for hit in hits if hit.actor.facts.country != context.home]
    ranking = context.rank(BODY, mentions[0], _options(hits, written, mentions, context))
    if actor := context.accepted(ranking):
        return Body(actor, ranking)
    country = stated or (_country(written, mentions, context) if label in LABELS else "")
    if written.kind and country:
        return Body(_of_the_place(written, country, mentions, parser, context), ranking)
    there = [hit for hit in namesakes if hit.actor.facts.country == country]
    if not there and country in ("", context.home) and label in LABELS and written.is_proper:
        # The bodies at home are listed, so "ÖVP" or "Europol" is no unknown German one.
        there = [hit for hit in namesakes if not hit.is_weak]
    if len(there) == 1 and label in LABELS:
        return Body(there[0].actor, ranking)
    # Under the name of a listed body, an unlisted one would be counted with it.
    name = written.name if not namesakes else f"{written.name} ({country})" if country else ""
    return Body(Actor(name, label, facts=Facts(country=country)) if name else None, ranking)


def _country_of_foreign_party(
    written: BodyName, mentions: Sequence[Mention], context: Context
) -> str:
    """Where a `Linkspartei` is, if its members are foreigners or the story is all abroad."""
    if written.place or _has_acronym(written.name):
        return ""
    wording = context.text[mentions[0].start : mentions[0].end]
    members = context.countries_of_members[wording]
    country = mode(members) if members else context.foreign_story
    # In a story from home, one foreign member says nothing about the other mentions.
    if context.home in context.countries_of_actors and 2 * members.count(country) <= len(mentions):
        return ""
    return "" if country == context.home else country


def _possible(written: BodyName, mentions: Sequence[Mention], context: Context) -> list[Hit]:
    """The candidates that the date and the wording allow, the well-known first."""
    hits = [hit for hit in written.hits if not_after(hit.actor.facts.born, context.date)]
    # A nickname such as "Union" for the CSU yields to a name in the same country.
    named = {
        h.actor.facts.country
        for h in hits
        if h.kind != WORD and h.coverage == 1 and h.actor.prominent
    }
    hits = [hit for hit in hits if hit.kind != WORD or hit.actor.facts.country not in named]
    if written.kind:
        is_of_states = written.scope.level == STATE and not written.place
        hits = [h for h in hits if h.coverage == 1 and not (h.is_weak or is_of_states)]
    if mentions[0].label == MEDIA:  # "Time" is not the "Times".
        hits = [hit for hit in hits if hit.is_exact] or hits
    if mentions[0].label == PARTY and not all(hit.is_verbatim for hit in hits):
        # A name that is only like a foreign party's needs some other sign of that country.
        shares = context.countries.shares(mentions, (hit.actor.facts.country for hit in hits))
        absent = {country for country in shares if ABSENT in shares[country]} - {context.home}
        hits = [hit for hit in hits if hit.is_verbatim or hit.actor.facts.country not in absent]
    return sorted(hits, key=lambda hit: not hit.actor.prominent)[:_MOST_CANDIDATES]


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
        features["first part, at home"] = (
            hit.coverage < 1 and hit.is_first and country == context.home and hit.actor.prominent
        )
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
                place["proper name"] = written.is_proper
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
    traits["proper name"] = written.is_proper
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
    kind, known = context.lexicon.synonyms.get(written.kind, written.kind), None
    if region or may_be_national:
        where = region or country
        known = parser.known(written.kind, where) or parser.known(kind, where)
    name = f"{kind} {region}" if region else f"{kind} ({country})"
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
