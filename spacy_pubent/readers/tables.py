"""The rows of CSV files and workbooks as records."""

import csv
from dataclasses import replace
from itertools import chain, islice

from spacy_pubent.errors import PubentError
from spacy_pubent.files import workbooks
from spacy_pubent.files.opening import File
from spacy_pubent.files.tables import DELIMITERS, Table, tables_in
from spacy_pubent.readers.columns import Columns, column_key
from spacy_pubent.readers.records import PROSE_WORDS, Problem, Record, Records
from spacy_pubent.readers.services import service_of

SUFFIXES = (".csv", ".tsv", ".tab", *workbooks.SUFFIXES)
_FIRST_ROWS = 50


def table_records(file: File, given: Columns) -> Records:
    """The rows of a table, or of the sheets of a workbook that hold documents."""
    tables = (table for table in tables_in(file, given.known) if table.header)
    if file.suffix not in workbooks.SUFFIXES:
        for table in tables:
            yield from _rows(table, given)
        return
    sheets = list(tables)
    for sheet in sheets:
        first = list(islice(sheet.rows, _FIRST_ROWS))
        others = [other for other in sheets if other is not sheet and not other.is_hidden]
        if reason := _why_left_out(sheet, [cells for _, cells in first], others, given):
            yield Problem(sheet.name, f"{reason}, and was left out.", is_failure=False)
        else:
            yield from _rows(replace(sheet, rows=chain(first, sheet.rows)), given)


def _why_left_out(sheet: Table, rows: list[list[str]], others: list[Table], given: Columns) -> str:
    """Why a sheet with these first rows is no part of the corpus; empty if it is."""
    if sheet.is_hidden:
        return "it is hidden"
    known, best = given.known(sheet.header), max((given.known(t.header) for t in others), default=0)
    if best and not known:
        return "it has no text column"
    columns = {column_key(name) for other in others for name in other.header}
    if sum(column_key(cells[0][:100]) in columns for cells in rows) > max(1, len(rows) / 2):
        return "it describes another sheet's columns"
    has_prose = any(cell.count(" ") >= PROSE_WORDS for cells in rows for cell in cells)
    if known == 1 < best and not has_prose:
        return "it looks like notes"
    return ""


def _rows(table: Table, given: Columns) -> Records:
    service = service_of(tuple(table.header))
    for number, cells in table.rows:
        place = f"{table.name}, row {number}"
        try:
            row = table.row(cells)
        except PubentError as error:
            yield Problem(place, str(error))
            continue
        if cells == table.header and len(cells) > 1:  # Files were joined, each with its header.
            continue
        if not service:
            yield Record(place, row)
        elif not service.is_skipped(row):
            yield Record(place, service.cells(row, given), service.name)


def is_table(file: File, given: Columns) -> bool:
    """Whether a TXT file is a table, as from R or Excel's "Unicode text"."""
    try:
        with file.text() as text:
            line = text.readline(10_000)
    except PubentError:
        return False
    # A line of prose may begin with `Text,` too, but has no tab and no second name.
    delimiters = DELIMITERS + " " if line.startswith('"') and '" "' in line else DELIMITERS
    rows = {mark: next(csv.reader([line], delimiter=mark), []) for mark in delimiters}
    return any(cells[1:] and given.known(cells) > (mark != "\t") for mark, cells in rows.items())
