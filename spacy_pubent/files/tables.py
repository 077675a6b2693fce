"""Tables as people save them: CSV with any separator, and workbooks, perhaps under a title."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path

from spacy_pubent.errors import PubentError
from spacy_pubent.files import workbooks
from spacy_pubent.files.opening import File

Row = dict[str, str]
Rows = Iterator[tuple[int, list[str]]]
HeaderTest = Callable[[list[str]], int]
"""How many cells of a row are known column names; 0 if the one that is needed is not there."""

DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_SAMPLE = 200_000
_NO_DELIMITER = "\x1f"
_NAME = re.compile(r"(?=.*[^\W\d]).{0,99}[^.!\n]")
"""What could name a column: it is short, has a letter and is no sentence."""
_CODE = re.compile(r"\s*[^\s\d]*\d\S*\s*")
"""An id, number or date."""
csv.field_size_limit(20_000_000)


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str]
    rows: Rows
    is_hidden: bool = False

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
    if file.suffix in workbooks.SUFFIXES:
        for sheet in workbooks.read_sheets(file):
            rows = enumerate(([*map(cell_text, row)] for row in sheet.rows), 1)
            yield replace(_table(sheet.name, rows, known), is_hidden=sheet.is_hidden)
    else:
        dialect = _separation(file, known)
        dialect = _quoting(dialect, known) if strict else replace(dialect, is_strict=False)
        with closing(dialect.rows()) as numbered:
            yield _table(file.name, numbered, known, dialect.may_be_from_r)


def read_table(path: Path, key: str) -> Iterator[tuple[int, Row]]:
    """Each row with its number, under each visible header that has a column called `key`."""
    if not path.is_file():
        raise PubentError(f"{path} does not exist. Check the path.")

    def known(cells: list[str]) -> int:
        return key in (tidy(cell).casefold() for cell in cells)

    has_header = False
    with path.open("rb") as stream:
        for table in tables_in(File(str(path), stream), known, strict=False):
            if known(table.header) and not table.is_hidden:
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


def _header_row(rows: list[list[str]], known: HeaderTest) -> int:
    """The position of the header: among the rows that can be one, that with most known names.

    The first full row can. Another must hold only names, and either be wider than all above it or
    hold only known ones. So a row of data never replaces the header above it.
    """
    filled = [[cell.strip() for cell in cells if cell.strip()] for cells in rows]
    widths = [*map(len, filled)]
    full = next(n for n, width in enumerate(widths) if width >= max(widths) - (max(widths) > 2))
    candidates = [
        n
        for n, cells in enumerate(filled)
        if n == full
        or (widths[n] > max(widths[:n], default=0) or known(cells) == widths[n])
        and all(map(_NAME.fullmatch, cells))
    ]
    return max(candidates, key=lambda n: (known(rows[n]), widths[n]))


def _table(name: str, rows: Rows, known: HeaderTest, may_be_from_r: bool = False) -> Table:
    rows = (row for row in rows if any(map(str.strip, row[1])))
    if not (first := list(islice(rows, _ROWS_ABOVE_HEADER))):
        return Table(name, [], rows)
    top = _header_row([cells for _, cells in first], known)
    header, below = list(map(tidy, first[top][1])), first[top + 1 :]
    # R's write.table has no name for its column of row names.
    is_wider = {len(cells) for _, cells in below} == {len(header) + 1}
    if may_be_from_r and is_wider and len({cells[0] for _, cells in below}) == len(below):
        header = ["", *header]
    names: dict[str, str] = {}
    for number, column in enumerate(header, 1):
        column = column or f"column_{number}"
        if column.casefold() in names:
            column += f"_{number}"
        names[column.casefold()] = column
    return Table(name, list(names.values()), chain(below, rows))


@dataclass(frozen=True)
class _Dialect:
    """One way to read a CSV file."""

    file: File
    delimiter: str
    is_spaced: bool
    may_be_from_r: bool
    has_quotes: bool = True
    has_backslashes: bool = False
    is_strict: bool = True

    def rows(self) -> Generator[tuple[int, list[str]], None, None]:
        number = lines_read = 0
        with closing(self.file.lines()) as lines:
            reader = csv.reader(
                (line.replace('\\"', '""') for line in lines) if self.has_backslashes else lines,
                delimiter=self.delimiter,
                skipinitialspace=self.is_spaced or not self.is_strict,
                quoting=csv.QUOTE_MINIMAL if self.has_quotes else csv.QUOTE_NONE,
                strict=self.is_strict,
            )
            try:
                for number, cells in enumerate(reader, 1):
                    lines_read = reader.line_num
                    yield number, cells
            except csv.Error as error:
                raise PubentError(
                    f"{self.file.name}, row {number + 1}: {error}, from line {lines_read + 1} on. "
                    'Close its quotation mark, and write one inside a cell as "".'
                ) from None


def _separation(file: File, known: HeaderTest) -> _Dialect:
    """The separator that gives the best header, and most rows as wide as that."""
    with file.text() as text:
        sample = text.read(_SAMPLE)

    def trial(delimiter: str) -> tuple[tuple[int, int], _Dialect]:
        lines = io.StringIO(sample, newline="").readlines()
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        filled = ((cells, lines[reader.line_num - 1]) for cells in reader if "".join(cells).strip())
        first = list(islice(filled, _ROWS_ABOVE_HEADER))
        rows = [cells for cells, _ in first]
        header, line = first[_header_row(rows, known)] if rows else ([], "")
        if len(header) < 2:
            return (known(header), 0), _Dialect(file, _NO_DELIMITER, False, False)
        is_from_r = line.startswith('"') or delimiter == "\t" and any(r[-1] for r in rows[1:])
        even = sum(len(cells) == len(header) for cells in rows)
        return (known(header), even), _Dialect(file, delimiter, delimiter + " " in line, is_from_r)

    is_r_default = re.match(r'"[^"]*" "', sample)
    return max(map(trial, " " if is_r_default else DELIMITERS), key=lambda trial: trial[0])[1]


def _quoting(standard: _Dialect, known: HeaderTest) -> _Dialect:
    """The dialect that reads the whole file: standard CSV, R's write.table, or no quoting."""

    def shape(dialect: _Dialect) -> tuple[int, set[int]]:
        """The number of rows, and the columns that hold only codes. (0, {}) for uneven rows."""
        with closing(dialect.rows()) as rows:
            table = _table(dialect.file.name, rows, known, dialect.may_be_from_r)
            count, codes = 0, set(range(len(table.header)))
            for _, cells in table.rows:
                # With one column, every line is even; an open quotation shows a longer cell.
                is_open = len(cells) == 1 and not dialect.has_quotes and cells[0].count('"') % 2
                if dialect is not standard and len(cells) != len(table.header) or is_open:
                    return 0, set()
                count += 1
                codes = {n for n in codes if n >= len(cells) or _CODE.fullmatch(cells[n])}
        is_quoted = any(name.startswith('"') for name in table.header)
        return (0, set()) if is_quoted else (count, codes)

    unquoted = replace(standard, has_quotes=False)
    try:
        count, codes = shape(standard)
    except PubentError:
        for dialect in (replace(standard, has_backslashes=True), unquoted):
            with suppress(PubentError):
                if shape(dialect)[0]:
                    return dialect
        raise
    lines, line_codes = shape(unquoted)
    if lines <= count or codes - line_codes or standard.delimiter == _NO_DELIMITER:
        return standard
    # Each line is a whole row, so a stray quotation mark may have swallowed some.
    if line_codes:
        return unquoted
    row = next(n for n, cells in standard.rows() if re.search(r"[\r\n]", "".join(cells)))
    raise PubentError(
        f"{standard.file.name}, row {row}: a cell runs over several lines that look like rows. If "
        "they are, remove its opening quotation mark. If not, add a column of numbers or use XLSX."
    )
