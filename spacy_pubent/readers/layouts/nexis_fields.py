"""The labelled fields of both of Nexis's layouts, such as `LENGTH: 355 words`."""

import re
from functools import cache
from pathlib import Path

from spacy_pubent.files.tables import read_table, tidy
from spacy_pubent.readers.layouts.articles import whole_line

LINK_TO_FACSIMILE = whole_line(
    "Original Gesamtseiten-PDF|PDF-Datei dieses Dokuments|Link zum PDF-Dokument|Link to Image"
    "|VIEW ORIGINAL PAGE:.{0,20}"
)

_FIELD = re.compile(r"([\w\u0308 -]{3,20}):(?:\s(.*)|$)", re.S)


@cache
def _columns() -> dict[str, str]:
    rows = read_table(Path(__file__).parents[1] / "data" / "nexis_fields.csv", "word")
    return {row["word"]: row["column"] for _, row in rows}


def field_in(block: str) -> tuple[str, str]:
    """The column and the value, or two empty strings if the block is none of Nexis's fields."""
    match = _FIELD.match(block.strip())
    column = match and _columns().get(tidy(match[1]).lower().replace(" ", "-"))
    return (column, tidy(match[2] or "")) if match and column else ("", "")
