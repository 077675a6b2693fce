"""Actors from the CSV that the query in docs/knowledge.md returns."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from spacy_pubent.actors.actor import Actor, parse_actor
from spacy_pubent.actors.facts import GENDERS, Term, parse_facts
from spacy_pubent.errors import PubentError
from spacy_pubent.files.tables import Row, read_table
from spacy_pubent.text.dates import iso_date

_ID = re.compile(r"Q\d+$")
_DATES = ("born", "died", "from", "until")


def read_wikidata(path: Path) -> Iterator[Actor]:
    """An actor for each row, which holds at most one term. Merging joins them by their id."""
    for number, row in read_table(path, "item"):
        try:
            item = _ID.search(row["item"])
            if not item or "name" not in row:
                raise PubentError(
                    "it needs an item such as Q123 and a name. Use the manual's query."
                )
            if row["name"]:  # Without a label, no text can be matched.
                yield _actor(_dated(row), item[0])
        except PubentError as error:
            raise PubentError(f"{path}, row {number}: {error}") from None


def _dated(row: Row) -> Row:
    """The row with plain dates. A term with an unknown end is over, so it covers only its start."""
    dates = {column: _date(row, column) for column in _DATES}
    if row.get("until") and not dates["until"]:
        dates["until"] = dates["from"] or dates["born"]
        if not dates["until"]:
            return row | dates | {"party": "", "office": ""}
    return row | dates


def _date(row: Row, column: str) -> str:
    """Wikidata writes a mere year as the first of January, and an unknown value as an address."""
    value = row.get(column, "")
    return iso_date(value).removesuffix("-01-01") if re.match(r"[12]\d{3}", value) else ""


def _actor(row: Row, item: str) -> Actor:
    def terms(column: str) -> tuple[Term, ...]:
        return (Term(row[column], row["from"], row["until"]),) if row.get(column) else ()

    facts = parse_facts(row | {"party": "", "office": "", "wikidata": item})
    facts = facts._replace(
        parties=terms("party"), offices=terms("office"), keys=(f"wikidata:{item}",)
    )
    gender = GENDERS.get(row.get("gender", ""), "")
    return replace(parse_actor(row), gender=gender, prominent=False, facts=facts)
