"""Germany's federal authorities, from the list of public bodies."""

from collections.abc import Iterator
from pathlib import Path

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.facts import Facts
from spacy_pubent.actors.registers.rows import table
from spacy_pubent.text.mentions import AUTHORITY


def read(assets: Path) -> Iterator[Actor]:
    for row in table("publicbodies", assets, r"data/de\.csv"):
        if row["classification"].endswith("Bundesbehörde"):  # The rest are foundations and firms.
            yield Actor(row["name"].strip(), AUTHORITY, prominent=False, facts=Facts(country="DE"))
