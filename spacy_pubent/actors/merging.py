"""One actor for each real person or body, from lists that share no ids."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from spacy_pubent.actors.actor import Actor, without_qualifier
from spacy_pubent.actors.facts import Facts, Term
from spacy_pubent.actors.parties import KnownParties
from spacy_pubent.text.mentions import JOURNALIST, PARTY, PEOPLE, POLITICIAN
from spacy_pubent.text.spelling import fold, slug

_YEARS_BRIDGED = 2
_OLDEST_IN_OFFICE = 85


def with_ids(actors: Iterable[Actor]) -> list[Actor]:
    """Give each actor that lacks one an id, made of its class and name.

    Of namesakes, the first keeps the plain name. Later lists thus never change an earlier id.
    """
    actors = list(actors)
    taken = {actor.facts.id for actor in actors}
    for position, actor in enumerate(actors):
        if not actor.facts.id:
            labels = (POLITICIAN, JOURNALIST) if actor.label in PEOPLE else (actor.label,)
            name = next(
                n for n in _names(actor) if taken.isdisjoint(_id(label, n) for label in labels)
            )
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
        yield actor.name + (" (Journalistin)" if actor.gender == "f" else " (Journalist)")
    additions = [facts.born[:4], *(term.name for term in facts.parties[:1]), facts.country]
    for addition in filter(None, additions if actor.label in PEOPLE else additions[-1:]):
        yield f"{actor.name} ({without_qualifier(addition)})"
    yield from (f"{actor.name} ({number})" for number in count(2))


def merged(known: Sequence[Actor], listed: Iterable[Actor], doubtful: bool = False) -> list[Actor]:
    """Join each listed actor to the known one that it is most like, or else add it.

    A row of a `doubtful` list that shares a name with known actors is left out, unless one of
    them has all its parties.
    """
    actors, parties = list(known), KnownParties(known)
    by_key: dict[tuple[str, str], dict[int, None]] = defaultdict(dict)
    for position, actor in enumerate(actors):
        for key in _keys(actor):
            by_key[key][position] = None
    for actor in listed:
        # Wikidata's parties are all real; the Bundestag also has groups such as "Fraktionslos".
        actor = parties.renamed(actor, keep_unknown="wikidata" in _sources(actor.facts))
        if actor.label == PARTY and not actor.facts.keys:
            actor = parties.as_national(actor)
        keys = _keys(actor)
        near = list(dict.fromkeys(p for key in keys for p in by_key.get(key, ())))
        may_be_new = not doubtful or all(p >= len(known) for p in near)
        if not may_be_new:
            near = [p for p in near if parties.of(actor) <= parties.of(actors[p])]
        likeness = {p: _likeness(actors[p], actor, parties) for p in near}
        best = max(near, key=likeness.__getitem__, default=None)
        if best is not None and likeness[best]:
            actors[best] = _joined(actors[best], actor)
        elif may_be_new:
            best = len(actors)
            actors.append(replace(actor, facts=_bridged(actor.facts)))
        else:
            continue
        for key in keys:
            by_key[key][best] = None
    return actors


def _keys(actor: Actor) -> list[tuple[str, str]]:
    """The names and ids of which two rows must share one to be compared."""
    forms = (*actor.forms, *actor.facts.keys, actor.facts.wikidata)
    return [(actor.label, fold(form)) for form in forms if form]


def _sources(facts: Facts) -> set[str]:
    return {key.partition(":")[0] for key in facts.keys}


def _likeness(known: Actor, other: Actor, parties: KnownParties) -> int:
    """Score how surely the two are one actor: 0 if they cannot be, more for each shared thing."""
    old, new = known.facts, other.facts
    if set(old.keys) & set(new.keys) or old.wikidata and old.wikidata == new.wikidata:
        return 100
    if _sources(old) & _sources(new) or old.wikidata and new.wikidata:
        return 0
    if old.country and new.country and old.country != new.country and known.label != JOURNALIST:
        return 0
    old_forms, new_forms = ({*map(fold, actor.forms)} for actor in (known, other))
    old_name, new_name = (fold(actor.forms[0]) for actor in (known, other))
    has_handle = any(form[0] == "@" for form in old_forms & new_forms)
    if known.label not in PEOPLE:
        # Party Facts is tied to the starter by its ids; a local paper may share a group's handle.
        return (new_name in old_forms) * (1 + (old_name == new_name))
    old_parties, new_parties = parties.of(known), parties.of(other)
    has_party, has_seat = old_parties & new_parties, _seats(old) & _seats(new)
    is_other_party = old_parties and new_parties and not has_party
    if old.born and new.born:
        years_apart = abs(int(old.born[:4]) - int(new.born[:4]))
        is_same = years_apart <= 1 if old_name == new_name else not (years_apart or is_other_party)
        return 50 if is_same else 0
    for year in (int(term.start[:4]) for term in new.offices[:1] if term.start):
        if old.died and int(old.died[:4]) < year:
            return 0
        if old.born and year - int(old.born[:4]) > _OLDEST_IN_OFFICE:
            return 0
    if is_other_party and not (has_handle or has_seat):
        return 0
    is_named_alike = old_name in new_forms or new_name in old_forms
    evidence = (
        1 + (old_name == new_name) + 3 * bool(has_party) + 2 * bool(has_seat) + 6 * has_handle
    )
    return evidence if is_named_alike or has_handle and has_party else 0


def _seats(facts: Facts) -> set[tuple[str, str]]:
    """The parliaments with each year of a seat there, and the years shortly before."""
    places = {"Bundestag" if about.startswith("Bundestag") else about for about in facts.about}
    last = max((term.end[:4] for term in facts.offices if term.end), default="")
    return {(place, str(int(last) - n)) for place in places for n in range(4)} if last else set()


def _joined(known: Actor, other: Actor) -> Actor:
    """What is known stays; the other adds names, terms, and facts that were missing."""
    facts = Facts._make(
        tuple(dict.fromkeys(old + new))
        if isinstance(old, tuple) and isinstance(new, tuple)
        else old or new
        for old, new in zip(known.facts, other.facts, strict=True)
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


def overridden(
    known: Sequence[Actor], rows: Sequence[Actor], path: Path, home: str, faults: list[str]
) -> list[Actor]:
    """A row corrects the actor with its id, or else class and name. Empty cells change nothing."""
    actors = {actor.facts.id: actor for actor in known}
    listed, parties = KnownParties(known), KnownParties([*rows, *known])
    for row in rows:
        if row.label == PARTY and not row.facts.id and row.name in listed:
            row = replace(row, name=listed.name_of(row.name, row.facts.country or home))
        key = row.facts.id or _id(row.label, row.name)
        old = actors.get(key, Actor(row.name, row.label))
        country = row.facts.country or old.facts.country or home
        terms = (t._replace(name=parties.name_of(t.name, country)) for t in row.facts.parties)
        row = replace(row, facts=row.facts._replace(parties=tuple(terms)))
        if (
            old.facts.born
            and row.facts.born[:4] not in ("", old.facts.born[:4])
            and not row.facts.id
        ):
            faults.append(
                f"{path}: {row.name} is known as born in {old.facts.born[:4]}. To correct that, "
                f"put {key} in the column 'id'. Name a namesake '{row.name} (ADDITION)'."
            )
        facts = Facts._make(new or kept for kept, new in zip(old.facts, row.facts, strict=True))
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
