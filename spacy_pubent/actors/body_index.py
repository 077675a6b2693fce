"""Candidates for a mention of anything but a person."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from spacy_pubent.actors.actor import Actor
from spacy_pubent.text.mentions import AUTHORITY, MEDIA, PARTY
from spacy_pubent.text.spelling import fold, loose, squash, stems

NAME, ALIAS, AMBIGUOUS, WORD = "name", "alias", "ambiguous", "word"
_ACRONYM = re.compile("[A-Z]{2,4}")
_LONGEST_PART = 8
_LEAST_SIMILARITY = 70
_SHORTEST_FUZZY = 5
_SHORTEST_WITH_A_SLIP = 8
_SHORTEST_PREFIX = 3
_MOST_FUZZY = 4


class Hit(NamedTuple):
    actor: Actor
    kind: str
    """Which of the actor's forms matched."""
    is_verbatim: bool
    coverage: float = 1.0
    """The share of the mention that the form covers."""
    similarity: float = 1.0
    is_first: bool = True

    @property
    def is_exact(self) -> bool:
        """Whether the form stands uninflected in the mention, and covers all of it."""
        return self.is_verbatim and self.coverage == 1

    @property
    def is_weak(self) -> bool:
        return self.kind in (AMBIGUOUS, WORD)


class BodyIndex:
    def __init__(self, actors: Iterable[Actor]) -> None:
        self._forms: dict[str, dict[tuple[str, ...], list[tuple[Actor, str, str]]]] = {}
        for actor in actors:
            by_stems = self._forms.setdefault(actor.label, defaultdict(list))
            name, *others = actor.forms
            kinds = dict.fromkeys(actor.facts.words, WORD) | dict.fromkeys(others, ALIAS)
            kinds |= {name: NAME} | dict.fromkeys(actor.ambiguous, AMBIGUOUS)
            for form, kind in kinds.items():
                by_stems[stems(form)].append((actor, kind, form))

    @cached_property
    def _joined(self) -> dict[str, dict[str, tuple[str, ...]]]:
        return {
            label: {loose("".join(key)): key for key in keys} for label, keys in self._forms.items()
        }

    @cached_property
    def _choices(self) -> dict[str, list[str]]:
        return {label: list(joined) for label, joined in self._joined.items()}

    def find(self, text: str, label: str, fuzzy: bool = True) -> list[Hit]:
        """The actors of this class that the text names, each by the form that fits best."""
        if label not in self._forms or not (key := stems(text)):
            return []
        hits = self._hits(text, label, key)
        if not hits and len(joined := "".join(key)) >= _SHORTEST_FUZZY:
            hits = self._hits(text, label, self._joined[label].get(loose(joined), ()))
        if not any(hit.kind != WORD and (hit.actor.prominent or hit.is_verbatim) for hit in hits):
            hits += self._parts(text, label, key) if not hits or label == PARTY else ()
            if fuzzy and (not hits or label != PARTY):
                hits += self._similar(text, label, key)
        return _best(hits)

    def find_whole(self, text: str, label: str) -> list[Hit]:
        """The actors of this class with a form that is the whole text, but for inflection."""
        return _best(self._hits(text, label, stems(text))) if label in self._forms else []

    def _hits(self, text: str, label: str, key: tuple[str, ...], *rest: float) -> list[Hit]:
        written = fold(text)
        return [
            Hit(actor, kind, fold(form) in written, *rest)  # type: ignore[arg-type]
            for actor, kind, form in self._forms[label].get(key, ())
            if fold(form) in written or not _ACRONYM.fullmatch(form)
        ]

    def _parts(self, text: str, label: str, key: tuple[str, ...]) -> Iterator[Hit]:
        """`Berliner SPD` is the SPD, but `Berliner Senat` is not the Senat."""
        size = len("".join(key))
        if label in (AUTHORITY, MEDIA):
            heads = (text[:cut] for cut in range(len(text) - 1, 0, -1) if text[cut] in "-/")
            # "Online-Spiegel" is the Spiegel, but "Chicago Sun-Times" is not the Times.
            parts = map(stems, (*heads, "" if " " in text else text.rpartition("-")[2]))
            found = (self._hits(text, label, part, len("".join(part)) / size) for part in parts)
            yield from next(filter(None, found), ())
            return
        start, is_first = 0, True
        while start < len(key):
            for end in range(min(len(key), start + _LONGEST_PART), start, -1):
                part = key[start:end]
                if hits := self._hits(text, label, part, len("".join(part)) / size, 1.0, is_first):
                    yield from hits
                    start, is_first = end - 1, is_first and all(hit.is_weak for hit in hits)
                    break
            start += 1
        if is_first and label == PARTY:
            yield from self._in_closed_compound(text)

    def _in_closed_compound(self, text: str) -> Iterator[Hit]:
        """As in `Grünenfraktion` or `@AfDBerlin`. The `Spo` of `Sportpartei` is no acronym."""
        written = text.split()[-1]
        word = squash(written)
        for cut in range(len(word) - 1, _SHORTEST_PREFIX - 1, -1):
            if cut < _SHORTEST_FUZZY and written.istitle() and written[0] not in "@#":
                return
            key = stems(word[:cut])
            if key not in self._forms[PARTY] and cut >= _SHORTEST_FUZZY:
                key = self._joined[PARTY].get(loose("".join(key)), ())
            hits = self._hits(text, PARTY, key, cut / len(word))
            if hits := [hit for hit in hits if hit.actor.prominent and hit.kind != WORD]:
                yield from hits
                return

    def _similar(self, text: str, label: str, key: tuple[str, ...]) -> Iterator[Hit]:
        joined = loose("".join(key))
        # The names of public bodies differ in few letters, so only a slip in a long one is allowed.
        is_strict = label in (AUTHORITY, MEDIA, PARTY)
        if is_strict and _ACRONYM.search(text):
            return
        if len(joined) < (_SHORTEST_WITH_A_SLIP if is_strict else _SHORTEST_FUZZY):
            return
        least = 100 - 110 / len(joined) if is_strict else _LEAST_SIMILARITY
        for other, score, _ in process.extract(
            joined, self._choices[label], scorer=fuzz.ratio, score_cutoff=least, limit=_MOST_FUZZY
        ):
            found = self._joined[label][other]
            if not is_strict or _is_a_slip("".join(key), "".join(found)):
                yield from self._hits(text, label, found, 1.0, score / 100)


def _is_a_slip(written: str, known: str) -> bool:
    """One wrong letter inside the name. At its ends, a letter tells `Politika` from `Politiken`."""
    has_digits = any(map(str.isdigit, written + known))
    has_same_ends = (written[0], written[-1]) == (known[0], known[-1])
    return not has_digits and has_same_ends and OSA.distance(written, known) <= 1


def _best(hits: list[Hit]) -> list[Hit]:
    """Each actor once, by the form that fits best."""
    best: dict[int, Hit] = {}
    for hit in sorted(hits, key=lambda h: (-h.coverage * h.similarity, -h.is_verbatim, h.is_weak)):
        best.setdefault(id(hit.actor), hit)
    return list(best.values())
