"""The objects in JSON, Parquet and Arrow as records."""

import json
from collections.abc import Iterable
from itertools import chain
from typing import Any

import pyarrow as pa

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import File
from spacy_pubent.files.tables import cell_text, tidy
from spacy_pubent.readers.records import Problem, Record, Records

_ROWS_AT_ONCE = 256


def _as_cell(value: Any) -> str:
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    text = value.decode(errors="replace") if isinstance(value, bytes) else cell_text(value)
    # Half of an emoji, where a tweet was cut short, can be written in no encoding.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def json_records(file: File) -> Records:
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
