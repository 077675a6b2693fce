"""Countries, states and towns, and the words that name them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, compress
from typing import NamedTuple

from spacy_pubent.actors.vocabulary import adjectives
from spacy_pubent.files.tables import Row, cell_values

NATION, STATE, TOWN = "nation", "state", "town"
UNION = "EU"
"""A country for bodies and parties, but never for people."""

WORD = re.compile(r"\w[\w-]+")
_BETWEEN_WORDS = re.compile(r"(\W+)")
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
        self._by_first_word: dict[str, list[str]] = defaultdict(list)
        self._ambiguous = {row["name"] for row in rows if row["ambiguous"]}
        for row in rows:
            name = row["name"]
            place = named[row["within"] if row["kind"] == "alias" else name]
            forms = [name, *cell_values(row, "other"), *adjectives(cell_values(row, "adjective"))]
            if name not in self._ambiguous:
                forms += [name + "s", name.upper()]
            for form in forms:
                self._by_form.setdefault(form, place)
                self._by_first_word[_BETWEEN_WORDS.split(form)[0]].append(form)

    def get(self, form: str) -> Place | None:
        """The place that this is the name, genitive or adjective of."""
        return self._by_form.get(form)

    def find(self, text: str, is_name: bool = False) -> Iterator[tuple[int, int, Place]]:
        """Each place in the text with its offsets, also where it begins a compound.

        `Essen` or `Halle` counts only after a word such as `in`, or if the text is a name.
        """
        done = 0
        pieces = _BETWEEN_WORDS.split(text)
        placed = zip(accumulate(map(len, pieces), initial=0), pieces, strict=False)
        for start, word in compress(placed, map(self._by_first_word.__contains__, pieces)):
            forms = (form for form in self._by_first_word[word] if _stands_at(form, text, start))
            form = max(forms, key=len, default="")
            is_sure = is_name or form not in self._ambiguous
            is_sure = is_sure or bool(_BEFORE_A_PLACE.search(text, max(start - 12, 0), start))
            if start >= done and is_sure and (place := self._by_form.get(form)):
                done = start + len(form)
                yield start, done, place


def _stands_at(form: str, text: str, start: int) -> bool:
    """Whether the form stands here as whole words, and not after a compound's first part."""
    end = start + len(form)
    is_inside = text[start - 1 : start] == "-" or text[end : end + 1].isalnum()
    return text.startswith(form, start) and not is_inside
