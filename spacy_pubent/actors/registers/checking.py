"""Comparing the starter's people with a register's: how many it has, and where the two differ."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.facts import Term
from spacy_pubent.actors.merging import merged
from spacy_pubent.actors.parties import KnownParties
from spacy_pubent.text.mentions import POLITICIAN
from spacy_pubent.text.spelling import fold

FACTS = BORN, GENDER, WIKIDATA, PARTY = "birth year", "gender", "Wikidata id", "party"
_YEARS_APART = 5


@dataclass
class StarterCheck:
    listed: int = 0
    """The politicians in the register."""
    known: int = 0
    """Those of them whom the starter has."""
    compared: Counter[str] = field(default_factory=Counter)
    differences: list[tuple[str, str, str, str]] = field(default_factory=list)
    """The person and the fact, with the starter's value and the register's."""


def compare(starter: Sequence[Actor], rows: Iterable[Actor]) -> StarterCheck:
    """Compare the facts that both have. Names are paired more loosely than when merging."""
    parties = KnownParties(starter)
    by_name = defaultdict(list)
    for actor in starter:
        for form in actor.forms if actor.label == POLITICIAN else ():
            by_name[fold(form), actor.facts.country].append(actor)
    bodies = [actor for actor in starter if actor.label != POLITICIAN]
    people = merged(bodies, (row for row in rows if row.label == POLITICIAN))[len(bodies) :]
    comparison = StarterCheck(listed=len(people))
    for listed in people:
        near = (a for form in listed.forms for a in by_name[fold(form), listed.facts.country])
        if known := next((a for a in near if _may_be(a, listed, parties)), None):
            comparison.known += 1
            for fact, ours, theirs in _values(known, listed, parties):
                if ours and theirs:
                    comparison.compared[fact] += 1
                    if ours != theirs:
                        comparison.differences.append((known.name, fact, ours, theirs))
    return comparison


def _may_be(known: Actor, listed: Actor, parties: KnownParties) -> bool:
    """Tell a namesake from the same person with one wrong fact."""
    if known.facts.born and listed.facts.born:
        apart = abs(int(known.facts.born[:4]) - int(listed.facts.born[:4]))
        if apart == 0 or apart > _YEARS_APART:
            return apart == 0
    if any(known.facts.died and known.facts.died < term.start for term in listed.facts.offices):
        return False
    ours, theirs = parties.of(known), parties.of(listed)
    return bool(ours & theirs) or not (ours and theirs)


def _values(known: Actor, listed: Actor, parties: KnownParties) -> Iterator[tuple[str, str, str]]:
    yield BORN, known.facts.born[:4], listed.facts.born[:4]
    yield GENDER, known.gender, listed.gender
    yield WIKIDATA, known.facts.wikidata, listed.facts.wikidata
    # The starter agrees if it has each of the register's memberships at some time of its term.
    lacking = [
        term
        for term in listed.facts.parties
        if not any(
            term.overlaps(ours) and parties.latest(term.name) == parties.latest(ours.name)
            for ours in known.facts.parties
        )
    ]
    if listed.facts.parties:
        ours = _written(known.facts.parties)
        yield PARTY, ours, _written(lacking) or ours


def _written(terms: Iterable[Term]) -> str:
    return ", ".join(f"{term.name} {term.start}..{term.end}" for term in terms)
