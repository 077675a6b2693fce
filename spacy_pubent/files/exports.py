"""Tables out, as CSV, Parquet, JSONL or XLSX."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy_pubent.errors import PubentError
from spacy_pubent.files.writing import atomically, scratch_folder

if TYPE_CHECKING:
    import pyarrow as pa

FORMATS = ("csv", "parquet", "jsonl", "xlsx")
LONGEST_XLSX_CELL = 32_767
_ROWS_OF_A_SHEET = 1_048_575
_ROWS_AT_ONCE = 4096
_FORMULA = re.compile(r"'*(?:\s*[=+@-]|[\t\r])")
# A German Excel splits a comma-separated file at semicolons and line ends, whatever is quoted.
_INNER_FORMULA = re.compile(r"(?<=[;\n])(?='*\"*(?:=|[+@-][^;\n]*[(|]))")
_MAY_BE_FORMULA = r"^[^\pL\pN]|[;\n]['\"=+@-]"
_NUMBER = re.compile(r"[+-](?:\d*[.,]?\d+(?:[eE][+-]?\d+)?)?")


def as_text(cell: str) -> str:
    """Put `'` before what a spreadsheet would take for a formula. `from_text` undoes it."""
    cell = _INNER_FORMULA.sub("'", cell) if ";" in cell or "\n" in cell else cell
    return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def from_text(cell: str) -> str:
    cell = cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
    return re.sub(_INNER_FORMULA.pattern + "'", "", cell)


def check_table_format(name: str) -> None:
    if name not in FORMATS:
        raise PubentError(f"There is no format '{name}'. Choose from: {', '.join(FORMATS)}.")


def write_table(path: Path, schema: "pa.Schema", parts: Iterable["pa.Table"]) -> None:
    """In the format of the path's suffix, without holding more than one part."""
    check_table_format(path.suffix[1:].lower())
    writers = {".csv": _csv, ".parquet": _parquet, ".jsonl": _jsonl, ".xlsx": _xlsx}
    with atomically(path) as partial:
        writers[path.suffix.lower()](partial, schema, (part.select(schema.names) for part in parts))


def _rows(parts: Iterable["pa.Table"]) -> Iterator[tuple[Any, ...]]:
    for part in parts:
        for start in range(0, len(part), _ROWS_AT_ONCE):
            columns = part.slice(start, _ROWS_AT_ONCE).columns
            yield from zip(*(column.to_pylist() for column in columns), strict=True)


def _parquet(path: Path, schema: "pa.Schema", parts: Iterable["pa.Table"]) -> None:
    import pyarrow.parquet as pq

    with pq.ParquetWriter(path, schema) as writer:
        for part in parts:
            writer.write(part.cast(schema))


def _csv(path: Path, schema: "pa.Schema", parts: Iterable["pa.Table"]) -> None:
    import pyarrow as pa
    import pyarrow.compute as pc
    from pyarrow.csv import WriteOptions, write_csv

    def shown(column: pa.ChunkedArray) -> Any:
        if pa.types.is_boolean(column.type):
            return pc.if_else(column, "TRUE", "FALSE")  # As R, Excel and pandas all read it.
        if not (pa.types.is_string(column.type) or pa.types.is_large_string(column.type)):
            return column
        cells = column.combine_chunks()
        if not pc.any(pc.match_substring_regex(cells.unique(), _MAY_BE_FORMULA)).as_py():
            return cells
        suspect = pc.match_substring_regex(cells, _MAY_BE_FORMULA).fill_null(False)
        guarded = pa.array([*map(as_text, cells.filter(suspect).to_pylist())], cells.type)
        return pc.replace_with_mask(cells, suspect, guarded)

    with path.open("w", encoding="utf-8", newline="") as header:
        csv.writer(header, lineterminator="\n").writerow(map(as_text, schema.names))
    with path.open("ab") as file:
        for part in parts:
            table = pa.table([*map(shown, part.columns)], schema.names)
            write_csv(table, file, WriteOptions(include_header=False))


def _jsonl(path: Path, schema: "pa.Schema", parts: Iterable["pa.Table"]) -> None:
    names = schema.names
    with path.open("w", encoding="utf-8", newline="") as file:
        for row in _rows(parts):
            file.write(json.dumps(dict(zip(names, row, strict=True)), ensure_ascii=False) + "\n")


@contextmanager
def workbook(path: Path) -> Iterator[Any]:
    """An XlsxWriter workbook that streams its rows, and in which text stays text."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with scratch_folder(path.parent) as scratch:
        book = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        book.set_properties({"created": datetime(2000, 1, 1)})  # Equal tables are equal files.
        yield book
        try:
            book.close()
        except FileCreateError as error:
            raise OSError(str(error)) from None


def write_cells(sheet: Any, row: int, cells: Iterable[Any], style: Any = None) -> None:
    for column, cell in enumerate(cells):
        if cell is not None:
            (sheet.write_string if type(cell) is str else sheet.write)(row, column, cell, style)


def _xlsx(path: Path, schema: "pa.Schema", parts: Iterable["pa.Table"]) -> None:
    """Rows that one sheet cannot hold go on in the next."""
    with workbook(path) as book:

        def new_sheet() -> Any:
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            write_cells(sheet, 0, schema.names, book.add_format({"bold": True}))
            return sheet

        sheet = new_sheet()
        for number, row in enumerate(_rows(parts)):
            if number and not number % _ROWS_OF_A_SHEET:
                sheet = new_sheet()
            write_cells(sheet, 1 + number % _ROWS_OF_A_SHEET, row)
