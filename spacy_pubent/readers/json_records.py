"""The objects in JSON, Parquet and Arrow as records."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import IO, Any

import pyarrow as pa

from spacy_pubent.errors import PubentError
from spacy_pubent.files.opening import File
from spacy_pubent.readers.columns import Columns
from spacy_pubent.readers.envelopes import Located, items_in
from spacy_pubent.readers.nested import NESTED, Lookups, Object, as_cell, flat, follow, text_of
from spacy_pubent.readers.records import Problem, Record, Records
from spacy_pubent.readers.services import service_of

ROWS_AT_ONCE = 256

_CHUNK = 1 << 20
_LARGEST_VALUE, _MOST_VALUES = 300_000_000, 15_000_000
_MOST_INHERITED, _LONGEST_INHERITED = 50, 200
_BETWEEN_VALUES = re.compile(r"[\s,\[\]]*")
_ONE_OBJECT_A_LINE = re.compile(r"\s*(?:\{[^\r\n]*\}[ \t]*[\r\n]\s*\{|[^\s\[{])")
_DECODER = json.JSONDecoder(parse_float=str)
_TOO_DEEP = "it is nested several hundred levels deep"
_AS_LINES = 'Write one object a line, in pandas with to_json(orient="records", lines=True).'


def json_records(file: File, given: Columns) -> Records:
    """The records in JSON Lines, where a broken line fails alone, or in any other JSON."""
    with file.text() as text:
        start = text.read(_CHUNK)
    is_named_so = file.suffix != ".json" and not re.match(r"\s*(?:\[|\{\s*[\r\n])", start)
    if not (is_named_so or _ONE_OBJECT_A_LINE.match(start)):
        for number, value in enumerate(_values(file), 1):
            yield from _records(f"{file.name}, item {number}", value, given)
        return
    with closing(file.lines()) as lines:
        for number, line in enumerate(lines, 1):
            place = f"{file.name}, row {number}"
            try:
                value = _DECODER.decode(line.removeprefix("\ufeff"))
            except (ValueError, RecursionError) as error:
                reason = f"it is no JSON ({error})" if isinstance(error, ValueError) else _TOO_DEEP
                if line.strip():
                    yield Problem(place, f"{reason}.")
            else:
                yield from _records(place, value, given)


def _values(file: File) -> Iterator[Any]:
    """The file's values, and for a list its items, with only one in memory at a time."""
    buffer, at, depth, lines_before = "", 0, 0, 0
    with file.text() as text:
        while between := _BETWEEN_VALUES.match(buffer, at):
            at, depth = between.end(), depth + between[0].count("[") - between[0].count("]")
            try:
                value, at = _DECODER.raw_decode(buffer, at)
            except json.JSONDecodeError as error:
                is_cut = error.pos > len(buffer) - 20 or error.msg.startswith("Unterminated")
                if is_cut and (longer := _read_on(file, text, buffer[at:])):
                    lines_before += buffer.count("\n", 0, at)
                    buffer, at = longer, 0
                    continue
                if at == len(buffer) and not depth:
                    return
                fault = error.msg if buffer[error.pos :].strip() else "it ends too early"
                raise PubentError(
                    f"{file.name}, line {lines_before + error.lineno}: it is no JSON ({fault}). "
                    "Export it again."
                ) from None
            except (ValueError, RecursionError) as error:
                reason = error if isinstance(error, ValueError) else _TOO_DEEP
                raise PubentError(f"{file.name} cannot be read: {reason}.") from None
            yield value


def _read_on(file: File, text: IO[str], begun: str) -> str:
    """The beginning of a value with more of the file; empty at its end.

    It grows eightfold, so that parsing it anew each time costs little.
    """
    more = text.read(min(max(_CHUNK, 7 * len(begun)), _LARGEST_VALUE - len(begun)))
    if len(begun) >= _LARGEST_VALUE or begun.count(",") + more.count(",") > _MOST_VALUES:
        raise PubentError(
            f"{file.name} has an object of over {_LARGEST_VALUE:,} characters or "
            f"{_MOST_VALUES:,} values. {_AS_LINES}"
        )
    return more and begun + more


def arrow_records(name: str, batches: Iterable[pa.RecordBatch], given: Columns) -> Records:
    number = 0
    for batch in batches:
        batch = pa.record_batch([*map(_in_microseconds, batch.columns)], batch.schema.names)
        for start in range(0, len(batch), ROWS_AT_ONCE):
            for row in batch.slice(start, ROWS_AT_ONCE).to_pylist():
                number += 1
                yield from object_records(f"{name}, row {number}", row, given)


def _in_microseconds(column: pa.Array) -> pa.Array:
    """Python's times have no nanoseconds."""
    is_time = pa.types.is_timestamp(column.type)
    return column.cast(pa.timestamp("us", column.type.tz), safe=False) if is_time else column


def _records(place: str, value: Any, given: Columns) -> list[Record | Problem]:
    """The records in one value, which may be a whole page of them."""
    found: list[Record | Problem] = []
    lookups: dict[str, Lookups] = {}
    try:
        items = items_in(value, given)
        for number, item in enumerate(items, 1):
            where = f"{place}, record {number}" if len(items) > 1 else place
            if not isinstance(item.value, dict):
                found.append(Problem(where, f"it is no JSON object. {_AS_LINES}"))
                continue
            service = service_of(tuple(item.value))
            if service and service.name not in lookups:
                lookups[service.name] = service.lookups_in(value)
            referred = lookups[service.name] if service else None
            layout = f"records under '{item.key}'" if item.key else ""
            found += object_records(where, _with_parent(item), given, referred, layout)
    except RecursionError:
        return [Problem(place, f"{_TOO_DEEP}.")]
    return found


def _with_parent(item: Located) -> Object:
    """The record, and the short plain values of the object around it as `parent.KEY`."""
    if item.parent is None:
        return item.value
    around = item.parent if len(item.parent) <= _MOST_INHERITED else {}
    plain = {f"parent.{k}": v for k, v in around.items() if not isinstance(v, NESTED)}
    plain = {key: value for key, value in plain.items() if len(str(value)) <= _LONGEST_INHERITED}
    return item.value | plain | {"parent.key": item.key}


def object_records(
    place: str, record: Object, given: Columns, lookups: Lookups | None = None, layout: str = ""
) -> Records:
    """An object as a record, unless its service says that it is no document."""
    service = service_of(tuple(record))
    if service and service.is_skipped(record):
        return
    cells = service.cells(record, given, lookups) if service else flat(record, given)
    for path in given.named:
        if path not in cells and (value := follow(record, path)) is not None:
            cells[path] = text_of(value) if path in given.texts else as_cell(value)
    yield Record(place, cells, service.name if service else layout)
