"""The German federal and state cabinets of August 2026."""

import json
from collections.abc import Iterator
from pathlib import Path

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.facts import Facts, Term
from spacy_pubent.actors.registers.rows import (
    members,
    party_terms,
    politician_named,
)

_YEAR = "2026"


def read(assets: Path) -> Iterator[Actor]:
    """An actor for each member. The list has no dates, so it covers the year of its making."""
    pattern = r"output/(bundesregierung|landesregierungen/[^/]+)\.json"
    for path, data in members("de-cabinets", assets, pattern):
        state = Path(path).stem.title() if "landesregierungen" in path else ""
        for member in json.loads(data):
            facts = Facts(
                country="DE",
                parties=party_terms("DE", member["party"], _YEAR, _YEAR),
                offices=(Term(f"Minister {state}".strip(), _YEAR, _YEAR),),
                about=(f"Kabinett {state or 'Bund'}",),
            )
            yield from politician_named(member["name"], "", facts)
