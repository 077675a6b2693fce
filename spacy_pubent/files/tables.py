"""Tables as Excel and R save them: CSV with any separator, and XLSX."""

import csv
import unicodedata
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import DAMAGED, File

Row = dict[str, str]
Rows = Iterator[tuple[int, list[str]]]
Dialect = dict[str, Any]
HeaderTest = Callable[[list[str]], int]
"""How many cells of a row are known column names; 0 if the row cannot be the header."""

DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_LONGEST_NAME = 100
_NO_DELIMITER = "\x1f"
csv.field_size_limit(1 << 27)


@dataclass(frozen=True)
class Table:
    """Without a header, `rows` are the first few of the sheet."""

    name: str
    header: list[str]
    rows: Rows
    is_sheet: bool = False

    def row(self, cells: list[str]) -> Row:
        beyond = enumerate(cells[len(self.header) :], len(self.header) + 1)
        unnamed = {f"column_{number}": cell for number, cell in beyond if cell.strip()}
        if unnamed and not self.is_sheet:
            raise PubentError(
                f"{len(cells)} cells under {len(self.header)} columns. Put quotation marks around "
                "a cell that contains the separator, and name every column."
            )
        return dict(zip(self.header, cells, strict=False)) | unnamed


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
    """Each row with its number, under each header that has a column called `key`."""
    if not path.is_file():
        raise PubentError(f"{path} does not exist. Check the path.")

    def known(cells: list[str]) -> int:
        return key in (tidy(cell).casefold() for cell in cells)

    has_header = False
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
                has_header = True
    if not has_header:
        raise PubentError(f"{path} has no header row with the column '{key}'. Add one.")


def _filled(rows: Iterable[tuple[int, list[str]]]) -> Rows:
    return (row for row in rows if any(map(str.strip, row[1])))


def _header_row(rows: list[list[str]], known: HeaderTest) -> int | None:
    """The first that names a column. A title above it may too, but has fewer cells."""
    filled = [sum(map(bool, cells)) for cells in rows]
    named = [n for n, cells in enumerate(rows) if known(cells)]
    short = [n for n in named if max(map(len, rows[n])) <= _LONGEST_NAME] or named
    return max(short, key=lambda n: (filled[n] > 1, filled[n] >= max(filled) - 1), default=None)


def _table(name: str, rows: Rows, known: HeaderTest, may_be_from_r: bool = False) -> Table:
    rows = _filled(rows)
    first = list(islice(rows, _ROWS_ABOVE_HEADER))
    if (top := _header_row([cells for _, cells in first], known)) is None:
        return Table(name, [], iter(first))
    header, below = list(map(tidy, first[top][1])), first[top + 1 :]
    # R's write.table has no name for its column of row names.
    is_wider = {len(cells) for _, cells in below} == {len(header) + 1}
    if may_be_from_r and is_wider and len({cells[0] for _, cells in below}) == len(below):
        header = ["", *header]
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
        yield replace(_table(name, enumerate(rows, 1), known), is_sheet=True)


def _rows(file: File, dialect: Dialect) -> Generator[tuple[int, list[str]], None, None]:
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

    def header_of(delimiter: str) -> tuple[list[str], str]:
        rows = [
            next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines
        ]
        top = _header_row(rows, known)
        return ([], "") if top is None else (rows[top], lines[top])

    headers = {delimiter: header_of(delimiter) for delimiter in DELIMITERS}
    delimiter = max(headers, key=lambda own: (known(headers[own][0]), len(headers[own][0])))
    header, line = headers[delimiter]
    is_spaced = delimiter + " " in line
    dialect: Dialect = {"delimiter": _NO_DELIMITER if len(header) == 1 else delimiter}
    dialect |= {"skipinitialspace": is_spaced or not strict}
    ends_open = all(own.rstrip("\r\n").endswith(delimiter) for own in lines[1:])
    may_be_from_r = line.startswith('"') or delimiter == "\t" and not ends_open

    def table(dialect: Dialect) -> Iterator[Table]:
        with closing(_rows(file, dialect)) as rows:
            yield _table(file.name, rows, known, may_be_from_r)

    yield from table(_quoting(table, dialect | {"strict": True}) if strict and header else dialect)


def _quoting(read: Callable[[Dialect], Iterator[Table]], standard: Dialect) -> Dialect:
    """R's write.table puts a backslash before a quotation mark, and many TSVs quote nothing."""

    def count(dialect: Dialect) -> int:
        for table in read(dialect):
            widths = [len(cells) for _, cells in table.rows]
        is_even = table.header and set(widths) <= {len(table.header)}
        return len(widths) if is_even or dialect is standard else -1

    counted: list[tuple[int, Dialect]] = []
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
