"""Candidates for the name of a person."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.name_index import without_genitive
from spacy_pubent.text.spelling import fold, loose, squash

FULL, HANDLE = "full", "handle"
"""The whole name, as it is or nearly; and an account."""
INITIAL, STRAY = "initial", "stray"
"""The surname after an initial, or after words that are not this person's given names."""
SURNAME, GIVEN, COMPOUND = "surname", "given", "compound"
_LEAST_SIMILARITY = 80
_CLOSE = 85
_SHORTEST_FUZZY = 5
_SHORTEST_IN_TAG = 7
_LONGEST_TAG = 40


class NameMatch(NamedTuple):
    actor: Actor
    kind: str
    is_verbatim: bool = True
    """The surname differs at most in case, accents and a genitive."""
    is_alias: bool = False
    similarity: float = 1.0


class _Form(NamedTuple):
    actor: Actor
    words: list[str]
    is_alias: bool


def surname_keys(word: str) -> tuple[str, ...]:
    """A word may be a surname as it stands, or one in the genitive."""
    stem = without_genitive(word)
    return (loose(word), loose(stem)) if stem != word and stem else (loose(word),)


def similarity(written: str, known: str) -> float:
    """How alike two names are if one may be the other misspelt, else 0. `Weller` is not `Weber`."""
    one, other = loose(written), loose(known)
    if one[:1] != other[:1]:
        return 0.0
    is_a_slip = len(known) >= _SHORTEST_FUZZY and OSA.distance(fold(written), fold(known)) <= 1
    score = fuzz.ratio(one, other)
    return max(score, _LEAST_SIMILARITY) / 100 if is_a_slip or score >= _CLOSE else 0.0


