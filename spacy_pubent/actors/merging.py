"""One actor for each real person or body, from lists that share no ids."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from spacy_pubent.actors.actor import Actor, without_qualifier
from spacy_pubent.actors.body_index import WORD, BodyIndex
from spacy_pubent.actors.facts import Facts, Term
from spacy_pubent.errors import PubentError
from spacy_pubent.text.mentions import JOURNALIST, PARTY, PEOPLE, POLITICIAN
from spacy_pubent.text.spelling import fold, slug

_YEARS_BRIDGED = 2
_OLDEST_IN_OFFICE = 85


def with_ids(actors: Iterable[Actor]) -> list[Actor]:
    """An id is the class and the name, so it does not depend on the order or number of actors.

    Of namesakes, the first keeps the plain name. Later lists thus never change an earlier id.
    """
    actors = list(actors)
    taken = {actor.facts.id for actor in actors}
    for position, actor in enumerate(actors):
        if not actor.facts.id:
            labels = (POLITICIAN, JOURNALIST) if actor.label in PEOPLE else (actor.label,)
            name = next(n for n in _names(actor) if taken.isdisjoint(_id(own, n) for own in labels))
            facts = actor.facts._replace(id=_id(actor.label, name))
            taken.add(facts.id)
            actors[position] = replace(actor, name=name, facts=facts)
    return actors


def _id(label: str, name: str) -> str:
    return f"{label.lower()}/{slug(name)}"


def _names(actor: Actor) -> Iterable[str]:
    facts = actor.facts
    yield actor.name
    if actor.label == JOURNALIST:
        yield f"{actor.name} (Journalist{'in' * (actor.gender == 'f')})"
    additions = [facts.born[:4], *(term.name for term in facts.parties[:1]), facts.country]
    for addition in filter(None, additions if actor.label in PEOPLE else additions[-1:]):
        yield f"{actor.name} ({without_qualifier(addition)})"
    yield from (f"{actor.name} ({number})" for number in count(2))


class _Parties:
    """Tells which known party a list means by `B90/GRÜNE` or `Fraktion der Freien ...`."""

    def __init__(self, actors: Iterable[Actor]) -> None:
        self._index = BodyIndex(a for a in actors if a.label == PARTY and a.prominent)
        self._found: dict[tuple[str, str], Actor | None] = {}

    def find(self, name: str, country: str, whole: bool = False) -> Actor | None:
        found = (
            hit.actor
            for hit in sorted(
                self._index.find(name, PARTY, fuzzy=False), key=lambda hit: -hit.coverage
            )
            if country in ("", hit.actor.facts.country)
            and (hit.coverage == 1 or not (whole or hit.is_weak))
            and (hit.coverage == 1 or hit.kind != WORD)
        )
        return next(found, None)

    def renamed(self, actor: Actor, keep_unknown: bool) -> Actor:
        terms = []
        for term in actor.facts.parties:
            key = term.name, actor.facts.country
            if key not in self._found:
                self._found[key] = self.find(*key, whole=keep_unknown)
            if (party := self._found[key]) or keep_unknown:
                terms.append(term._replace(name=party.name) if party else term)
        return replace(actor, facts=actor.facts._replace(parties=tuple(terms)))


def merged(known: Sequence[Actor], listed: Iterable[Actor]) -> list[Actor]:
    actors, parties = list(known), _Parties(known)
    by_form: dict[tuple[str, str], dict[int, None]] = defaultdict(dict)

    def register(position: int, actor: Actor) -> None:
        for form in (*actor.forms, *actor.facts.keys, actor.facts.wikidata):
            if form:
                by_form[actor.label, fold(form)][position] = None

    for position, actor in enumerate(actors):
        register(position, actor)
    for actor in listed:
        # Wikidata's parties are all real; the other lists also write "parteilos" and the like.
        actor = parties.renamed(actor, keep_unknown="wikidata:" in " ".join(actor.facts.keys))
        if actor.label == PARTY and not actor.facts.keys:
            actor = _as_national_party(actor, parties)
        forms = (*actor.forms, *actor.facts.keys, actor.facts.wikidata)
        near = {p: None for form in forms for p in by_form.get((actor.label, fold(form)), ())}
        likeness = {p: _likeness(actors[p], actor) for p in near}
        best = max(near, key=likeness.__getitem__, default=None)
        if best is not None and likeness[best]:
            actors[best] = _joined(actors[best], actor)
        else:
            best = len(actors)
            actors.append(replace(actor, facts=_bridged(actor.facts)))
        register(best, actor)
    return actors


def _as_national_party(branch: Actor, parties: _Parties) -> Actor:
    """A branch, group or youth wing only adds its names and handles to its party."""
    facts = branch.facts._replace(parties=())
    names = (branch.name, *(term.name for term in branch.facts.parties))
    party = next(filter(None, (parties.find(name, facts.country) for name in names)), None)
    if party is None:
        return replace(branch, facts=facts)
    forms = tuple(form for form in branch.forms if form not in branch.ambiguous)
    return Actor(party.name, PARTY, forms, facts=facts)


def _likeness(known: Actor, other: Actor) -> int:
    """0 if the two cannot be the same, and more for each thing that they share."""
    own, new = known.facts, other.facts
    if set(own.keys) & set(new.keys) or own.wikidata and own.wikidata == new.wikidata:
        return 100
    sources = ({key.partition(":")[0] for key in facts.keys} for facts in (own, new))
    if set.intersection(*sources) or own.wikidata and new.wikidata:
        return 0
    if own.country and new.country and own.country != new.country and known.label != JOURNALIST:
        return 0
    own_forms, new_forms = ({*map(fold, actor.forms)} for actor in (known, other))
    own_name, new_name = (fold(actor.forms[0]) for actor in (known, other))
    has_handle = any(form[0] == "@" for form in own_forms & new_forms)
    if known.label not in PEOPLE:
        # Party Facts is tied to the starter by its ids; a local paper may share a group's handle.
        return (new_name in own_forms) * (1 + (own_name == new_name))
    if own.born and new.born:
        return 50 * (abs(int(own.born[:4]) - int(new.born[:4])) <= (own_name == new_name))
    for year in (int(term.start[:4]) for term in new.offices[:1] if term.start):
        if own.died and int(own.died[:4]) < year:
            return 0
        if own.born and year - int(own.born[:4]) > _OLDEST_IN_OFFICE:
            return 0
    own_parties, new_parties = ({term.name for term in facts.parties} for facts in (own, new))
    has_party, has_seat = own_parties & new_parties, _seats(own) & _seats(new)
    if own_parties and new_parties and not (has_party or has_handle or has_seat):
        return 0
    is_named_alike = own_name in new_forms or new_name in own_forms
    evidence = 1 + (own_name == new_name) + bool(has_party) + 2 * bool(has_seat) + 4 * has_handle
    return evidence if is_named_alike or has_handle and has_party else 0


def _seats(facts: Facts) -> set[tuple[str, str]]:
    """The parliaments with each year of a seat there, and the years shortly before."""
    places = {"Bundestag" if about.startswith("Bundestag") else about for about in facts.about}
    last = max((term.end[:4] for term in facts.offices if term.end), default="")
    return {(place, str(int(last) - n)) for place in places for n in range(4)} if last else set()


def _joined(known: Actor, other: Actor) -> Actor:
    """What is known stays; the other adds names, terms, and facts that were missing."""
    facts = Facts._make(
        tuple(dict.fromkeys(own + new))
        if isinstance(own, tuple) and isinstance(new, tuple)
        else own or new
        for own, new in zip(known.facts, other.facts, strict=True)
    )
    fresh = [form for form in dict.fromkeys(other.forms) if form not in known.forms]
    return replace(
        known,
        aliases=known.aliases + tuple(form for form in fresh if form not in other.ambiguous),
        ambiguous=known.ambiguous + tuple(form for form in fresh if form in other.ambiguous),
        gender=known.gender or other.gender,
        facts=_bridged(facts),
    )


def _bridged(facts: Facts) -> Facts:
    """Join a term to the next of its kind: mandates over an election, and editions of a list."""

    def bridge(terms: tuple[Term, ...]) -> tuple[Term, ...]:
        joined: list[Term] = []
        for term in sorted(terms, key=lambda term: (len(term.start), term)):
            last = joined[-1] if joined else Term("")
            if (
                (last.name, len(last.start)) == (term.name, len(term.start))
                and last.end
                and term.end
            ):
                gap = int(term.start[:4] or 0) - int(last.end[:4])
                if gap <= (_YEARS_BRIDGED if len(term.start) == len("2024") else 0):
                    joined[-1] = last._replace(end=max(last.end, term.end))
                    continue
            joined.append(term)
        return tuple(joined)

    return facts._replace(parties=bridge(facts.parties), offices=bridge(facts.offices))


def overridden(known: Sequence[Actor], rows: Sequence[Actor], path: Path) -> list[Actor]:
    """A row corrects the actor with its id, or else class and name. Empty cells change nothing."""
    actors = {actor.facts.id: actor for actor in known}
    parties = _Parties([*rows, *known])
    for row in rows:
        row = parties.renamed(row, keep_unknown=True)
        key = row.facts.id or _id(row.label, row.name)
        old = actors.get(key, Actor(row.name, row.label))
        if (
            old.facts.born
            and row.facts.born[:4] not in ("", old.facts.born[:4])
            and not row.facts.id
        ):
            raise PubentError(
                f"{path}: {row.name} is known as born in {old.facts.born[:4]}. To correct that, "
                f"put {key} in the column 'id'. Name a namesake '{row.name} (ADDITION)'."
            )
        facts = Facts._make(new or own for own, new in zip(old.facts, row.facts, strict=True))
        former = old.forms[:1] if old.name != row.name else ()
        actors[key] = replace(
            row,
            aliases=tuple(dict.fromkeys(row.aliases + former + old.aliases)),
            ambiguous=tuple(dict.fromkeys(row.ambiguous + old.ambiguous)),
            gender=row.gender or old.gender,
            facts=facts._replace(id=key),
        )
    return _with_party_names(actors.values(), {a.name: actors[a.facts.id].name for a in known})


def _with_party_names(actors: Iterable[Actor], names: dict[str, str]) -> list[Actor]:
    """Members follow a party that was renamed."""
    changed = {old: new for old, new in names.items() if old != new}

    def follow(actor: Actor) -> Actor:
        terms = tuple(t._replace(name=changed.get(t.name, t.name)) for t in actor.facts.parties)
        successor = changed.get(actor.facts.successor, actor.facts.successor)
        return replace(actor, facts=actor.facts._replace(parties=terms, successor=successor))

    return list(map(follow, actors) if changed else actors)
