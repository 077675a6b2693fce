"""The records of Twitter, Telegram and the other services that data/json.yml describes."""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from spacy_pubent.files.tables import Row
from spacy_pubent.readers.columns import MISSING, Columns, role_of
from spacy_pubent.readers.nested import (
    NESTED,
    Lookups,
    Object,
    as_cell,
    as_list,
    follow,
    json_rules,
    text_of,
)


@dataclass(frozen=True)
class Service:
    """An entry of data/json.yml, which explains the fields."""

    name: str
    has: list[list[str]]
    columns: dict[str, list[str]]
    drop: list[str] = field(default_factory=list)
    skip: dict[str, str] = field(default_factory=dict)
    lookups: dict[str, str] = field(default_factory=dict)
    inline: bool = False
    more: str = ""
    split: dict[str, str] = field(default_factory=dict)

    def is_skipped(self, record: Object) -> bool:
        return any(record.get(key) == value for key, value in self.skip.items())

    def lookups_in(self, page: Object) -> Lookups:
        """The objects that the records of a page refer to."""
        lists = {name: as_list(follow(page, path)) for name, path in self.lookups.items()}
        return {
            name: {str(item.get("id")): item for item in items if isinstance(item, dict)}
            for name, items in lists.items()
        }

    def cells(self, record: Object, given: Columns, lookups: Lookups | None = None) -> Row:
        """The service's columns and the record's plain values. Other nested ones are left out."""
        cells = {
            key: as_cell(value)
            for key, value in record.items()
            if not isinstance(value, NESTED)
            and (key not in self.drop or key in given.named)
            and not key.startswith("parent.")
        }
        for column, paths in self.columns.items():
            is_text = role_of(column)[0] in ("head", "body")
            found = (self._cell(record, path, is_text, lookups) for path in paths)
            if cell := next((cell for cell in found if cell not in MISSING), ""):
                cells[column] = cell
            elif is_text and any(path in record for path in paths):
                cells[column] = ""
        for key, pattern in self.split.items():
            if parts := re.fullmatch(pattern, as_cell(record.get(key))):
                cells |= parts.groupdict()
        # Whoever names the column with a tweet's beginning means the tweet.
        for name in given.texts:
            if name in self.columns.get("text", ()) and name in cells and "text" in cells:
                cells[name] = cells.pop("text")
        return cells

    def _cell(self, record: Object, path: str, is_text: bool, lookups: Lookups | None) -> str:
        values: list[Any] = [follow(record, part, lookups) for part in path.split(" + ")]
        if None in values:
            return ""
        return "/".join(text_of(v, self.inline) if is_text else as_cell(v) for v in values)


@cache
def _services() -> list[Service]:
    return [Service(**entry) for entry in json_rules()["services"]]


@lru_cache(1000)
def service_of(keys: tuple[str, ...]) -> Service | None:
    """The service whose records have these keys."""
    present = set(keys)
    return next((s for s in _services() if any(map(present.issuperset, s.has))), None)
