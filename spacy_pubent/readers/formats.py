"""The records in a file of any kind that a corpus comes in."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import DAMAGED, File
from spacy_pubent.files.tables import DELIMITERS, HeaderTest, cell_text, tables_in, tidy
from spacy_pubent.readers.nexis import split_export
from spacy_pubent.readers.plenary import read_plenary
from spacy_pubent.readers.records import Problem, Record
from spacy_pubent.readers.word import docx_text

Records = Iterator[Record | Problem]

_KINDS = "CSV, TSV, XLSX, JSONL, Parquet, TXT, DOCX or plenary XML"
_DATE_IN_NAME = re.compile(r"(?<!\d)[12]\d{3}-\d\d-\d\d(?!\d)")
_ROWS_AT_ONCE = 256
_LARGEST_TEXT_FILE = 200_000_000


def read_records(file: File, known: HeaderTest) -> Records:
    """A file that is one document fails by itself; a fault in one with many is an error."""
    try:
        if file.suffix in (".csv", ".tsv", ".tab", ".xlsx", ".xlsm"):
            yield from _table(file, known)
        elif file.suffix in (".jsonl", ".ndjson", ".json"):
            yield from _json(file)
        elif file.suffix in (".parquet", ".pq"):
            yield from arrow_records(
                file.name, pq.ParquetFile(file.stream).iter_batches(_ROWS_AT_ONCE)
            )
        elif file.suffix == ".xml":
            yield from read_plenary(file)
        elif file.suffix in (".txt", ".docx"):
            yield from _document(file, known)
        else:
            yield Problem(file.name, f"this kind of file is not read. Convert it to {_KINDS}.")
    except (*DAMAGED, pa.ArrowException) as error:
        raise PubentError(f"{file.name} is damaged or incomplete ({error}).") from None


def _table(file: File, known: HeaderTest) -> Records:
    skipped, has_header = [], False
    for table in tables_in(file, known):
        has_header |= bool(table.header)
        if not table.header:
            skipped += [(table.name, cells) for _, cells in table.rows][:1]
        for number, cells in table.rows:
            place = f"{table.name}, row {number}"
            try:
                yield Record(place, table.row(cells))
            except PubentError as error:
                yield Problem(place, str(error))
    if not has_header and not skipped:
        yield Problem(file.name, "it is empty.", is_failure=False)
    elif not has_header:
        begins = ", ".join(cell[:30] for _, cells in skipped[:1] for cell in cells[:12])
        raise PubentError(
            f"{file.name} has no header row with the text column. It begins with: {begins}. Name "
            "the column with --text-column, or add a header."
        )
    for name, _ in skipped:
        yield Problem(name, "it has no text column and was left out.", is_failure=False)


def _as_cell(value: Any) -> str:
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    text = value.decode(errors="replace") if isinstance(value, bytes) else cell_text(value)
    # Half of an emoji, where a tweet was cut short, can be written in no encoding.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _json(file: File) -> Records:
    with file.text() as text:
        lines = (entry for entry in enumerate(text, 1) if entry[1].strip())
        first = next(lines, (0, "[]"))
        if first[1].lstrip().startswith("[") or first[1].strip() == "{":
            try:
                whole = json.loads(first[1] + text.read(), parse_float=str)
            except ValueError as error:
                raise PubentError(f"{file.name}: {error}. Write one JSON object a line.") from None
            for number, value in enumerate(whole if isinstance(whole, list) else [whole], 1):
                yield _object(f"{file.name}, item {number}", value)
            return
        for number, line in chain([first], lines):
            place = f"{file.name}, row {number}"
            try:
                yield _object(place, json.loads(line, parse_float=str))
            except ValueError as error:
                yield Problem(place, f"it is no JSON ({error}).")


def _object(place: str, value: Any) -> Record | Problem:
    if not isinstance(value, dict):
        return Problem(place, "it is no JSON object.")
    return Record(place, {tidy(key): _as_cell(cell) for key, cell in value.items()})


def arrow_records(name: str, batches: Iterable[pa.RecordBatch]) -> Records:
    number = 0
    for batch in batches:
        batch = pa.record_batch([*map(_in_microseconds, batch.columns)], batch.schema.names)
        for start in range(0, len(batch), _ROWS_AT_ONCE):
            for row in batch.slice(start, _ROWS_AT_ONCE).to_pylist():
                number += 1
                yield _object(f"{name}, row {number}", row)


def _in_microseconds(column: pa.Array) -> pa.Array:
    """Python's times have no nanoseconds."""
    is_time = pa.types.is_timestamp(column.type)
    return column.cast(pa.timestamp("us", column.type.tz), safe=False) if is_time else column


def _is_header(line: str, known: HeaderTest) -> bool:
    """A line of prose may begin with `Text,` too, but has no tab and no second name."""
    rows = {own: next(csv.reader([line], delimiter=own), []) for own in DELIMITERS}
    return any(cells[1:] and known(cells) > (own != "\t") for own, cells in rows.items())


def _document(file: File, known: HeaderTest) -> Records:
    try:
        if file.suffix == ".docx":
            text = docx_text(file)
        else:
            with file.text() as stream:
                header = stream.readline(10_000)
                is_table = _is_header(header, known)
                text = "" if is_table else header + stream.read(_LARGEST_TEXT_FILE)
            if len(text) >= _LARGEST_TEXT_FILE:
                raise PubentError(f"it has over {_LARGEST_TEXT_FILE:,} characters. Split it.")
    except PubentError as error:
        yield Problem(file.name, str(error), file.name)
        return
    if file.suffix == ".txt" and is_table:  # As from R, or Excel's "Unicode text".
        yield from _table(file, known)
    elif articles := split_export(file.name, text):
        yield from articles
    else:
        date = {"date": found[-1]} if (found := _DATE_IN_NAME.findall(file.name)) else {}
        yield Record(file.name, {"doc_id": file.name, "text": text} | date)
