"""Tables as Excel and R save them: CSV with any separator, and XLSX."""

import csv
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy_pubent.errors import PubentError
from spacy_pubent.sources.files import DAMAGED, File

Row = dict[str, str]
Rows = Iterator[tuple[int, list[str]]]
HeaderTest = Callable[[list[str]], int]
"""How many cells of a row are known column names; 0 if the row cannot be the header."""

_ROWS_ABOVE_HEADER = 30
_NO_DELIMITER = "\x1f"
csv.field_size_limit(1 << 27)


@dataclass(frozen=True)
class Table:
    """Without a header, `rows` are the first few of the sheet."""

    name: str
    header: list[str]
    rows: Rows

    def row(self, cells: list[str]) -> Row:
        if any(map(str.strip, cells[len(self.header) :])):
            raise PubentError(
                f"{len(cells)} cells under {len(self.header)} columns. Put quotation marks around "
                "a cell that contains the separator, and name every column."
            )
        return dict(zip(self.header, cells, strict=False))


def tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def cell_values(row: Row, column: str) -> tuple[str, ...]:
    """The values of a cell that may hold several, separated by `|`."""
    return tuple(filter(None, map(tidy, row.get(column, "").split("|"))))


def cell_text(value: object) -> str:
    """A typed cell as a spreadsheet shows it."""
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return "" if value is None or value != value else str(value)


def tables_in(file: File, known: HeaderTest, strict: bool = True) -> Iterator[Table]:
    """Each sheet. `strict` reads a CSV once beforehand, to be sure of how it is quoted."""
    return _sheets(file, known) if file.suffix in (".xlsx", ".xlsm") else _csv(file, known, strict)


def read_table(path: Path, key: str) -> Iterator[tuple[int, Row]]:
    """Each row with its number, under the first header that has a column called `key`."""
    if not path.is_file():
        raise PubentError(f"{path} does not exist. Check the path.")

    def known(cells: list[str]) -> int:
        return key in (tidy(cell).casefold() for cell in cells)

    with path.open("rb") as stream:
        for table in tables_in(File(str(path), stream), known, strict=False):
            if table.header:
                columns = [name.casefold() for name in table.header]
                for number, cells in table.rows:
                    try:
                        row = {k.casefold(): v.strip() for k, v in table.row(cells).items()}
                    except PubentError as error:
                        raise PubentError(f"{path}, row {number}: {error}") from None
                    yield number, dict.fromkeys(columns, "") | row
                return
    raise PubentError(
        f"{path} has no header row with the column '{key}'. Add one and save the file as CSV."
    )


def _filled(rows: Iterable[tuple[int, list[str]]]) -> Rows:
    return (row for row in rows if any(map(str.strip, row[1])))


def _fitness(cells: list[str], known: HeaderTest) -> tuple[int, bool]:
    """A title above the header may be a column's name too, but stands alone."""
    count = known(cells)
    return count, bool(count) and sum(map(bool, cells)) > 1


def _table(name: str, rows: Rows, known: HeaderTest) -> Table:
    rows = _filled(rows)
    first = list(islice(rows, _ROWS_ABOVE_HEADER))
    top = max(range(len(first)), key=lambda n: _fitness(first[n][1], known), default=0)
    if not first or not known(first[top][1]):
        return Table(name, [], iter(first))
    header, below = list(map(tidy, first[top][1])), first[top + 1 :]
    # R's write.table has no name for its column of row numbers.
    if below and all(len(c) == len(header) + 1 and c[0].isdigit() for _, c in below):
        header = ["", *header] if any(cells[-1] for _, cells in below) else header
    names: dict[str, str] = {}
    for number, column in enumerate(header, 1):
        column = column or f"column_{number}"
        column += f"_{number}" * (column.casefold() in names)
        names[column.casefold()] = column
    return Table(name, list(names.values()), chain(below, rows))


def _sheets(file: File, known: HeaderTest) -> Iterator[Table]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    try:
        book = load_workbook(file.stream, read_only=True, data_only=True)
    except (*DAMAGED, KeyError, ValueError) as error:
        raise PubentError(f"{file.name} is no XLSX file ({error}). Save it again.") from None
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
        rows = ([unescape(cell_text(value)) for value in row] for row in sheet.values)
        name = f"{file.name}, sheet {sheet.title}" if book.worksheets[1:] else file.name
        yield _table(name, enumerate(rows, 1), known)


def _rows(file: File, dialect: dict[str, Any]) -> Rows:
    number = 0
    with file.text() as text:
        try:
            for number, cells in enumerate(csv.reader(text, **dialect), 1):
                yield number, cells
        except csv.Error as error:
            raise PubentError(
                f"{file.name}, row {number + 1}: {error}. Close its quotation mark, and write "
                'one inside a cell as "".'
            ) from None


def _csv(file: File, known: HeaderTest, strict: bool) -> Iterator[Table]:
    with file.text() as text:
        lines = [line[:10_000] for line in islice(text, 2 * _ROWS_ABOVE_HEADER)]

    def header_of(delimiter: str) -> list[str]:
        readers = (csv.reader([line], delimiter=delimiter, skipinitialspace=True) for line in lines)
        return max(chain(*readers), key=lambda cells: _fitness(cells, known), default=[])

    headers = {delimiter: header_of(delimiter) for delimiter in ",;\t|"}
    delimiter = max(headers, key=lambda d: (_fitness(headers[d], known), len(headers[d])))
    header = headers[delimiter]
    if len(header) == 1 and known(header):
        delimiter = _NO_DELIMITER
    is_spaced = any(delimiter + " " in line and known(line.split(delimiter)) for line in lines)
    dialect = {"delimiter": delimiter, "skipinitialspace": is_spaced or not strict}
    if strict and known(header):
        dialect = _quoting(file, dialect | {"strict": True}, known)
    with closing(_rows(file, dialect)) as rows:  # type: ignore[type-var]
        yield _table(file.name, rows, known)


def _quoting(file: File, standard: dict[str, Any], known: HeaderTest) -> dict[str, Any]:
    """R's write.table puts a backslash before a quotation mark, and many TSVs quote nothing."""

    def count(dialect: dict[str, Any]) -> int:
        with closing(_rows(file, dialect)) as rows:  # type: ignore[type-var]
            table = _table(file.name, rows, known)
            widths = [len(cells) for _, cells in table.rows]
        is_even = table.header and set(widths) <= {len(table.header)}
        return len(widths) if is_even or dialect is standard else -1

    counted: list[tuple[int, dict[str, Any]]] = []
    faults = []
    unquoted = [standard | {"quoting": csv.QUOTE_NONE}] * (standard["delimiter"] == "\t")
    for dialect in (standard, standard | {"escapechar": "\\"}, *unquoted):
        try:
            if not (counted and "escapechar" in dialect):
                counted.append((count(dialect), dialect))
        except PubentError as error:
            faults.append(error)
    # A stray quotation mark swallows rows, so the reading with the most rows is the right one.
    rows, best = max(counted, key=lambda entry: entry[0], default=(-1, standard))
    if rows < 0:
        raise faults[0]
    return best