class PersonIndex:
    def __init__(self, actors: Iterable[Actor]) -> None:
        self._by_surname: dict[str, list[_Form]] = defaultdict(list)
        self._by_given: dict[str, list[_Form]] = defaultdict(list)
        self._handles: dict[str, list[Actor]] = defaultdict(list)
        for actor in actors:
            for number, written in enumerate(actor.forms):
                if written.startswith("@"):
                    self._handles[written[1:].lower()].append(actor)
                elif words := written.split():
                    form = _Form(actor, words, number > 0)
                    self._by_surname[loose(words[-1])].append(form)
                    if words[1:]:
                        self._by_given[loose(words[0])].append(form)

    @cached_property
    def _well_known(self) -> list[str]:
        return [k for k, forms in self._by_surname.items() if any(f.actor.prominent for f in forms)]

    @cached_property
    def _squashed(self) -> dict[str, list[Actor]]:
        names = defaultdict(list)
        for form in (form for forms in self._by_given.values() for form in forms):
            names["".join(map(loose, form.words))].append(form.actor)
        return names

    def is_surname(self, word: str) -> bool:
        forms = (form for key in surname_keys(word) for form in self._by_surname.get(key, ()))
        return any(form.words[-1] in (word, without_genitive(word)) for form in forms)

    def find(self, name: tuple[str, ...], tag: str = "") -> list[NameMatch]:
        """The people whom this may mean, each by the form that fits best."""
        matches = list(self._by_tag(tag)) if tag else []
        if name and not matches:
            matches = list(self._by_name(name))
            if len(name) == 1:
                matches += self._by_one_word(name[0], bool(matches))
            if not any(m.is_verbatim and m.kind not in (STRAY, GIVEN) for m in matches):
                matches += self._misspelt(name)
        if any(match.kind == FULL for match in matches):
            matches = [match for match in matches if match.kind == FULL]
        best: dict[int, NameMatch] = {}
        for match in sorted(matches, key=lambda m: (-m.similarity, -m.is_verbatim, m.is_alias)):
            best.setdefault(id(match.actor), match)
        return list(best.values())

    def _by_tag(self, tag: str) -> Iterator[NameMatch]:
        if actors := self._handles.get(tag.lower()):
            yield from (NameMatch(actor, HANDLE) for actor in actors)
            return
        word = squash(tag)[:_LONGEST_TAG]
        for size in range(len(word), _SHORTEST_IN_TAG - 1, -1):
            for part in (word[:size], word[-size:]):
                if actors := self._squashed.get(loose(part)):
                    yield from (NameMatch(actor, FULL, size == len(word)) for actor in actors)
                    return

    def _by_name(self, name: tuple[str, ...]) -> Iterator[NameMatch]:
        *before, surname = name
        given = [word for word in before if not word.islower()]
        spellings = (fold(surname), fold(without_genitive(surname)))
        for form in (f for key in surname_keys(surname) for f in self._by_surname.get(key, ())):
            kind, likeness = _given_names(given, form.words[:-1])
            is_verbatim = fold(form.words[-1]) in spellings
            if kind == STRAY and not (is_verbatim and form.actor.prominent):
                continue
            if not form.words[1:] and not given and is_verbatim:  # Such as AKK.
                kind = FULL
            yield NameMatch(form.actor, kind, is_verbatim, form.is_alias, likeness)

    def _misspelt(self, name: tuple[str, ...]) -> Iterator[NameMatch]:
        key = loose(name[-1])
        for form in self._by_given.get(loose(name[0]), ()) if name[1:] else ():
            # The text may also leave out the second of two surnames, or add one.
            parts = (part for word in form.words[1:] for part in (word, *word.split("-")))
            likeness = max((similarity(name[-1], part) for part in parts), default=0)
            has_more = loose(form.words[-1]) in map(loose, name[1:-1])
            if likeness or has_more:
                yield NameMatch(form.actor, FULL, False, form.is_alias, min(likeness or 1, 0.9))
        if not name[1:] and len(key) >= _SHORTEST_FUZZY:
            for other, score, _ in process.extract(
                key, self._well_known, scorer=fuzz.ratio, score_cutoff=_LEAST_SIMILARITY, limit=3
            ):
                forms = (form for form in self._by_surname[other] if form.actor.prominent)
                yield from (
                    NameMatch(f.actor, SURNAME, False, f.is_alias, score / 100) for f in forms
                )

    def _by_one_word(self, word: str, is_surname: bool) -> Iterator[NameMatch]:
        for form in (f for key in surname_keys(word) for f in self._by_given.get(key, ())):
            if form.actor.prominent and not form.is_alias and fold(form.words[0]) in fold(word):
                yield NameMatch(form.actor, GIVEN)
        parts = word.split("-")
        heads = ("-".join(parts[:2]), *parts) if parts[1:] and not is_surname else ()
        for head in heads:
            forms = self._by_surname.get(loose(head), ())
            if found := [f for f in forms if f.actor.prominent and fold(f.words[-1]) == fold(head)]:
                yield from (NameMatch(form.actor, COMPOUND, True, form.is_alias) for form in found)
                return


def _given_names(written: list[str], known: list[str]) -> tuple[str, float]:
    if not written:
        return SURNAME, 1.0
    keys = [loose(word) for word in known if not word.islower()] or [""]
    given = [loose(word) for word in written]
    if keys[0] in given or "".join(given) == "".join(keys):
        return FULL, 1.0
    if len(written[0]) == 1 or written[0].isupper() and len(written[0]) <= len(known) + 1:
        return INITIAL if known and fold(known[0])[0] == fold(written[0])[0] else STRAY, 1.0
    if given[0] in keys:  # "Rodríguez Zapatero", "Van der Bellen"
        return SURNAME, 1.0
    is_short_form = keys[0].startswith(given[0]) or keys[0][2:] and given[0].startswith(keys[0])
    # "Olaf" for "Hans-Olaf"
    is_short_form = is_short_form or written[0] in "".join(known[:1]).split("-")
    likeness = 0.9 if is_short_form else similarity(written[0], (known or [""])[0])
    return (FULL, likeness) if likeness else (STRAY, 1.0)
