"""Which of a run's actors are likely the same as another."""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from spacy_pubent.actors.actor import without_qualifier
from spacy_pubent.runs.actor_list import RunActor
from spacy_pubent.runs.corrections import Identity
from spacy_pubent.text.mentions import PARTY, PEOPLE
from spacy_pubent.text.spelling import fold, loose, stems

_Key = tuple[str, ...]
_SHORTEST_MISSPELT, _MOST_MISSPELT, _AT_ONCE = 10, 1000, 10_000
_SHORTEST_INITIALS = 3


def likely_duplicates(actors: Sequence[RunActor]) -> dict[Identity, RunActor]:
    """Each actor that seems to be another, with that one. `actors` have the most mentioned first.

    The other is the better name: listed, a person's full name, or else more frequent.
    """
    ranked = sorted(actors, key=lambda a: (not a.identity.actor_id, len(_words(a)) == 1))
    holders: dict[_Key, list[int]] = {}
    for rank, actor in enumerate(ranked):
        for key in _keys(actor):
            holders.setdefault(key, []).append(rank)
    misspelt, found = _misspellings(ranked), dict[Identity, RunActor]()
    for rank, actor in enumerate(ranked):
        near = [other for key in _wanted(actor) for other in holders.get(key, ())[:20]]
        others = (ranked[n] for n in (*near, *misspelt.get(rank, ())) if n < rank)
        if other := next((other for other in others if _may_be_one(actor, other)), None):
            found[actor.identity] = found.get(other.identity, other)
    return found


def _words(actor: RunActor) -> list[str]:
    """A person's names, spelt loosely and without a genitive. Empty for a body."""
    if actor.identity.label not in PEOPLE:
        return []
    return [loose(word).removesuffix("s") for word in _name(actor).split()]


def _name(actor: RunActor) -> str:
    return without_qualifier(actor.identity.actor)


def _keys(actor: RunActor) -> Iterator[_Key]:
    """Under which a lesser name finds this one: also its surname, or its initials."""
    if words := _words(actor):
        yield from (("person", words[0], words[-1]), ("person", words[-1], words[-1]))
        return
    yield "body", "".join(stems(_name(actor)))
    initials = "".join(word[0] for word in _name(actor).split() if word[0].isupper())
    if len(initials) >= _SHORTEST_INITIALS:
        yield "initials", fold(initials)


def _wanted(actor: RunActor) -> Iterator[_Key]:
    """The keys of the names that this one may stand for, such as `Bild` for `Bild-Bericht`."""
    yield next(_keys(actor))
    if actor.identity.label not in PEOPLE:
        name = _name(actor)
        if name.isupper():
            yield "initials", fold(name)
        if len(head := name.rpartition("-")[0]) >= _SHORTEST_INITIALS:
            yield "body", "".join(stems(head))


def _misspellings(ranked: Sequence[RunActor]) -> dict[int, list[int]]:
    """For each long name, those of the most frequent that differ from it in one letter."""
    long = [n for n, actor in enumerate(ranked) if len(_name(actor)) >= _SHORTEST_MISSPELT]
    frequent = sorted(long, key=lambda n: -ranked[n].mentions)[:_MOST_MISSPELT]
    names, found = [fold(_name(actor)) for actor in ranked], dict[int, list[int]]()
    for start in range(0, len(long), _AT_ONCE):
        some = long[start : start + _AT_ONCE]
        sides = ([names[n] for n in side] for side in (some, frequent))
        is_near = cdist(*sides, scorer=OSA.distance, score_cutoff=1) <= 1
        for row, column in zip(*is_near.nonzero(), strict=True):
            found.setdefault(some[row], []).append(frequent[column])
    return found


def _may_be_one(actor: RunActor, other: RunActor) -> bool:
    """Two listed actors are two, except for parties, whose namesakes abroad are easily mistaken."""
    labels = {actor.identity.label, other.identity.label}
    if actor.identity.actor_id:
        return labels == {PARTY} and actor.mentions * 10 <= other.mentions
    if len(labels) > 1 and fold(_name(actor)) != fold(_name(other)):
        return False
    # An unlisted person's country is a guess from the text, and says little.
    fact = "gender" if actor.identity.label in PEOPLE else "country"
    return len({actor.commonest(fact), other.commonest(fact)} - {""}) < 2
