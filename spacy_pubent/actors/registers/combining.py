"""The starter with the downloaded registers: as a knowledge base, or as a gazetteer."""

from dataclasses import replace
from pathlib import Path

from spacy_pubent.actors.actor import Actor, first_names_of
from spacy_pubent.actors.knowledge import Knowledge
from spacy_pubent.actors.registers import (
    austrian_members,
    berlin_names,
    bundestag,
    cabinets,
    dboes,
    parlamint,
    party_facts,
    public_bodies,
    statepol,
    swiss_groups,
    swiss_members,
    us_congress,
)

# Of namesakes, the first keeps the plain id. A new register therefore goes last.
IMPORTERS = {
    "btmembers": bundestag.read,
    "dboes": dboes.read,
    "publicbodies": public_bodies.read,
    "partyfacts": party_facts.read,
    "at-mps": austrian_members.read,
    "parlamint-at": parlamint.read,
    "ch-members": swiss_members.read,
    "ch-groups": swiss_groups.read,
    "de-cabinets": cabinets.read,
    "us-congress": us_congress.read,
    "statepol": statepol.read,
}
_DOUBTFUL = "statepol"
_IN_THE_GAZETTEER = ("dboes", "btmembers", "publicbodies")


def build_knowledge(assets: Path) -> Knowledge:
    """Merge the registers that are present in `assets` into the starter, an actor for each."""
    listed = {name: list(read(assets)) for name, read in IMPORTERS.items()}
    doubtful = listed.pop(_DOUBTFUL)
    trusted = [actor for actors in listed.values() for actor in actors]
    knowledge = Knowledge.starter().with_actors(trusted).with_actors(doubtful, doubtful=True)
    return _with_first_names(knowledge, trusted, assets)


def build_gazetteer(assets: Path) -> Knowledge:
    """Put the German lists after the starter, unmerged, so that their forms stay less certain."""
    starter = Knowledge.starter()
    listed = list(dict.fromkeys(a for name in _IN_THE_GAZETTEER for a in IMPORTERS[name](assets)))
    return _with_first_names(replace(starter, actors=starter.actors + listed), listed, assets)


def _with_first_names(knowledge: Knowledge, listed: list[Actor], assets: Path) -> Knowledge:
    added = first_names_of(listed) | berlin_names.first_names(assets)
    return replace(knowledge, first_names=added | knowledge.first_names)
