"""Where the records are in a JSON value: in lists, under keys, or spread over pandas' columns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from spacy_pubent.readers.columns import Columns, role_of
from spacy_pubent.readers.nested import Object, as_list, follow, json_rules
from spacy_pubent.readers.services import service_of


@dataclass(frozen=True)
class Located:
    """What should be a record, and the object in which it stands under `key`, if any."""

    value: Any
    parent: Object | None = None
    key: str = ""


Test = Callable[[Located, Columns], bool]


def items_in(value: Any, given: Columns) -> list[Located]:
    """The records in a value that stands by itself, as a line of a file does."""
    if given.records:
        return list(_at(Located(value), given.records.split(".")))
    if not isinstance(value, dict):
        return [Located(value)]
    if (rows := _as_rows(value, given)) is not None:
        return [*map(Located, rows)]
    for test in (_has_body, _has_text):
        if found := _search(Located(value), test, given):
            return found
    inner = [key for key in value if key not in json_rules()["beside"]]
    lists = [key for key in inner if isinstance(value[key], list)]
    if value and not any(value[key] for key in inner) and lists == inner:
        return []  # A page without results.
    if not _roles(tuple(value)) & {"head", "body", "id", "date"}:
        # The text has an unusual name, so the user is to be asked about these objects' keys.
        for key in sorted(lists, key=lambda key: -len(value[key])):
            if value[key] and isinstance(value[key][0], dict):
                return list(_at(Located(value), [key]))
    return [Located(value)]


def _at(item: Located, keys: Sequence[str]) -> Iterator[Located]:
    for value in as_list(item.value):
        if not keys:
            yield replace(item, value=value)
        elif isinstance(value, dict) and value.get(keys[0]) is not None:
            yield from _at(Located(value[keys[0]], value, keys[0]), keys[1:])


def _as_rows(table: Object, given: Columns) -> list[Object] | None:
    """The rows of a table that pandas or R wrote column by column, or split from its header."""
    if isinstance(names := table.get("columns"), list) and isinstance(table.get("data"), list):
        return [dict(zip(map(str, names), as_list(row), strict=False)) for row in table["data"]]
    first = next(iter(table.values()), None)
    if not isinstance(first, list | dict):
        return None
    if any(type(cells) is not type(first) for cells in table.values()):
        return None
    has_names, is_even = given.known(list(table)) > 0, len({*map(len, table.values())}) == 1
    if isinstance(first, list):
        rows = (dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True))
        return list(rows) if has_names and is_even and len(table) > 1 else None
    labels = list({label: None for cells in table.values() for label in cells})
    is_flat = not any(isinstance(cell, dict) for cell in first.values())
    is_numbered = is_flat and sum(map(str.isdigit, labels)) > len(labels) / 2
    if (
        is_numbered
        or has_names
        and len(labels) == len(first)
        and is_even
        and not given.known(labels)
    ):
        return [
            {"index": at} | {name: cells.get(at) for name, cells in table.items()} for at in labels
        ]
    return None


def _search(item: Located, is_record: Test, given: Columns) -> list[Located]:
    """The outermost objects that pass the test. Their neighbours in a list are records too."""
    if isinstance(item.value, list):
        entries = [Located(value, item.parent, item.key) for value in item.value]
        found = [_search(entry, is_record, given) for entry in entries]
        kept = (records or [entry] for entry, records in zip(entries, found, strict=True))
        is_flat = any(records[0].parent is item.parent for records in found if records)
        return [record for records in (kept if is_flat else found) for record in records]
    if not isinstance(outer := item.value, dict):
        return []
    if is_record(item, given):
        service = service_of(tuple(outer))
        more = outer.get(service.more) if service and service.more else None
        return [item, *_search(Located(more), is_record, given)] if more else [item]
    children = (Located(v, outer, k) for k, v in outer.items() if k not in json_rules()["beside"])
    records = [record for child in children for record in _search(child, is_record, given)]
    if len(records) == 1 and id(records[0].value) in map(id, outer.values()):
        # A wrapper around one object says more about the same thing.
        beside = {key: value for key, value in outer.items() if key != records[0].key}
        return [replace(item, value=beside | records[0].value)]
    return records


@lru_cache(1000)
def _roles(keys: tuple[str, ...]) -> frozenset[str]:
    return frozenset(role_of(key)[0] for key in keys)


def _has_body(item: Located, given: Columns) -> bool:
    """Whether an object is surely a record. An envelope may have a `title` or a `message` too."""
    record, keys = item.value, tuple(item.value)
    if service_of(keys):
        return True
    if given.texts:
        paths = [*filter(given.is_text, keys), *given.texts]
        return any(_is_wording(record, path) for path in paths)
    is_described = {"id", "date"} <= _roles(keys)
    return any(
        _is_wording(record, key)
        for key in keys
        if role_of(key) == ("body", 1)
        or key in json_rules()["blocks"]
        and isinstance(record[key], list)
        and role_of(key)[0]
        or is_described
        and role_of(key)[0] == "body"
        and not isinstance(record[key], dict)
    )


def _has_text(item: Located, given: Columns) -> bool:
    """Whether an object has any usual name of a text, and is not only the outermost wrapper."""
    roles = _roles(tuple(item.value))
    is_inner = item.parent is not None or bool(roles & {"id", "date"})
    return is_inner and any(_is_wording(item.value, k) for k in item.value if given.is_text(k))


def _is_wording(record: Object, path: str) -> bool:
    """Whether there is something at the path, and it is not itself a record or a list of them."""
    if path not in record and follow(record, path) is None:
        return False
    value = record.get(path, record.get(path.partition(".")[0]))
    first = next(iter(as_list(value)), None)
    if not isinstance(first, dict) or path not in record and isinstance(value, dict):
        return True
    inner = _roles(tuple(first))
    return "date" not in inner and (
        "id" not in inner or bool(_roles(tuple(record)) & {"id", "date"})
    )
