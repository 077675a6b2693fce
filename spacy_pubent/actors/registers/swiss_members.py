"""The members of Switzerland's Federal Assembly and Federal Council, 1848-2019."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.facts import Facts, Term
from spacy_pubent.actors.registers.rows import cell, end_of_term, party_terms, person_named, table
from spacy_pubent.files.tables import Row
from spacy_pubent.text.mentions import POLITICIAN

_OFFICES = {
    "Conseil national": "Nationalrat",
    "Conseil des Etats": "Ständerat",
    "Conseil fédéral": "Bundesrat",
}


def read(assets: Path) -> Iterator[Actor]:
    """An actor for each term. The file has no ids, so surname and birthday stand for one."""
    for row in table("ch-members", assets, r"data/Ratsmitglieder_1848_EN\.xlsx"):
        office, start = _OFFICES.get(row["CouncilName"]), _date(row, "DateJoining")
        if not (office and start):
            continue
        end, born = _date(row, "DateLeaving") or end_of_term(start), _date(row, "DateOfBirth")
        given, surname = row["FirstName"], row["LastName"]
        facts = Facts(
            country="CH",
            born=born,
            died=_date(row, "DateOfDeath"),
            parties=party_terms("CH", row["PartyAbbreviation"], start, end),
            offices=(Term(office, start, end),),
            keys=(f"ch-members:{surname} {born or given}",),
        )
        yield from person_named(given, surname, POLITICIAN, row["GenderAsString"], facts)


def _date(row: Row, column: str) -> str:
    written = cell(row, column)
    return written and datetime.strptime(written, "%m/%d/%Y").date().isoformat()
