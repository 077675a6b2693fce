"""Which of a user's columns hold the text, the id, the date and the outlet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from spacy_pubent.errors import PubentError
from spacy_pubent.files.tables import Row, read_table, tidy

NONE = "none"
"""Given for the id or the date, it says that no column has that role."""


@cache
def _rows() -> dict[str, Row]:
    rows = read_table(Path(__file__).parent / "data" / "columns.csv", "word")
    return {column_key(row["word"]): row for _, row in rows}


@cache
def _usual() -> dict[str, tuple[str, int]]:
    return {key: (row["role"], int(row["rank"])) for key, row in _rows().items()}


@lru_cache(1000)
def column_key(name: str) -> str:
    """Equal for `Full Text`, `full_text` and R's `full.text`."""
    return re.sub(r"[\s_.-]", "", tidy(name)).casefold()


def role_of(column: str) -> tuple[str, int]:
    """With its rank: 1 for the most usual names."""
    return _usual().get(column_key(column), ("", 0))


@lru_cache(1000)
def is_headline(column: str) -> bool:
    """Whether the name is usual for the headline itself, and not for a subtitle or lead."""
    return bool(_rows().get(column_key(column), {}).get("headline"))


def with_role(role: str, columns: Sequence[str]) -> list[str]:
    """The columns whose names are usual for the role, and of those the most usual."""
    ranks = {column: role_of(column)[1] for column in columns if role_of(column)[0] == role}
    return [column for column, rank in ranks.items() if rank == min(ranks.values())]


@dataclass(frozen=True)
class Roles:
    texts: tuple[str, ...]
    id: str
    date: str


@dataclass(frozen=True)
class Columns:
    """What the user said. What is empty, or what a file lacks, is found by its usual names."""

    texts: tuple[str, ...] = ()
    id: str = ""
    date: str = ""
    day_first: bool | None = None

    def known(self, cells: list[str]) -> int:
        """The number of cells that name a column, if one of them names a text."""
        keys = {column_key(cell) for cell in cells if len(cell) < 200}
        named = set(map(column_key, self.texts))
        usual = {key for key in keys if key in _usual()}
        texts = keys & named if named else [k for k in usual if _usual()[k][0] in ("body", "head")]
        return len(usual | keys & named) if texts else 0


@lru_cache(1000)
def roles_of(columns: tuple[str, ...], given: Columns) -> Roles:
    keys = {column_key(column): column for column in columns}

    def single(role: str, option: str, name: str = "") -> str:
        if name == NONE or column_key(name) in keys and name:
            return keys.get(column_key(name), "")
        found = with_role(role, columns)
        if len(found) > 1:
            raise PubentError(
                f"the columns {' and '.join(found)} could each be the {option}. Choose with "
                f"--{option}-column."
            )
        return found[0] if found else ""

    if given.texts:
        texts = [keys[key] for key in dict.fromkeys(map(column_key, given.texts)) if key in keys]
    else:
        texts = [*with_role("head", columns), *filter(None, [single("body", "text")])]
    return Roles(tuple(texts), single("id", "id", given.id), single("date", "date", given.date))
