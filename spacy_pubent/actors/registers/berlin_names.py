"""The first names given in Berlin."""

from collections import Counter
from pathlib import Path

from spacy_pubent.actors.facts import GENDERS
from spacy_pubent.actors.registers.rows import table

_RARE = 4


def first_names(assets: Path) -> dict[str, str]:
    """Each name that is not rare, with its more frequent gender."""
    counts: Counter[tuple[str, str]] = Counter()
    for row in table("first-names", assets, r"data/cleaned/(2012|2022)/[^/]+\.csv"):
        if row["vorname"].istitle():
            counts[row["vorname"], GENDERS.get(row["geschlecht"], "")] += int(row["anzahl"])
    return dict(key for key, count in reversed(counts.most_common()) if count > _RARE)
