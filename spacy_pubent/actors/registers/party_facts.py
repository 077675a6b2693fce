"""Party Facts: parties of all countries, with their Wikidata ids."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from spacy_pubent.actors.actor import Actor
from spacy_pubent.actors.facts import Facts
from spacy_pubent.actors.registers.rows import table
from spacy_pubent.files.tables import read_table
from spacy_pubent.locations import STARTER
from spacy_pubent.text.mentions import PARTY


def read(assets: Path) -> Iterator[Actor]:
    codes = {r["three"]: r["two"] for _, r in read_table(STARTER / "countries.csv", "three")}
    by_item = defaultdict(list)
    for row in table("partyfacts", assets, r"import/wikipedia/wikidata\.csv"):
        by_item[row["wikidata_id"] or row["partyfacts_id"]].append(row)
    for rows in by_item.values():
        row = max(rows, key=lambda listed: listed["country"] in codes)
        native = row["name_native"] if not re.search(r"[\[&{<]", row["name_native"]) else ""
        # Some short names were taken from the Russian Wikipedia.
        short = row["name_short"] if not re.search("[А-я]", row["name_short"]) else ""
        facts = Facts(
            wikidata=row["wikidata_id"],
            country=codes.get(row["country"], ""),
            keys=tuple(f"partyfacts:{listed['partyfacts_id']}" for listed in rows),
        )
        if name := re.sub(r"\s*\(.*?\)", "", row["name"]):
            yield Actor(name, PARTY, (), tuple(filter(None, (native, short))), "", False, facts)
