"""The declared columns of our tables. data/codebook.csv has their types and meanings."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import pyarrow as pa

from spacy_pubent.files.exports import write_table
from spacy_pubent.files.tables import Row, read_table

DATA = Path(__file__).parent / "data"
ROW = "row"
"""The position of a mention's document, by which a summary joins far faster than by its id."""
TEXT_COLUMNS = ("text", "sentence", "sentence_start")
_PASSED = "Your own column, as the text that it was"
_CODEBOOK = pa.schema([(name, pa.string()) for name in ("table", "column", "type", "meaning")])


@cache
def _rows() -> list[Row]:
    return [row for _, row in read_table(DATA / "codebook.csv", "table")]


def declared(table: str, without: Iterable[str] = ()) -> pa.Schema:
    """The schema that the codebook gives a table."""
    left_out = set(without)
    rows = (row for row in _rows() if row["table"] == table and row["column"] not in left_out)
    return pa.schema([(row["column"], pa.type_for_alias(row["type"])) for row in rows])


def free_names(columns: Iterable[str], taken: Iterable[str]) -> dict[str, str]:
    """A name for each of the user's columns that is none of ours, whatever its case."""
    used, names = {name.lower() for name in taken}, {}
    for column in columns:
        name = column or "column"
        while name.lower() in used:
            name += "_2"
        used.add(name.lower())
        names[column] = name
    return names


def write_codebook(path: Path, tables: Mapping[str, pa.Schema], section: str = "") -> None:
    """`section` is where the meanings stand for a table that has none under its own name."""
    meanings = {(row["table"], row["column"]): row["meaning"] for row in _rows()}

    def meaning(table: str, column: str) -> str:
        names = column, "*_" + column.rpartition("_")[2], "*"
        return next((meanings[table, n] for n in names if (table, n) in meanings), _PASSED)

    rows = [
        {"table": table, "column": field.name, "type": str(field.type)}
        | {"meaning": meaning(table if declared(table) else section, field.name)}
        for table, schema in tables.items()
        for field in schema
    ]
    write_table(path, _CODEBOOK, [pa.Table.from_pylist(rows, _CODEBOOK)])
