"""The members of Austria's Nationalrat, Bundesrat and delegation to the EU, 1920-2021."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.facts import Facts, Term
from spacy_pubent.actors.registers.rows import (
    members,
    party_terms,
    person_named,
)
from spacy_pubent.files.tables import Row
from spacy_pubent.text.mentions import POLITICIAN

_LAST_UPDATE = "2021-12-22"
_CHAMBERS = {"nr": "Nationalrat", "br": "Bundesrat", "eup": "EU-Parlament"}
_POST = re.compile("Bundeskanzler|Vizekanzler|Bundesminister|Staatssekretär")


def read(assets: Path) -> Iterator[Actor]:
    """An actor for each member and chamber. A club counts as a party only where it was one's."""
    for _, data in members("at-mps", assets, r"(nr|br|eup)_complete\.json"):
        for member in json.loads(data):
            chamber = member["id"].partition("_")[0]
            seats = member[chamber]
            posts = [(_POST.match(p["function"]), p) for p in member["others"]["government"]]
            facts = Facts(
                country="AT",
                born=_date(member["birth"]),
                died=_date(member["death"]),
                parties=tuple(t for s in seats for t in party_terms("AT", s["club"], *_dates(s))),
                offices=(
                    *(Term("Abgeordneter", *_dates(seat)) for seat in seats),
                    *(Term(title[0], *_dates(post)) for title, post in posts if title),
                ),
                about=(_CHAMBERS[chamber],),
                # Ids differ between the chambers, and so may surnames.
                keys=(f"at-mps:{member['given_name']} {member['birth']}",),
            )
            name = member["given_name"], member["surname"]
            yield from person_named(*name, POLITICIAN, member["sex"], facts)


def _dates(period: Row) -> tuple[str, str]:
    end = period["end"]
    return _date(period["start"]), _LAST_UPDATE if end == "ongoing" else _date(end)


def _date(written: str) -> str:
    """Reads 30.10.2006, and 11/1965."""
    return "-".join(reversed(re.split("[./]", written)))
