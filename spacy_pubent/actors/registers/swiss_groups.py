"""The members of Switzerland's Federal Assembly in 2026."""

import json
from collections.abc import Iterator
from pathlib import Path

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.facts import Facts, Term
from spacy_pubent.actors.registers.rows import (
    members,
    party_terms,
    person_named,
)
from spacy_pubent.text.mentions import POLITICIAN

_LEGISLATURE = "2023-12", "2027-11"
_OFFICES = {"N": "Nationalrat", "S": "Ständerat"}


def read(assets: Path) -> Iterator[Actor]:
    """An actor for each member, with the party and not the group, which may have several."""
    for _, data in members("ch-groups", assets, r"factions_details/faction_\d+\.json"):
        for member in json.loads(data).get("members", ()):
            facts = Facts(
                country="CH",
                parties=party_terms("CH", member["party"], *_LEGISLATURE),
                offices=(Term(_OFFICES.get(member["council"], "Abgeordneter"), *_LEGISLATURE),),
                about=tuple(filter(None, [member["cantonName"]])),
                keys=(f"ch-groups:{member['id']}",),
            )
            name = member["firstName"], member["lastName"]
            yield from person_named(*name, POLITICIAN, member["gender"], facts)
