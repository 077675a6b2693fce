"""CSV files as spreadsheets save them."""

import csv
import io
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from spacy_pubent.errors import PubentError

Row = dict[str, str]
STARTER = Path(__file__).parent / "data"


def tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def cell_values(row: Row, column: str) -> tuple[str, ...]:
    """The values of a cell that may hold several, separated by `|`."""
    return tuple(filter(None, map(tidy, row.get(column, "").split("|"))))


def read_table(path: Path, key: str) -> Iterator[tuple[int, Row]]:
    """Yield each row with its number. The header is the first row with a column called `key`."""
    if not path.is_file():
        raise PubentError(f"{path} does not exist. Check the path.")
    text = from_bytes(
        path.read_bytes(), threshold=1.0, cp_isolation=["utf_8", "utf_16", "cp1252"]
    ).best()
    for delimiter in ",;\t":
        rows = _rows(path, str(text or ""), delimiter)
        for _, cells in rows:
            header = [cell.casefold() for cell in cells]
            if key in header:
                return _records(path, header, rows)
    raise PubentError(
        f"{path} has no header row with the column '{key}'. Add one and save the file as CSV."
    )


def _rows(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, 1):
            yield number, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise PubentError(
            f"{path}, row {reader.line_num}: {error}. Look for an unclosed quotation mark."
        ) from error


def _records(
    path: Path, header: list[str], rows: Iterator[tuple[int, list[str]]]
) -> Iterator[tuple[int, Row]]:
    for number, cells in rows:
        if any(cells[len(header) :]):
            raise PubentError(
                f"{path}, row {number}: {len(cells)} cells under {len(header)} columns. "
                "Put quotation marks around a cell that contains the separator."
            )
        if any(cells):
            yield number, dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
