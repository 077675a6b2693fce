"""The words that place someone outside politics: `Bruder`, `Stürmer`, `Bundesliga`."""

from functools import cache

from spacy_pubent.files.tables import read_table
from spacy_pubent.locations import STARTER

RELATIVE, TOPIC, OF_SPORT_OR_CULTURE = "relative", "topic", "calling in sport or culture"


@cache
def spheres() -> dict[str, str]:
    """Each word with its kind. All but a `TOPIC` are nouns that introduce a person."""
    return {row["word"]: row["kind"] for _, row in read_table(STARTER / "spheres.csv", "word")}
