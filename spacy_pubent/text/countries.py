"""Countries as people write them in a column or an option. Most names are the Unicode CLDR's."""

import csv
from functools import cache
from pathlib import Path

from spacy_pubent.errors import PubentError
from spacy_pubent.text.spelling import fold


def _key(name: str) -> str:
    return " ".join(fold(name).replace(".", "").split())


@cache
def _codes() -> dict[str, str]:
    lines = (Path(__file__).parent / "data" / "country_names.csv").read_text("utf-8").splitlines()
    rows = csv.DictReader(lines)
    return {_key(n): row["code"] for row in rows for n in (row["code"], *row["names"].split("|"))}


def iso_country(written: str) -> str:
    """The two letters of ISO 3166 for a code, or for a German or English name."""
    if code := _codes().get(_key(written)):
        return code
    raise PubentError(f"'{written[:60]}' is no country. Write it as two letters, such as AT.")
