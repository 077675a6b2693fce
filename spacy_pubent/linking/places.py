"""Countries, states and towns, and the words that name them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from spacy_pubent.actors.vocabulary import adjectives
from spacy_pubent.files.tables import Row, cell_values

NATION, STATE, TOWN = "nation", "state", "town"
UNION = "EU"
"""A country for bodies and parties, but never for people."""

_PUNCTUATION = ".,;:!?-–/()[]\"'’„“”«»‹›#@*|…"
_BEFORE_A_PLACE = re.compile(r"\b(?:in|aus|bei|nach|Kanton|Stadt|Bundesstaat) $")


class Place(NamedTuple):
    name: str
    country: str
    kind: str
    """`NATION`, `STATE`, or `TOWN` for anything smaller."""
    state: str = ""
    """The state that it is or lies in, where the list says so."""


class Places:
    def __init__(self, rows: list[Row]) -> None:
        named = {
            row["name"]: Place(
                row["name"],
                row["country"],
                row["kind"],
                row["name"] if row["kind"] == STATE else row["within"],
            )
            for row in rows
        }
        self._by_form: dict[str, Place] = {}
        self._by_first_word: dict[str, set[str]] = defaultdict(set)
        self._ambiguous = {row["name"] for row in rows if row["ambiguous"]}
        for row in rows:
            name = row["name"]
            place = named[row["within"] if row["kind"] == "alias" else name]
            forms = [name, *cell_values(row, "other"), *adjectives(cell_values(row, "adjective"))]
            if name not in self._ambiguous:
                forms += [name + "s", name.upper()]
            for form in forms:
                self._by_form.setdefault(form, place)
                self._by_first_word[re.split(r"\W", form)[0]].add(form)
        self._first_words = set(self._by_first_word)

    def get(self, form: str) -> Place | None:
        """The place that this is the name, genitive or adjective of."""
        return self._by_form.get(form)

    def find(
        self, text: str, is_name: bool = False, words: set[str] | None = None
    ) -> Iterator[tuple[int, int, Place]]:
        """Each place in the text with its offsets, also where it begins a compound.

        `Essen` or `Halle` counts only after a word such as `in`, or if the text is a name.
        `words` are its `plain_words`, if the caller has them.
        """
        found = [
            (start, -len(form), form)
            for word in (words or plain_words(text)) & self._first_words
            for form in self._by_first_word[word]
            for start in _starts_of(form, text)
        ]
        done = 0
        for start, _, form in sorted(found):
            is_sure = is_name or form not in self._ambiguous
            is_sure = is_sure or bool(_BEFORE_A_PLACE.search(text, max(start - 12, 0), start))
            if start >= done and is_sure:
                done = start + len(form)
                yield start, done, self._by_form[form]


def plain_words(text: str) -> set[str]:
    """The words of the text, with compounds split. This takes a fifth of a pattern's time."""
    for mark in _PUNCTUATION:
        text = text.replace(mark, " ")
    return set(text.split())


def _starts_of(form: str, text: str) -> Iterator[int]:
    """Where the form stands as whole words, and not after a compound's first part."""
    start = -1
    while (start := text.find(form, start + 1)) >= 0:
        before, after = text[start - 1 : start], text[start + len(form) : start + len(form) + 1]
        if not (before.isalnum() or before == "-" or after.isalnum()):
            yield start
