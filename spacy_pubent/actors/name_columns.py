"""The rows of a file of names, whose columns may be called in English or German."""

import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from spacy_pubent.files.tables import Row, cell_values, read_table


@cache
def _columns() -> dict[str, str]:
    rows = read_table(Path(__file__).parent / "data" / "name_columns.csv", "column")
    return {
        word: row["column"]
        for _, row in rows
        for word in (row["column"], *cell_values(row, "also"))
    }


def name_rows(path: Path) -> Iterator[tuple[int, Row]]:
    """Each row with its number, under the English names. Warns of unknown columns."""
    columns, unknown = _columns(), set[str]()
    for number, row in read_table(path, "name"):
        unknown.update(name for name in row.keys() - columns.keys() if row[name])
        translated = {columns[k]: cell for k, cell in row.items() if cell and k in columns}
        yield number, row | translated | {k: cell for k, cell in row.items() if cell}
    if named := sorted(name for name in unknown if not name.startswith("column_")):
        warnings.warn(
            f"{path} has columns that are not read: {', '.join(named)}. Those that are: "
            f"{', '.join(dict.fromkeys(columns.values()))}.",
            stacklevel=2,
        )
