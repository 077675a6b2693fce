"""What the importers share: a register's files as rows, and a listed name as an actor."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from openpyxl import load_workbook

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.facts import GENDERS, Facts, Term
from spacy_pubent.files.archives import read_members
from spacy_pubent.files.catalogue import is_present
from spacy_pubent.files.tables import Row, read_table
from spacy_pubent.locations import STARTER
from spacy_pubent.text.mentions import POLITICIAN

_YEARS_OF_A_TERM = 4
_EMPTY = ("", ".", "NA")
_TITLE = re.compile(r"\S+\.(?:\s+|$)|\(.*?\)")


def members(source: str, assets: Path, pattern: str) -> list[tuple[str, bytes]]:
    """The source's matching files, the last path first. An absent source has none."""
    found = read_members(source, assets, pattern) if is_present(source, assets) else ()
    return sorted(found, reverse=True)


def table(source: str, assets: Path, pattern: str) -> Iterator[Row]:
    """The rows of the source's matching CSV and Excel files."""
    for path, data in members(source, assets, pattern):
        if path.endswith(".xlsx"):
            sheet = load_workbook(io.BytesIO(data), read_only=True).worksheets[0]
            sheet.reset_dimensions()  # The Swiss parliament's export claims to have one row.
            header, *rows = ([str(value or "") for value in row] for row in sheet.values)
            yield from (dict(zip(header, row, strict=False)) for row in rows)
        else:
            yield from csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), restval="")


def cell(row: Row, column: str) -> str:
    value = row.get(column, "").strip()
    return "" if value in _EMPTY else value


def end_of_term(start: str) -> str:
    """The month in which a mandate that still runs ends at the latest."""
    return f"{int(start[:4]) + _YEARS_OF_A_TERM}{start[4:7]}"


def person_named(
    given: str, surname: str, label: str, gender: str, facts: Facts, *aliases: str
) -> Iterator[Actor]:
    """The actor for a formal name, by each given name that the press may use; none if empty."""
    names = _TITLE.sub("", given.replace(",", " ")).split()
    surname = " ".join(_TITLE.sub("", surname).split())
    particles = [name for name in names if name.islower()]
    names = [name for name in names if not name.islower()]
    if names and surname:
        calls = dict.fromkeys([names[0], " ".join(names), *names[1:2], *names[0].split("-")])
        name, *others = (" ".join([call, *particles, surname]) for call in calls)
        yield Actor(
            name, label, (*others, *aliases), (), GENDERS.get(gender.lower(), ""), False, facts
        )


def politician_named(name: str, gender: str, facts: Facts) -> Iterator[Actor]:
    """Like `person_named`, for a name in one piece, which also stays as it is written."""
    name = " ".join(re.sub(r"\(.*?\)", "", name).split())
    given, _, surname = name.rpartition(" ")
    for person in person_named(given, surname, POLITICIAN, gender, facts):
        aliases = tuple(form for form in person.forms if form != name)
        yield replace(person, name=name, aliases=aliases)


@cache
def _party_names() -> dict[tuple[str, str], Row]:
    rows = (row for _, row in read_table(STARTER / "register_parties.csv", "written"))
    return {(row["country"], row["written"]): row for row in rows}


def party_terms(country: str, written: str, start: str, end: str) -> tuple[Term, ...]:
    """The membership for which a register's word stands, at the times when it is one party."""
    row = _party_names().get((country, written))
    if row is None:
        return ()
    start, end = max(start, row["from"]), min(end, row["until"] or end)
    return (Term(row["party"], start, end),) if start <= end else ()
