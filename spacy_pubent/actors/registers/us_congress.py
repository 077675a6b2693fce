"""The US Congress of 2026, and all presidents and vice presidents."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import srsly

from spacy_pubent.actors.actor import Actor, without_qualifier
from spacy_pubent.actors.facts import GENDERS, Facts, Term
from spacy_pubent.actors.registers.rows import members, party_terms
from spacy_pubent.text.mentions import POLITICIAN

_OFFICES = {
    "rep": "Abgeordneter",
    "sen": "Senator",
    "prez": "Präsident",
    "viceprez": "Vizepräsident",
}


def read(assets: Path) -> Iterator[Actor]:
    for _, data in members("us-congress", assets, r"(legislators-current|executive)\.yaml"):
        for person in srsly.yaml_loads(data.decode()):
            name = person["name"]
            given = (
                name[key] for key in ("nickname", "first") if not name.get(key, ".").endswith(".")
            )
            # Wikipedia's title is the name by which the press knows the person.
            title = without_qualifier(person["id"].get("wikipedia", ""))
            forms = (
                title,
                *(f"{first} {name['last']}" for first in given),
                name.get("official_full"),
            )
            usual, *others = dict.fromkeys(filter(None, forms))
            gender = GENDERS[person["bio"]["gender"].lower()]
            yield Actor(usual, POLITICIAN, tuple(others), (), gender, False, _facts(person))


def _facts(person: dict[str, Any]) -> Facts:
    terms = person["terms"]
    # Only a term in which the party changed has affiliations.
    periods = (period for term in terms for period in term.get("party_affiliations", [term]))
    return Facts(
        wikidata=person["id"].get("wikidata", ""),
        country="US",
        born=person["bio"].get("birthday", ""),
        parties=tuple(
            party for p in periods for party in party_terms("US", p["party"], p["start"], p["end"])
        ),
        offices=tuple(Term(_OFFICES[term["type"]], term["start"], term["end"]) for term in terms),
        keys=(f"us-congress:{person['id']['govtrack']}",),
    )
