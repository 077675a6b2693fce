"""The sheets of Excel and OpenDocument workbooks, with their cells as a spreadsheet shows them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any
from zipfile import ZipFile, ZipInfo, is_zipfile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import DAMAGED, File

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
NO_VALUE = "#FORMULA!"
"""Stands for a formula that was saved without its value, as programs other than Excel do."""

_SMALL_CONTENT, _CONTENT_RATIO, _LARGEST_CONTENT = 250_000_000, 50, 2_000_000_000
_MOST_EMPTY_CELLS = 20_000_000
_CORNER = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
_CHUNK = 1 << 22
_FORMULA_WITHOUT_VALUE = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_LONGEST_REPEATED = 200

Cells = set[tuple[int, int]]


@dataclass(frozen=True)
class Sheet:
    name: str
    is_hidden: bool
    rows: Iterator[list[object]]


def read_sheets(file: File) -> Iterator[Sheet]:
    """Each worksheet, read whole. Its name has the file's before it."""
    try:
        formulas = {}
        if is_zipfile(file.stream):  # XLS is none.
            with ZipFile(file.stream) as package:
                _check_size(file, package)
                formulas = _formulas(file) if _lacks_values(package) else {}
        file.stream.seek(0)
        with CalamineWorkbook.from_filelike(file.stream) as book:
            sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            has_merges = file.suffix != ".ods"
            for about in sheets:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merges)
                merges = sheet.merged_cell_ranges if has_merges else []
                yield Sheet(
                    f"{file.name}, sheet {about.name}" if sheets[1:] else file.name,
                    about.visible != SheetVisibleEnum.Visible,
                    _rows(sheet, merges, formulas.get(about.name, set())),
                )
    except (*DAMAGED, CalamineError) as error:
        raise PubentError(
            f"{file.name} cannot be read as a workbook ({error}). Save it again, without a "
            "password."
        ) from None


def _check_size(file: File, package: ZipFile) -> None:
    """Refuse what would fill the memory, as a sheet is held whole with all its empty cells."""
    parts = [part for part in package.infolist() if "/media/" not in part.filename]
    limit = max(_SMALL_CONTENT, _CONTENT_RATIO * sum(part.compress_size for part in parts))
    if sum(part.file_size for part in parts) > (limit := min(limit, _LARGEST_CONTENT)):
        raise PubentError(f"{file.name} unpacks to over {limit:,} bytes. Save it as CSV.")
    for part in _sheet_parts(package):
        with package.open(part) as stream:
            if not (corner := _CORNER.search(stream.read(_CHUNK))):
                continue
        width = reduce(lambda number, letter: 26 * number + letter - ord("@"), corner[1], 0)
        if width * int(corner[2]) > max(_MOST_EMPTY_CELLS, part.file_size):
            last = b"".join(corner.groups()).decode()
            raise PubentError(
                f"{file.name} has cells far outside its table, up to {last}. "
                "Delete those rows and columns, or save it as CSV."
            )


def _sheet_parts(package: ZipFile) -> list[ZipInfo]:
    return [part for part in package.infolist() if part.filename.startswith("xl/worksheets/")]


def _lacks_values(package: ZipFile) -> bool:
    """Whether some formula was saved without its value."""
    for part in _sheet_parts(package):
        with package.open(part) as stream:
            end = b""
            while chunk := stream.read(_CHUNK):
                if _FORMULA_WITHOUT_VALUE.search(end + chunk):
                    return True
                end = chunk[-20:]
    return False


def _formulas(file: File) -> dict[str, Cells]:
    """Where each sheet has formulas. Only openpyxl tells, and it is too slow for every file."""
    from openpyxl import load_workbook

    return {
        sheet.title: {
            (cell.row - 1, cell.column - 1)
            for row in sheet.rows
            for cell in row
            if cell.data_type == "f"
        }
        for sheet in load_workbook(file.stream, read_only=True).worksheets
    }


def _rows(
    sheet: CalamineSheet, merges: list[tuple[tuple[int, int], tuple[int, int]]], formulas: Cells
) -> Iterator[list[object]]:
    """From the first row on. A label that is merged over several rows stands in each."""
    left = sheet.start[1] if sheet.start else 0
    merged: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for (top, column), (bottom, _) in merges:
        merged[top].append((column - left, bottom))
    repeated: list[tuple[int, int, object]] = []
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, values in enumerate(rows):
        row = [v.value if isinstance(v, CellError) else v for v in values]
        if formulas:
            for column, cell in enumerate(row):
                if cell == "" and (number, column + left) in formulas:
                    row[column] = NO_VALUE
        repeated = [entry for entry in repeated if entry[1] >= number]
        for column, _, label in repeated:
            row[column] = label
        for column, bottom in merged.get(number, ()):
            if 0 <= column < len(row) and len(str(row[column])) <= _LONGEST_REPEATED:
                repeated.append((column, bottom, row[column]))
        yield row
