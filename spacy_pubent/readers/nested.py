"""Nested values as flat cells: dotted paths, and the text in a list or an object."""

import ast
import json
import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import srsly

from spacy_pubent.files.tables import Row, cell_text, tidy
from spacy_pubent.readers.columns import Columns, role_of

Object = dict[str, Any]
Lookups = Mapping[str, Mapping[Any, Object]]
"""For each `@name` of a path, the objects by their ids."""

NESTED = (list, dict)
_STEP = re.compile(r"(.*?)(?:\[(.+)=(.*)\])?")
_FIELD_NAME = re.compile(r"[^\W\d]{1,30}\d?(?:[_ -][^\W\d]{1,30}\d?){0,5}")
_MOST_FIELDS = 50
_SERIALISED = re.compile(
    r"""(?:\[\s*(?:\{\s*)?['"].*\]|\{\s*['"].*\}|b(['"]).*\1|c\(".*"\))\s*""", re.DOTALL
)


@cache
def json_rules() -> Object:
    return srsly.read_yaml(Path(__file__).parent / "data" / "json.yml")


def follow(record: Object, path: str, lookups: Lookups | None = None) -> Any:
    """The value at a path such as `user.name`: a list if there are several, and None if none."""
    if path in record:  # A table has the whole path as the name of a column.
        return record[path]
    values: list[Any] = [record]
    for key, test, wanted in _steps(path):
        if lookups and key.startswith("@"):
            found = [lookups[key[1:]].get(str(value)) for value in values]
        else:
            found = [item.get(key) for item in _objects(values)]
        values = [item for value in found if value is not None for item in as_list(value)]
        if test:
            values = [item for item in _objects(values) if item.get(test) == wanted]
        if not values:
            return None
    return values if values[1:] else values[0]


def _objects(values: list[Any]) -> list[Object]:
    """Those among the values, also in cells to which pandas wrote them as text."""
    return [item for v in values for item in as_list(deserialised(v)) if isinstance(item, dict)]


@lru_cache(1000)
def _steps(path: str) -> list[tuple[str, ...]]:
    return [step.groups("") for step in map(_STEP.fullmatch, path.split(".")) if step]


def is_serialised(cell: str) -> bool:
    """Whether a cell looks like a list, an object or bytes, as JSON, Python or R write them."""
    return bool(_SERIALISED.fullmatch(cell))


def deserialised(value: Any) -> Any:
    """What a serialised cell stands for. Any other value comes back as it is."""
    return _parsed(value) if isinstance(value, str) and is_serialised(value) else value


@lru_cache(8)  # Several paths lead through the same cell.
def _parsed(cell: str) -> Any:
    written = f"[{cell.strip()[2:-1]}]" if cell.startswith("c(") else cell.strip()
    for parse in (json.loads, ast.literal_eval):
        # Python's parser warns of unknown escapes, and has no one error for what it cannot read.
        unreadable = ValueError, SyntaxError, TypeError, RecursionError, MemoryError
        with warnings.catch_warnings(action="ignore"), suppress(*unreadable):
            if isinstance(value := parse(written), list | dict | bytes):
                return value
    return cell


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def text_of(value: Any, is_inline: bool = False) -> str:
    """The words in a value. A list is paragraphs, or words, or stretches of one paragraph."""
    if isinstance(value, dict):
        groups = ((text_of(value[k]) for k in keys if k in value) for keys in json_rules()["parts"])
        parts = [next(filter(None, texts), "") for texts in groups]
    elif isinstance(value, list):
        parts = [*map(text_of, value)]
        if is_inline or {str, dict} <= {*map(type, value)}:
            return "".join(parts)
        if not any(" " in part.strip() for part in parts):
            return " ".join(filter(None, parts))
    else:
        return as_cell(value)
    return "\n\n".join(filter(None, parts))


def as_cell(value: Any) -> str:
    """A value as the text of a cell. A list or object is written as JSON."""
    if type(value) is int:  # Most values of a tweet are, and need none of the tests below.
        return str(value)
    if isinstance(value, NESTED):
        value = json.dumps(value, ensure_ascii=False, default=str)
    text = value.decode(errors="replace") if isinstance(value, bytes) else cell_text(value)
    # Half of an emoji, where a tweet was cut short, can be written in no encoding.
    return (
        text
        if text.isascii()
        else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )


def flat(record: Object, given: Columns, prefix: str = "") -> Row:
    """A cell for each value, with `user.name` for one inside an object."""
    cells = {}
    for key, value in record.items():
        name = prefix + _tidy_key(key)
        if isinstance(value, dict) and len(value) == 1 and str(*value).startswith("$"):
            [value] = value.values()  # MongoDB wraps ids and dates so.
        is_text = isinstance(value, NESTED) and (
            given.is_text(name) or role_of(name)[0] in ("head", "body")
        )
        if is_text and ((text := text_of(value)) or not value):
            cells[name] = text
        elif isinstance(value, dict) and _has_fields(tuple(value)):
            cells |= flat(value, given, f"{name}.")
        else:
            cells[name] = as_cell(value)
    return cells


_tidy_key = lru_cache(10_000)(tidy)


@lru_cache(1000)
def _has_fields(keys: tuple[str, ...]) -> bool:
    """Whether an object's keys are names. Keys that are ids would make endless columns."""
    return 0 < len(keys) <= _MOST_FIELDS and all(map(_FIELD_NAME.fullmatch, keys))
