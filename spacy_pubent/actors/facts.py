"""What a table says about an actor besides its names. Only the linker reads it."""

import re
from typing import NamedTuple

from spacy_pubent.errors import PubentError
from spacy_pubent.files.tables import Row, cell_values
from spacy_pubent.text.dates import iso_date, not_after

GENDERS = {
    word: gender
    for gender, words in (("f", "f w female weiblich"), ("m", "m male männlich"), ("d", "d divers"))
    for word in words.split()
}
_DATE = r"\d[\d.-]*\d"
# Spreadsheets correct three dots to an ellipsis.
_TERM = re.compile(rf"(.+?) ({_DATE})? ?(?:\.\.\.?|…) ?({_DATE})?")


class Term(NamedTuple):
    """A membership or an office. Both dates belong to it; an empty one is open."""

    name: str
    start: str = ""
    end: str = ""

    def covers(self, date: str) -> bool:
        return not_after(self.start, date) and not_after(date, self.end)

    def overlaps(self, other: "Term") -> bool:
        return not_after(self.start, other.end) and not_after(other.start, self.end)


class Facts(NamedTuple):
    id: str = ""
    wikidata: str = ""
    country: str = ""
    born: str = ""
    died: str = ""
    parties: tuple[Term, ...] = ()
    offices: tuple[Term, ...] = ()
    successor: str = ""
    words: tuple[str, ...] = ()
    """Forms that mean a party once it is known that some party is meant."""
    about: tuple[str, ...] = ()
    frequency: int = 0
    keys: tuple[str, ...] = ()
    """The actor's ids in the lists, each as `LIST:ID`."""


def parse_gender(written: str) -> str:
    if written and written.casefold() not in GENDERS:
        raise PubentError(f"the column 'gender' has '{written}'. Write f, m or d.")
    return GENDERS.get(written.casefold(), "")


def parse_facts(row: Row) -> Facts:
    def checked(column: str, pattern: str, example: str) -> str:
        value = row.get(column, "").upper()
        if value and not re.fullmatch(pattern, value):
            raise PubentError(f"the column '{column}' has '{row[column]}'. Write it as {example}.")
        return value

    return Facts(
        row.get("id", ""),
        checked("wikidata", r"Q\d+", "Q and a number"),
        checked("country", "[A-Z]{2}", "two letters, such as DE"),
        iso_date(row.get("born")),
        iso_date(row.get("died")),
        tuple(map(parse_term, cell_values(row, "party"))),
        tuple(map(parse_term, cell_values(row, "office"))),
        row.get("successor", ""),
        cell_values(row, "words"),
        cell_values(row, "about"),
        int(checked("frequency", "[0-9]+", "a whole number") or 0),
        tuple(f"partyfacts:{key}" for key in cell_values(row, "partyfacts")),
    )


def parse_term(written: str) -> Term:
    match = _TERM.fullmatch(written)
    term = Term(match[1], iso_date(match[2]), iso_date(match[3])) if match else Term(written)
    if re.search(r"\b\d{4}\b|\.\.", term.name) or not not_after(term.start, term.end):
        raise PubentError(f"'{written}' has unclear dates. Write SPD 1995..2006-03, or SPD 1995..")
    return term
