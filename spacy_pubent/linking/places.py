"""Countries, states and towns, and the words that name them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from spacy_pubent.actors.vocabulary import adjectives
from spacy_pubent.files.tables import Row, cell_values

NATION, STATE, TOWN = "nation", "state", "town"
UNION = "EU"
"""A country for bodies and parties, but never for people."""

WORD = re.compile(r"\w[\w-]+")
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
        self._longer: dict[str, list[str]] = {}
        self._ambiguous = {row["name"] for row in rows if row["ambiguous"]}
        for row in rows:
            name = row["name"]
            place = named[row["within"] if row["kind"] == "alias" else name]
            forms = [name, *cell_values(row, "other"), *adjectives(cell_values(row, "adjective"))]
            if name not in self._ambiguous:
                forms += [name + "s", name.upper()]
            for form in forms:
                self._by_form.setdefault(form, place)
                if " " in form:
                    self._longer.setdefault(form.split()[0].rstrip("."), []).append(form)
        self._first_words = self._by_form.keys() | self._longer.keys()

    def get(self, form: str) -> Place | None:
        """The place that this is the name, genitive or adjective of."""
        return self._by_form.get(form)

    def find(self, text: str, is_name: bool = False) -> Iterator[tuple[int, int, Place]]:
        """Each place in the text with its offsets, also where it begins a compound.

        `Essen` or `Halle` counts only after a word such as `in`, or if the text is a name.
        """
        done = 0
        for match in WORD.finditer(text):
            word = match[0]
            if word not in self._first_words:
                word = word.partition("-")[0]
                if word not in self._first_words:
                    continue
            start = match.start()
            longer = (form for form in self._longer.get(word, ()) if text.startswith(form, start))
            form = max(longer, key=len, default=word)
            is_sure = is_name or form not in self._ambiguous
            is_sure = is_sure or bool(_BEFORE_A_PLACE.search(text, max(start - 12, 0), start))
            if start >= done and is_sure and (place := self._by_form.get(form)):
                done = start + len(form)
                yield start, done, place
